// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_BEACON_WIRE_H
#define FT_BEACON_WIRE_H

#include "ns3/ft-beacon.h"
#include "ns3/ft-message-header.h"

namespace ns3::ft
{

/** A beacon's bytes, in network order. */
template <>
struct Wire<Beacon>
{
    static constexpr const char* NAME = "ns3::ft::BeaconHeader";

    static uint32_t Size(const Beacon& beacon);
    static void Write(Buffer::Iterator out, const Beacon& beacon);
    static bool Read(Buffer::Iterator in, Beacon& beacon);
    static void Print(std::ostream& out, const Beacon& beacon);
};

} // namespace ns3::ft

#endif // FT_BEACON_WIRE_H
