// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_SWIM_WIRE_H
#define FT_SWIM_WIRE_H

#include "ns3/ft-message-header.h"
#include "ns3/ft-swim-messages.h"

namespace ns3::ft
{

/**
 * In network order: kind (1 byte), sender, sequence, target (4 each) and count (1); then for each
 * rumour its host, incarnation, refutations, accuser (4 each) and liveness (1).
 */
template <>
struct Wire<SwimMessage>
{
    static constexpr const char* NAME = "ns3::ft::SwimHeader";

    static uint32_t Size(const SwimMessage& message);
    static void Write(Buffer::Iterator& bytes, const SwimMessage& message);
    static bool Read(Buffer::Iterator& bytes, SwimMessage& message);
    static void Print(std::ostream& stream, const SwimMessage& message);
};

using SwimHeader = MessageHeader<SwimMessage>;

} // namespace ns3::ft

#endif // FT_SWIM_WIRE_H
