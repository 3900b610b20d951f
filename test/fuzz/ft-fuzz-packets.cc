// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fuzz-target.h"

#include "ns3/ft-beacon-wire.h"
#include "ns3/ft-broadcast-core.h"
#include "ns3/ft-chandra-toueg-core.h"
#include "ns3/ft-federation-wire.h"
#include "ns3/ft-flat-heartbeat-wire.h"
#include "ns3/ft-link-wire.h"
#include "ns3/ft-pool-relay-wire.h"
#include "ns3/ft-quorum-core.h"
#include "ns3/ft-rotating-core.h"
#include "ns3/ft-sequence-core.h"
#include "ns3/ft-swim-wire.h"
#include "ns3/ft-tdma-wire.h"

#include <sstream>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

constexpr uint32_t GROUP_SIZE = 3;

template <typename Message>
std::string
Encode(const Message& message)
{
    const Ptr<Packet> packet = MessageHeader<Message>::Pack(message);
    std::string bytes(packet->GetSize(), '\0');
    packet->CopyData(reinterpret_cast<uint8_t*>(bytes.data()), bytes.size());
    return bytes;
}

template <typename Message>
std::optional<Message>
Decode(std::string_view bytes)
{
    return MessageHeader<Message>::Unpack(
        Packet(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()));
}

template <typename Message>
std::string
Print(const Message& message)
{
    std::ostringstream text;
    Wire<Message>::Print(text, message);
    return text.str();
}

// The messages of a Process are plain bytes, with no ns-3 header to print.

template <>
std::string
Encode(const Beacon& message)
{
    return EncodeBeacon(message);
}

template <>
std::optional<Beacon>
Decode(std::string_view bytes)
{
    return DecodeBeacon(bytes);
}

template <>
std::string
Print(const Beacon& /*message*/)
{
    return "";
}

template <>
std::string
Encode(const LinkDatagram& message)
{
    return EncodeLinkDatagram(message);
}

template <>
std::optional<LinkDatagram>
Decode(std::string_view bytes)
{
    return DecodeLinkDatagram(bytes);
}

template <>
std::string
Print(const LinkDatagram& /*message*/)
{
    return "";
}

/** Unused bits may differ from the input's, so the round trip starts from the message. */
template <typename Message>
bool
ReadHeader(std::string_view bytes)
{
    const auto message = Decode<Message>(bytes);
    if (message)
    {
        const std::string written = Encode(*message);
        const auto again = Decode<Message>(written);
        Demand(written.size() <= bytes.size(), "a parser reads only what the packet holds");
        Demand(again && Encode(*again) == written && Print(*again) == Print(*message),
               "a round trip");
    }
    return message.has_value();
}

template <typename Message>
FuzzTarget
MakeTarget(std::initializer_list<Message> messages)
{
    FuzzTarget target{ReadHeader<Message>, {}};
    for (const Message& message : messages)
    {
        target.seeds.push_back(Encode(message));
    }
    return target;
}

struct Inbox : LinkListener
{
    void OnMessage(HostId /*from*/, std::string_view message) override
    {
        bytes += message.size();
    }

    std::size_t bytes = 0;
};

/** A host's links with two messages to send, one of them in several pieces. */
LinkCore
MakeLinks(uint32_t self, uint32_t peer)
{
    LinkCore links({HostId(0), GROUP_SIZE}, HostId(self), 0, {});
    links.Send(HostId(peer), std::make_shared<std::string>("hello"));
    links.Send(HostId(peer), std::make_shared<std::string>(1500, 'x'));
    return links;
}

/** Datagrams one after another, whose pieces the links parse and assemble. */
bool
ReceiveOnLinks(std::string_view bytes)
{
    const std::size_t size = bytes.size();
    LinkCore links = MakeLinks(0, 1);
    Inbox inbox;
    for (Nanos now = 0s; const auto datagram = Decode<LinkDatagram>(bytes); now += 40ms)
    {
        while (const auto outgoing = links.Poll(now))
        {
            Demand(ReadHeader<LinkDatagram>(Encode(outgoing->datagram)), "replies are valid");
        }
        links.Receive(*datagram, now, inbox);
        bytes.remove_prefix(Encode(*datagram).size());
    }
    Demand(inbox.bytes <= size, "links deliver no more than they got");
    return inbox.bytes > 0;
}

std::string
RecordLinks()
{
    LinkCore links = MakeLinks(1, 0);
    std::string bytes;
    while (const auto outgoing = links.Poll(0s))
    {
        bytes += Encode(outgoing->datagram);
    }
    return bytes + Encode(LinkDatagram{HostId(1), 0, 0, 1, 1, 5, 9, 0, ""});
}

bool
ReadBroadcast(std::string_view bytes)
{
    BroadcastCore core(HostId(0), 0);
    const bool taken = core.Accept(bytes).has_value();
    Demand(!core.Accept(bytes), "a repeat is not delivered");
    const std::string wrapped = core.Wrap(bytes);
    const auto delivery = BroadcastCore(HostId(1), 0).Accept(wrapped);
    Demand(delivery && delivery->message == bytes, "a round trip");
    return taken;
}

bool
ReadDecree(std::string_view bytes)
{
    const auto decree = Decree::Decode(bytes, GROUP_SIZE);
    if (decree)
    {
        const auto again = Decree::Decode(decree->Encode(), GROUP_SIZE);
        Demand(again && again->value == decree->value && again->leaders == decree->leaders &&
                   again->voters == decree->voters,
               "a round trip");
    }
    return decree.has_value();
}

struct SilentLinks : SequenceLinks
{
    void Send(uint32_t rank, const Payload& /*message*/) override
    {
        Demand(rank < GROUP_SIZE, "messages go to members");
    }

    bool IsSuspected(uint32_t rank, Incarnation /*incarnation*/) const override
    {
        return rank == suspect;
    }

    bool HasGivenUp(uint32_t rank) const override
    {
        return rank == suspect;
    }

    void OnSkip(uint64_t /*instance*/, uint32_t rank, Incarnation /*incarnation*/) override
    {
        Demand(rank == suspect, "only a suspect is skipped");
    }

    Nanos GetRoundTrip(uint32_t rank) const override
    {
        return rank * 1ms;
    }

    void HearOf(uint32_t rank, Incarnation /*incarnation*/) override
    {
        Demand(rank < GROUP_SIZE, "news is of members");
    }

    void OnStep(uint64_t /*instance*/, const ConsensusMessage& /*message*/) override
    {
    }

    uint32_t suspect = GROUP_SIZE;
};

std::unique_ptr<ConsensusCore>
MakeCore(uint64_t algorithm)
{
    switch (algorithm % 4)
    {
    case 0:
        return std::make_unique<RotatingCore>();
    case 1:
        return std::make_unique<QuorumCore>(1);
    default:
        return std::make_unique<ChandraTouegCore>(2, algorithm % 2 == 0);
    }
}

/** An algorithm's number, then messages to rank 1, each after its sender and its length. */
bool
ReceiveConsensus(std::string_view bytes)
{
    ByteReader reader(bytes);
    const uint64_t algorithm = reader.TakeNumber();
    SilentLinks links;
    links.suspect = (algorithm & 4) != 0 ? 0 : GROUP_SIZE;
    SequenceCore core({GROUP_SIZE, 1, 0, [=] { return MakeCore(algorithm); }, 1}, links);
    core.Propose("first");
    core.Propose("second");
    while (!reader.GetRest().empty())
    {
        const uint32_t sender = reader.TakeNumber() % 2 * 2;
        core.Receive(sender, reader.TakeBytes(reader.TakeNumber()));
        Demand(core.GetOrder().size() == GROUP_SIZE, "each member coordinates once");
    }
    return core.TakeDecision().has_value();
}

/** Steps of each kind in slot 0, and then its outcome. */
std::string
RecordConsensus(uint64_t algorithm)
{
    const std::string decree = Decree{"value", {2, 0}, {{2, 1}}}.Encode();
    std::string bytes;
    AppendNumber(bytes, algorithm);
    for (const char kind : {0, 1, 2, 3, 4, 0})
    {
        const bool isOutcome = kind == 0 && bytes.size() > 1;
        const std::string message = std::string{static_cast<char>(isOutcome), kind, 0, 1} + decree;
        AppendNumber(bytes, kind / 2);
        AppendNumber(bytes, message.size());
        bytes += message;
    }
    return bytes;
}

} // namespace

FuzzTargets
GetPacketTargets()
{
    const HostId host(1);
    const Heartbeat heartbeat{host, 2, true, false};
    const std::vector<Entry> entries = {{host, {3, true}}, {HostId(4), {}}};
    const Estimates levels = {{Rank(7, 1), 2, 3}};
    return {
        {"heartbeat", MakeTarget({heartbeat})},
        {"flat-heartbeat", MakeTarget({FlatHeartbeat{host, 2, 3s}})},
        {"tdma", MakeTarget({TdmaFrame{heartbeat, 3, 200us}})},
        {"news", MakeTarget({NewsFrame{host, true, false, 2, entries}})},
        {"wan", MakeTarget({WanMessage{host, 1, 2, 0, entries, {{4, 2}}}})},
        {"swim",
         MakeTarget({SwimMessage{SwimMessage::PING,
                                 host,
                                 5,
                                 HostId(2),
                                 {{host, {1, 2}, Liveness::SUSPECT, HostId(3)}}}})},
        {"relay", MakeTarget({RelayMessage{host, true, {{4, 1, 3}}}})},
        {"beacon", MakeTarget({Beacon{5, levels, {6, 7}}, Beacon{5, levels, {6}, 2, 9}})},
        {"link", MakeTarget({LinkDatagram{host, 1, 2, 3, 4, 5, 6, 7, "pieces"}})},
        {"link-pieces", {ReceiveOnLinks, {RecordLinks()}}},
        {"broadcast", {ReadBroadcast, {BroadcastCore(host, 300).Wrap("hello")}}},
        {"decree", {ReadDecree, {Decree{"value", {2, 0}, {{1, 300}}}.Encode(), Decree().Encode()}}},
        {"consensus",
         {ReceiveConsensus,
          {RecordConsensus(0), RecordConsensus(1), RecordConsensus(2), RecordConsensus(7)}}},
    };
}

} // namespace ns3::ft
