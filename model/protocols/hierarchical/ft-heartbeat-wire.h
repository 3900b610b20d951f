// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_HEARTBEAT_WIRE_H
#define FT_HEARTBEAT_WIRE_H

#include "ns3/ft-heartbeat-core.h"
#include "ns3/ft-message-header.h"

namespace ns3::ft
{

/** Nine bytes in network order: sender, incarnation, flags. */
template <>
struct Wire<Heartbeat>
{
    static constexpr const char* NAME = "ns3::ft::HeartbeatHeader";
    static constexpr uint32_t SIZE = 9;
    static constexpr uint8_t FRESH = 1;
    static constexpr uint8_t JOINING = 2;

    static uint32_t Size(const Heartbeat& /*heartbeat*/)
    {
        return SIZE;
    }

    static void Write(Buffer::Iterator& bytes, const Heartbeat& heartbeat)
    {
        bytes.WriteHtonU32(heartbeat.sender);
        bytes.WriteHtonU32(heartbeat.incarnation);
        bytes.WriteU8((heartbeat.fresh ? FRESH : 0) | (heartbeat.joining ? JOINING : 0));
    }

    static bool Read(Buffer::Iterator& bytes, Heartbeat& heartbeat)
    {
        if (bytes.GetRemainingSize() < SIZE)
        {
            return false;
        }
        heartbeat.sender = HostId(bytes.ReadNtohU32());
        heartbeat.incarnation = bytes.ReadNtohU32();
        const uint8_t flags = bytes.ReadU8();
        heartbeat.fresh = (flags & FRESH) != 0;
        heartbeat.joining = (flags & JOINING) != 0;
        return true;
    }

    static void Print(std::ostream& stream, const Heartbeat& heartbeat)
    {
        stream << "heartbeat of " << heartbeat.sender << '.' << heartbeat.incarnation
               << (heartbeat.fresh ? " fresh" : "") << (heartbeat.joining ? " joining" : "");
    }
};

using HeartbeatHeader = MessageHeader<Heartbeat>;

} // namespace ns3::ft

#endif // FT_HEARTBEAT_WIRE_H
