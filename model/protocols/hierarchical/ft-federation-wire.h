// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FEDERATION_WIRE_H
#define FT_FEDERATION_WIRE_H

#include "ns3/ft-federation-messages.h"
#include "ns3/ft-message-header.h"

namespace ns3::ft
{

/** Sender (4 bytes), part (4), flags (1), then a count (2) of entries (8 each). */
template <>
struct Wire<NewsFrame>
{
    static constexpr const char* NAME = "ns3::ft::NewsHeader";
    static uint32_t Size(const NewsFrame& frame);
    static void Write(Buffer::Iterator& bytes, const NewsFrame& frame);
    static bool Read(Buffer::Iterator& bytes, NewsFrame& frame);
    static void Print(std::ostream& stream, const NewsFrame& frame);
};

/** Sender (4 bytes), term, serial and acknowledged (8 each), entries, then a count (2) of groups (4
 * each). */
template <>
struct Wire<WanMessage>
{
    static constexpr const char* NAME = "ns3::ft::WanHeader";
    static uint32_t Size(const WanMessage& message);
    static void Write(Buffer::Iterator& bytes, const WanMessage& message);
    static bool Read(Buffer::Iterator& bytes, WanMessage& message);
    static void Print(std::ostream& stream, const WanMessage& message);
};

using NewsHeader = MessageHeader<NewsFrame>;
using WanHeader = MessageHeader<WanMessage>;

} // namespace ns3::ft

#endif // FT_FEDERATION_WIRE_H
