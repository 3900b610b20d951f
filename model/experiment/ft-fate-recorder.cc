// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fate-recorder.h"

#include "ns3/ft-drop-cause.h"
#include "ns3/ft-error.h"
#include "ns3/ft-text.h"
#include "ns3/ipv4.h"

#include <algorithm>
#include <set>

namespace ns3::ft
{

class FateRecorder::Mark : public Tag
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("ns3::ft::FateMark")
                                .SetParent<Tag>()
                                .SetGroupName("FaultTolerance")
                                .AddConstructor<Mark>();
        return tid;
    }

    TypeId GetInstanceTypeId() const override
    {
        return GetTypeId();
    }

    uint32_t GetSerializedSize() const override
    {
        return sizeof message;
    }

    void Serialize(TagBuffer buffer) const override
    {
        buffer.Write(reinterpret_cast<const uint8_t*>(&message), sizeof message);
    }

    void Deserialize(TagBuffer buffer) override
    {
        buffer.Read(reinterpret_cast<uint8_t*>(&message), sizeof message);
    }

    void Print(std::ostream& stream) const override
    {
        stream << "message " << message.number << " of " << message.sender;
    }

    Message message{};
};

FateRecorder::FateRecorder(const FaultTargets& targets, FaultInjector& injector, Journal& journal)
    : m_targets(targets),
      m_sent(targets.hosts.size()),
      m_note(journal.Route(this, &FateRecorder::Record)),
      m_counts{{"sent", 0}, {"delivered", 0}, {"duplicated", 0}, {"dropped", 0}}
{
    // An MPI rank must know the mark before a packet brings one.
    Mark::GetTypeId();
    for (uint32_t host = 0; host < targets.hosts.size(); ++host)
    {
        m_positions.emplace(PeekPointer(targets.hosts[host]), host);
        targets.hosts[host]->SetTap(this);
    }
    // By then all addresses are assigned.
    RunAfter(Time(), [this, &injector] {
        injector.GetGate().SetObserver(std::bind_front(&FateRecorder::OnGate, this));
        WatchDevices();
    });
}

std::string
FateRecorder::Name(const char* what, uint32_t position) const
{
    return Concat(what, m_targets.names.GetNumber(position));
}

void
FateRecorder::WatchDevices()
{
    Wan& wan = *m_targets.wan;
    std::set<const NetDevice*> watched;
    for (const Wan::Link& link : wan.GetLinks())
    {
        for (const int end : {0, 1})
        {
            watched.insert(PeekPointer(link.ports[end]->GetDevice()));
            WatchDevice(link.ports[end]->GetDevice(),
                        Name("link ", link.ends[0]) + Name("-", link.ends[1]),
                        m_targets.names.HasNodes() ? link.ends[end] : EVERYONE);
        }
    }
    const auto watchRest = [&](const Ptr<Node>& node, const std::string& place, uint32_t host) {
        for (uint32_t i = 0; node && i < node->GetNDevices(); ++i)
        {
            if (watched.insert(PeekPointer(node->GetDevice(i))).second)
            {
                WatchDevice(node->GetDevice(i), place, host);
            }
        }
    };
    for (uint32_t host = 0; host < m_targets.hosts.size(); ++host)
    {
        const auto node = m_targets.hosts[host]->GetObject<Node>();
        watchRest(node, Name("host ", host), host);
        const auto ip = node->GetObject<Ipv4>();
        for (uint32_t interface = 1; ip && interface < ip->GetNInterfaces(); ++interface)
        {
            for (uint32_t address = 0; address < ip->GetNAddresses(interface); ++address)
            {
                m_owners.emplace(ip->GetAddress(interface, address).GetLocal().Get(), host);
            }
        }
    }
    for (uint32_t vertex = 0; vertex < wan.GetVertexCount(); ++vertex)
    {
        watchRest(wan.GetRouter(vertex), Name("router ", vertex), EVERYONE);
    }
    wan.TraceConnectWithoutContext(
        "Drop",
        ToCallback<Callback<void, Ptr<const Packet>, uint32_t, DropCause>>(
            [this](Ptr<const Packet> packet, uint32_t vertex, DropCause cause) {
                Note(*packet, "dropped", EVERYONE, Name("router ", vertex), GetName(cause));
            }));
}

void
FateRecorder::WatchDevice(const Ptr<NetDevice>& device, const std::string& place, uint32_t host)
{
    Port::Of(device)->TraceConnectWithoutContext(
        "Drop",
        ToCallback<Callback<void, Ptr<const Packet>, DropCause>>(
            [this, place, host](Ptr<const Packet> frame, DropCause cause) {
                Note(*frame, "dropped", host, place, GetName(cause));
            }));
}

void
FateRecorder::OnSend(const Host& host, Packet& message, const Label& label)
{
    const uint32_t sender = m_positions.at(&host);
    const auto owner = m_owners.find(label.to.Get());
    Mark mark;
    mark.message = {TrueNow(),
                    sender,
                    m_sent[sender]++,
                    owner != m_owners.end() ? owner->second : EVERYONE,
                    message.GetSize(),
                    label.isOfDetector,
                    {}};
    label.kind.copy(mark.message.kind.data(), mark.message.kind.size() - 1);
    message.ReplacePacketTag(mark);
    Note(message, "sent", EVERYONE);
}

void
FateRecorder::OnHear(const Host& host, const Packet& message)
{
    Note(message, "delivered", m_positions.at(&host));
}

void
FateRecorder::OnRefuse(const Host& host, const Packet& message)
{
    Note(message,
         "dropped",
         EVERYONE,
         Name("host ", m_positions.at(&host)),
         GetName(DropCause::NO_ROUTE));
}

void
FateRecorder::OnGate(const Packet& message, uint32_t receiver, MessageGate::Outcome outcome)
{
    using enum MessageGate::Outcome;
    if (outcome == DELIVERED || outcome == DUPLICATED)
    {
        return Note(message, outcome == DELIVERED ? "delivered" : "duplicated", receiver);
    }
    const char* cause = outcome == HOST_DOWN ? GetName(DropCause::RECEIVER_OFF)
                                             : GetName(outcome == CUT ? Action::CUT : Action::DROP);
    Note(message, "dropped", receiver, Name("host ", receiver), cause);
}

void
FateRecorder::Note(const Packet& packet,
                   const char* fate,
                   uint32_t host,
                   const std::string& place,
                   const char* cause)
{
    if (Mark mark; packet.PeekPacketTag(mark))
    {
        // A broadcast has a fate at each host that it is for.
        if (mark.message.receiver == EVERYONE && host != mark.message.sender)
        {
            mark.message.receiver = host;
        }
        m_note(mark.message, fate, place, cause);
    }
}

bool
FateRecorder::IsFurtherFragment(const Message& message)
{
    constexpr uint32_t NEVER_FRAGMENTED = 512;
    constexpr std::size_t REMEMBERED = 256;
    const std::tuple key(message.sender, message.number, message.receiver);
    if (message.bytes <= NEVER_FRAGMENTED || std::ranges::contains(m_fragmented, key))
    {
        return message.bytes > NEVER_FRAGMENTED;
    }
    m_fragmented.push_front(key);
    m_fragmented.resize(std::min(m_fragmented.size(), REMEMBERED));
    return false;
}

void
FateRecorder::Record(Nanos now,
                     Message message,
                     const std::string& fate,
                     const std::string& place,
                     const std::string& cause)
{
    constexpr std::size_t MOST_LISTED = 8;
    const bool isDropped = !cause.empty();
    if (isDropped && IsFurtherFragment(message))
    {
        return;
    }
    ++m_counts[fate];
    if (isDropped)
    {
        ++m_counts["causes/" + cause];
    }
    if (message.isOfDetector && isDropped)
    {
        Losses& losses = m_losses[{message.sender, message.receiver}];
        if (++losses.count <= MOST_LISTED)
        {
            losses.first.emplace_back(message.sent, Concat(cause, " at ", place));
        }
    }
    else if (message.isOfDetector && fate == "delivered")
    {
        m_losses.erase({message.sender, message.receiver});
        m_losses.erase({message.sender, EVERYONE});
    }
    if (m_file)
    {
        const FaultNames& names = m_targets.names;
        m_file->WriteRow(now,
                         names.GetNumber(message.sender),
                         message.number,
                         std::string_view(message.kind.data()),
                         message.bytes,
                         fate,
                         message.receiver == EVERYONE
                             ? std::nullopt
                             : std::optional(names.GetNumber(message.receiver)),
                         place,
                         cause);
    }
}

std::string
FateRecorder::DescribeLosses(uint32_t observer, uint32_t subject) const
{
    Losses all;
    for (const uint32_t receiver : {observer, EVERYONE})
    {
        if (const auto found = m_losses.find({subject, receiver}); found != m_losses.end())
        {
            all.first.append_range(found->second.first);
            all.count += found->second.count;
        }
    }
    if (all.count == 0)
    {
        return "none of its messages was lost since the last that arrived";
    }
    std::ranges::sort(all.first);
    std::string text = "since its last message arrived, those sent at these times were lost:";
    for (const auto& [sent, why] : all.first)
    {
        text += Concat(text.back() == ':' ? " " : ", ", FormatInstant(sent), " (", why, ')');
    }
    return all.count > all.first.size()
               ? Concat(text, " and ", all.count - all.first.size(), " more")
               : text;
}

void
FateRecorder::Open(const std::string& folder)
{
    m_file.emplace(folder + "/fates.csv",
                   "time_ns,sender,number,kind,bytes,fate,receiver,place,cause");
}

void
FateRecorder::Judge(Summary& summary) const
{
    std::string causes;
    for (const auto& [name, count] : m_counts)
    {
        summary.facts.push_back({"/metrics/fates/" + name, count});
        if (const std::size_t slash = name.find('/'); slash != std::string::npos)
        {
            causes += Concat(causes.empty() ? ": " : ", ", count, ' ', name.substr(slash + 1));
        }
    }
    summary.appendix += Concat("\nMessages: ",
                               m_counts.at("sent"),
                               " sent, ",
                               m_counts.at("delivered"),
                               " deliveries, ",
                               m_counts.at("dropped"),
                               " drops",
                               causes,
                               '\n');
}

void
FateRecorder::WriteTables(const std::string& /*folder*/) const
{
    m_file->Close();
    m_file.reset();
}

} // namespace ns3::ft
