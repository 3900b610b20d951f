// SPDX-License-Identifier: GPL-2.0-only

#include "ft-swim-wire.h"

#include <array>

namespace ns3::ft
{

namespace
{

constexpr uint32_t HEAD_SIZE = 14;
constexpr uint32_t RUMOUR_SIZE = 17;
constexpr std::array KINDS{"ping", "ack", "ping-request", "nack", "gossip", "sync", "sync-request"};
constexpr std::array LIVENESSES{"alive", "suspect", "dead"};

} // namespace

uint32_t
Wire<SwimMessage>::Size(const SwimMessage& message)
{
    return HEAD_SIZE + RUMOUR_SIZE * message.rumours.size();
}

void
Wire<SwimMessage>::Write(Buffer::Iterator& bytes, const SwimMessage& message)
{
    bytes.WriteU8(message.kind);
    bytes.WriteHtonU32(message.sender);
    bytes.WriteHtonU32(message.sequence);
    bytes.WriteHtonU32(message.target);
    bytes.WriteU8(message.rumours.size());
    for (const Rumour& rumour : message.rumours)
    {
        bytes.WriteHtonU32(rumour.host);
        bytes.WriteHtonU32(rumour.stamp.first);
        bytes.WriteHtonU32(rumour.stamp.second);
        bytes.WriteHtonU32(rumour.accuser);
        bytes.WriteU8(static_cast<uint8_t>(rumour.liveness));
    }
}

bool
Wire<SwimMessage>::Read(Buffer::Iterator& bytes, SwimMessage& message)
{
    if (bytes.GetRemainingSize() < HEAD_SIZE)
    {
        return false;
    }
    message = {static_cast<SwimMessage::Kind>(bytes.ReadU8()),
               HostId(bytes.ReadNtohU32()),
               bytes.ReadNtohU32(),
               HostId(bytes.ReadNtohU32())};
    message.rumours.resize(bytes.ReadU8());
    if (message.kind >= KINDS.size() ||
        bytes.GetRemainingSize() < RUMOUR_SIZE * message.rumours.size())
    {
        return false;
    }
    for (Rumour& rumour : message.rumours)
    {
        rumour.host = HostId(bytes.ReadNtohU32());
        rumour.stamp.first = bytes.ReadNtohU32();
        rumour.stamp.second = bytes.ReadNtohU32();
        rumour.accuser = HostId(bytes.ReadNtohU32());
        rumour.liveness = static_cast<Liveness>(bytes.ReadU8());
        if (rumour.liveness > Liveness::DEAD)
        {
            return false;
        }
    }
    return true;
}

void
Wire<SwimMessage>::Print(std::ostream& stream, const SwimMessage& message)
{
    stream << KINDS.at(message.kind) << ' ' << message.sequence << " from " << message.sender;
    for (const Rumour& rumour : message.rumours)
    {
        stream << ", " << rumour.host << '.' << rumour.stamp.first << '.' << rumour.stamp.second
               << ' ' << LIVENESSES.at(static_cast<uint8_t>(rumour.liveness));
    }
}

} // namespace ns3::ft
