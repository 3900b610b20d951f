// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_POOL_RELAY_WIRE_H
#define FT_POOL_RELAY_WIRE_H

#include "ns3/ft-message-header.h"
#include "ns3/ft-pool-relay.h"

namespace ns3::ft
{

/**
 * In network order: sender (4 bytes), 1 for an acknowledgement (1) and count (1); then for each
 * notice its subject, incarnation and turns (4 each).
 */
template <>
struct Wire<RelayMessage>
{
    static constexpr const char* NAME = "ns3::ft::RelayHeader";
    static constexpr uint32_t HEAD_SIZE = 6;
    static constexpr uint32_t NOTICE_SIZE = 12;

    static uint32_t Size(const RelayMessage& message)
    {
        return HEAD_SIZE + NOTICE_SIZE * message.notices.size();
    }

    static void Write(Buffer::Iterator& bytes, const RelayMessage& message)
    {
        bytes.WriteHtonU32(message.sender);
        bytes.WriteU8(message.acknowledges ? 1 : 0);
        bytes.WriteU8(message.notices.size());
        for (const Notice& notice : message.notices)
        {
            bytes.WriteHtonU32(notice.subject);
            bytes.WriteHtonU32(notice.incarnation);
            bytes.WriteHtonU32(notice.turns);
        }
    }

    static bool Read(Buffer::Iterator& bytes, RelayMessage& message)
    {
        if (bytes.GetRemainingSize() < HEAD_SIZE)
        {
            return false;
        }
        message = {HostId(bytes.ReadNtohU32()), (bytes.ReadU8() & 1) != 0};
        message.notices.resize(bytes.ReadU8());
        if (bytes.GetRemainingSize() < NOTICE_SIZE * message.notices.size())
        {
            return false;
        }
        for (Notice& notice : message.notices)
        {
            notice = {bytes.ReadNtohU32(), bytes.ReadNtohU32(), bytes.ReadNtohU32()};
        }
        return true;
    }

    static void Print(std::ostream& stream, const RelayMessage& message)
    {
        stream << (message.acknowledges ? "acknowledgement" : "notices") << " from "
               << message.sender;
        for (const Notice& notice : message.notices)
        {
            stream << ", " << notice.subject << '.' << notice.incarnation << '.' << notice.turns;
        }
    }
};

using RelayHeader = MessageHeader<RelayMessage>;

} // namespace ns3::ft

#endif // FT_POOL_RELAY_WIRE_H
