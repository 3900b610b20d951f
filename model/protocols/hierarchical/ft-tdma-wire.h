// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TDMA_WIRE_H
#define FT_TDMA_WIRE_H

#include "ns3/ft-heartbeat-wire.h"
#include "ns3/ft-nanos.h"

namespace ns3::ft
{

/** The body of an 802.11 data frame that holds a heartbeat. Any news follows it. */
struct TdmaFrame
{
    Heartbeat heartbeat;
    uint16_t slot = 0;
    Nanos endPosition{}; //!< where in the sender's frame the transmission ends
};

/** LLC/SNAP with the heartbeat's EtherType (8 bytes), heartbeat (9), slot (2), position (8). */
template <>
struct Wire<TdmaFrame>
{
    static constexpr const char* NAME = "ns3::ft::TdmaHeader";
    static constexpr uint32_t SIZE = 18 + Wire<Heartbeat>::SIZE;
    static constexpr uint64_t SNAP = 0xAAAA'0300'0000'88B5;

    static uint32_t Size(const TdmaFrame& /*frame*/)
    {
        return SIZE;
    }

    static void Write(Buffer::Iterator& bytes, const TdmaFrame& frame)
    {
        bytes.WriteHtonU64(SNAP);
        Wire<Heartbeat>::Write(bytes, frame.heartbeat);
        bytes.WriteHtonU16(frame.slot);
        bytes.WriteHtonU64(frame.endPosition.count());
    }

    static bool Read(Buffer::Iterator& bytes, TdmaFrame& frame)
    {
        if (bytes.GetRemainingSize() < SIZE || bytes.ReadNtohU64() != SNAP)
        {
            return false;
        }
        Wire<Heartbeat>::Read(bytes, frame.heartbeat);
        frame.slot = bytes.ReadNtohU16();
        frame.endPosition = Nanos(bytes.ReadNtohU64());
        return true;
    }

    static void Print(std::ostream& stream, const TdmaFrame& frame)
    {
        Wire<Heartbeat>::Print(stream, frame.heartbeat);
        stream << " in slot " << frame.slot;
    }
};

using TdmaHeader = MessageHeader<TdmaFrame>;

} // namespace ns3::ft

#endif // FT_TDMA_WIRE_H
