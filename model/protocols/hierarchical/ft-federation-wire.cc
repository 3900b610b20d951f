// SPDX-License-Identifier: GPL-2.0-only

#include "ft-federation-wire.h"

#include "ns3/ft-domain-detector.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(NewsHeader);
NS_OBJECT_ENSURE_REGISTERED(WanHeader);

namespace
{

constexpr uint32_t ENTRY_BYTES = 8;
constexpr uint32_t NEWS_BYTES = 11;
constexpr uint32_t WAN_BYTES = 32;
constexpr uint32_t GROUP_BYTES = 4;
constexpr uint8_t SNAPSHOT = 1;
constexpr uint8_t LAST = 2;

static_assert(NEWS_BYTES + ENTRY_BYTES * NewsFrame::MAX_ENTRIES <=
              DomainDetector::MAX_BROADCAST_BYTES);

void
WriteEntries(Buffer::Iterator& bytes, const std::vector<Entry>& entries)
{
    bytes.WriteHtonU16(entries.size());
    for (const Entry& entry : entries)
    {
        bytes.WriteHtonU32(entry.host);
        bytes.WriteHtonU32(entry.status.Encode());
    }
}

bool
ReadEntries(Buffer::Iterator& bytes, std::vector<Entry>& entries)
{
    const uint32_t count = bytes.ReadNtohU16();
    if (bytes.GetRemainingSize() < count * ENTRY_BYTES)
    {
        return false;
    }
    entries.resize(count);
    for (Entry& entry : entries)
    {
        entry.host = HostId(bytes.ReadNtohU32());
        entry.status = Status::Decode(bytes.ReadNtohU32());
    }
    return true;
}

void
PrintEntries(std::ostream& stream, const std::vector<Entry>& entries)
{
    for (const auto& [host, status] : entries)
    {
        stream << ' ' << host << '.' << status.incarnation << (status.crashed ? ":down" : ":up");
    }
}

} // namespace

uint32_t
Wire<NewsFrame>::Size(const NewsFrame& frame)
{
    return NEWS_BYTES + ENTRY_BYTES * frame.entries.size();
}

void
Wire<NewsFrame>::Write(Buffer::Iterator& bytes, const NewsFrame& frame)
{
    bytes.WriteHtonU32(frame.sender);
    bytes.WriteHtonU32(frame.part);
    bytes.WriteU8((frame.snapshot ? SNAPSHOT : 0) | (frame.last ? LAST : 0));
    WriteEntries(bytes, frame.entries);
}

bool
Wire<NewsFrame>::Read(Buffer::Iterator& bytes, NewsFrame& frame)
{
    if (bytes.GetRemainingSize() < NEWS_BYTES)
    {
        return false;
    }
    frame.sender = HostId(bytes.ReadNtohU32());
    frame.part = bytes.ReadNtohU32();
    const uint8_t flags = bytes.ReadU8();
    frame.snapshot = (flags & SNAPSHOT) != 0;
    frame.last = (flags & LAST) != 0;
    return ReadEntries(bytes, frame.entries);
}

void
Wire<NewsFrame>::Print(std::ostream& stream, const NewsFrame& frame)
{
    stream << (frame.snapshot ? "snapshot" : "news") << " from " << frame.sender;
    PrintEntries(stream, frame.entries);
}

uint32_t
Wire<WanMessage>::Size(const WanMessage& message)
{
    return WAN_BYTES + ENTRY_BYTES * message.entries.size() +
           GROUP_BYTES * message.unreachable.size();
}

void
Wire<WanMessage>::Write(Buffer::Iterator& bytes, const WanMessage& message)
{
    bytes.WriteHtonU32(message.sender);
    bytes.WriteHtonU64(message.term);
    bytes.WriteHtonU64(message.serial);
    bytes.WriteHtonU64(message.acknowledged);
    WriteEntries(bytes, message.entries);
    bytes.WriteHtonU16(message.unreachable.size());
    for (const Group& group : message.unreachable)
    {
        bytes.WriteHtonU16(group.first);
        bytes.WriteHtonU16(group.size);
    }
}

bool
Wire<WanMessage>::Read(Buffer::Iterator& bytes, WanMessage& message)
{
    if (bytes.GetRemainingSize() < WAN_BYTES)
    {
        return false;
    }
    message.sender = HostId(bytes.ReadNtohU32());
    message.term = bytes.ReadNtohU64();
    message.serial = bytes.ReadNtohU64();
    message.acknowledged = bytes.ReadNtohU64();
    if (!ReadEntries(bytes, message.entries) || bytes.GetRemainingSize() < 2)
    {
        return false;
    }
    const uint32_t count = bytes.ReadNtohU16();
    if (bytes.GetRemainingSize() < count * GROUP_BYTES)
    {
        return false;
    }
    message.unreachable.resize(count);
    for (Group& group : message.unreachable)
    {
        group.first = bytes.ReadNtohU16();
        group.size = bytes.ReadNtohU16();
    }
    return true;
}

void
Wire<WanMessage>::Print(std::ostream& stream, const WanMessage& message)
{
    const bool isReport = message.acknowledged == 0;
    if (message.serial == WanMessage::INQUIRY)
    {
        stream << "inquiry";
    }
    else
    {
        stream << (isReport ? "report " : "acknowledgement of ")
               << (isReport ? message.serial : message.acknowledged);
    }
    stream << " from " << message.sender;
    PrintEntries(stream, message.entries);
}

} // namespace ns3::ft
