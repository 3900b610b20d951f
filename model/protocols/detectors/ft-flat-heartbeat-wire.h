// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FLAT_HEARTBEAT_WIRE_H
#define FT_FLAT_HEARTBEAT_WIRE_H

#include "ns3/ft-heartbeat-watch.h"
#include "ns3/ft-message-header.h"

namespace ns3::ft
{

/** Sixteen bytes in network order: sender, incarnation, time of sending. */
template <>
struct Wire<FlatHeartbeat>
{
    static constexpr const char* NAME = "ns3::ft::FlatHeartbeatHeader";

    static uint32_t Size(const FlatHeartbeat& /*heartbeat*/)
    {
        return 16;
    }

    static void Write(Buffer::Iterator& bytes, const FlatHeartbeat& heartbeat)
    {
        bytes.WriteHtonU32(heartbeat.sender);
        bytes.WriteHtonU32(heartbeat.incarnation);
        bytes.WriteHtonU64(heartbeat.sent.count());
    }

    static bool Read(Buffer::Iterator& bytes, FlatHeartbeat& heartbeat)
    {
        if (bytes.GetRemainingSize() < Size(heartbeat))
        {
            return false;
        }
        heartbeat = {HostId(bytes.ReadNtohU32()), bytes.ReadNtohU32(), Nanos(bytes.ReadNtohU64())};
        return heartbeat.sent >= Nanos(0) && heartbeat.sent < 2 * LONGEST_TIME;
    }

    static void Print(std::ostream& stream, const FlatHeartbeat& heartbeat)
    {
        stream << "heartbeat of " << heartbeat.sender << '.' << heartbeat.incarnation << " at "
               << heartbeat.sent.count() << " ns";
    }
};

using FlatHeartbeatHeader = MessageHeader<FlatHeartbeat>;

} // namespace ns3::ft

#endif // FT_FLAT_HEARTBEAT_WIRE_H
