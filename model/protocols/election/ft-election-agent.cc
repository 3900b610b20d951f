// SPDX-License-Identifier: GPL-2.0-only

#include "ft-election-agent.h"

#include "ns3/boolean.h"
#include "ns3/ft-daemon.h"
#include "ns3/ft-error.h"
#include "ns3/ipv4-header.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <array>
#include <utility>

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(ElectionAgent);

namespace
{

// Point-to-point devices carry nothing but IP.
constexpr uint16_t IPV4 = 0x0800;
constexpr uint32_t IP_HEADER_BYTES = 20;
constexpr uint32_t NO_LINK = UINT32_MAX;

} // namespace

Draw
DrawFrom(Ptr<UniformRandomVariable> random)
{
    return [random](uint64_t end) {
        return static_cast<uint32_t>(random->GetValue(0, static_cast<double>(end)));
    };
}

TypeId
ElectionAgent::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::ElectionAgent")
            .SetParent<HostApplication>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<ElectionAgent>()
            .AddAttribute("Period",
                          "The most time between beacons; 0 derives it from the slowest link.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&ElectionAgent::m_period),
                          MakeTimeChecker(Time(), Days(1)))
            .AddAttribute("MinInterval",
                          "The least time between beacons; 0 is a fifth of the period.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&ElectionAgent::m_minInterval),
                          MakeTimeChecker(Time(), Days(1)))
            .AddAttribute("HoldTime",
                          "The silence after which a neighbour is forgotten; 0 derives it from the "
                          "loss and the number of links.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&ElectionAgent::m_holdTime),
                          MakeTimeChecker(Time(), Days(365)))
            .AddAttribute("Value",
                          "The value whose maximum is sought. Ties go to the larger id.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&ElectionAgent::m_value),
                          MakeUintegerChecker<uint32_t>())
            .AddAttribute("Follow",
                          "Which neighbour a node follows where several would do: random, as in "
                          "the paper, best or worst.",
                          StringValue("random"),
                          MakeStringAccessor(&ElectionAgent::m_follow),
                          MakeStringChecker())
            .AddAttribute("StartCorrupt",
                          "Whether the first start is from arbitrary state and caches.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&ElectionAgent::m_startCorrupt),
                          MakeBooleanChecker())
            .AddTraceSource("Standing",
                            "The leader, parent and distance, at each start and change.",
                            MakeTraceSourceAccessor(&ElectionAgent::m_standingTrace),
                            "ns3::ft::ElectionAgent::StandingCallback")
            .AddTraceSource("Upset",
                            "The agent starts, stops, is corrupted or gets a new value.",
                            MakeTraceSourceAccessor(&ElectionAgent::m_upsetTrace),
                            "ns3::ft::ElectionAgent::UpsetCallback")
            .AddTraceSource("Tx",
                            "A beacon, with its IP header, goes to a device.",
                            MakeTraceSourceAccessor(&ElectionAgent::m_txTrace),
                            "ns3::ft::ElectionAgent::TxCallback");
    return tid;
}

ElectionAgent::ElectionAgent()
    : m_random(CreateObject<UniformRandomVariable>())
{
    m_links.SetRandom(m_random);
}

void
ElectionAgent::DoDispose()
{
    m_process.reset();
    m_devices.clear();
    m_isDropped = {};
    m_standingTrace = {};
    m_upsetTrace = {};
    m_txTrace = {};
    HostApplication::DoDispose();
}

void
ElectionAgent::Configure(ElectionId id,
                         std::shared_ptr<const ElectionRule> rule,
                         std::vector<Ptr<NetDevice>> devices)
{
    m_followChoice =
        At("ns3::ft::ElectionAgent::Follow", [&] { return ParseFollowChoice(m_follow); });
    m_id = id;
    m_rule = std::move(rule);
    m_devices = std::move(devices);
    m_linkOfDevice.assign(GetNode()->GetNDevices(), NO_LINK);
    for (uint32_t link = 0; link < m_devices.size(); ++link)
    {
        m_linkOfDevice.at(m_devices[link]->GetIfIndex()) = link;
        m_broadcasts.push_back(m_devices[link]->GetBroadcast());
    }
    // One handler for all devices, because a node tries each of its handlers on every frame.
    GetNode()->RegisterProtocolHandler(MakeCallback(&ElectionAgent::Receive, this), IPV4, nullptr);
}

void
ElectionAgent::DropSuspects(Ptr<FailureDetector> detector,
                            std::function<std::optional<HostId>(ElectionId)> findHost)
{
    m_isDropped = [detector, findHost = std::move(findHost)](ElectionId id) {
        const auto host = detector->GetSuspects().empty() ? std::nullopt : findHost(id);
        return host && detector->IsSuspected(*host);
    };
    m_links.Follow(detector);
}

int64_t
ElectionAgent::AssignStream(int64_t stream)
{
    m_random->SetStream(stream);
    return 1;
}

void
ElectionAgent::OnStart()
{
    if (!m_rule || m_period.IsZero() || m_minInterval.IsZero() || m_holdTime.IsZero())
    {
        Refuse("install an ElectionAgent with an ElectionHelper");
    }
    m_upsetTrace(GetHost().GetId(), "start");
    const ElectionProcess::Setup setup{m_rule,
                                       GetRank(),
                                       static_cast<uint32_t>(m_devices.size()),
                                       ToNanos(m_period),
                                       ToNanos(m_minInterval),
                                       ToNanos(m_holdTime),
                                       m_followChoice,
                                       m_isDropped,
                                       std::exchange(m_startCorrupt, false)};
    m_process = std::make_unique<ElectionProcess>(setup, [this](const Standing& standing) {
        m_published = standing;
        m_standingTrace(GetHost().GetId(), m_published);
    });
    m_checksums = Node::ChecksumEnabled();
    m_links.Start(*m_process);
}

void
ElectionAgent::OnStop()
{
    m_upsetTrace(GetHost().GetId(), "stop");
}

void
ElectionAgent::SetValue(uint32_t value)
{
    m_value = value;
    if (m_links.IsUp())
    {
        m_upsetTrace(GetHost().GetId(), "value");
        m_process->GetCore().SetValue(value);
        Deliver([this] { m_process->Reconsider(); });
    }
}

void
ElectionAgent::Corrupt()
{
    if (m_links.IsUp())
    {
        m_upsetTrace(GetHost().GetId(), "corrupt");
        m_process->Corrupt(!GetHost().IsPaused());
    }
}

void
ElectionAgent::Receive(Ptr<NetDevice> device,
                       Ptr<const Packet> packet,
                       uint16_t /*protocol*/,
                       const Address& from,
                       const Address& /*to*/,
                       NetDevice::PacketType /*type*/)
{
    const uint32_t index = device->GetIfIndex();
    const uint32_t link = index < m_linkOfDevice.size() ? m_linkOfDevice[index] : NO_LINK;
    if (!IsRunning() || link == NO_LINK)
    {
        return;
    }
    std::array<uint8_t, IP_HEADER_BYTES> ipBytes{};
    constexpr std::size_t PROTOCOL_BYTE = 9;
    if (packet->CopyData(ipBytes.data(), ipBytes.size()) < ipBytes.size() ||
        ipBytes[PROTOCOL_BYTE] != PROTOCOL)
    {
        return;
    }
    GetHost().Admit(from, packet, [this, link, packet] {
        Await([this, link, packet] { m_links.Receive(HostId(link), *packet, IP_HEADER_BYTES); });
    });
}

void
ElectionAgent::Links::Send(HostId link, std::string_view message)
{
    const auto& agent = static_cast<ElectionAgent&>(GetOwner());
    const Ptr<Packet> packet = ToPacket(message);
    agent.GetHost().TapSend(*packet, {"beacon"});
    Ipv4Header ip;
    ip.SetSource(Ipv4Address::GetAny());
    ip.SetDestination(Ipv4Address::GetBroadcast());
    ip.SetProtocol(PROTOCOL);
    ip.SetTtl(1);
    ip.SetPayloadSize(packet->GetSize());
    if (agent.m_checksums)
    {
        ip.EnableChecksum();
    }
    packet->AddHeader(ip);
    NetDevice& device = *agent.m_devices[link];
    agent.m_txTrace(*packet, device);
    device.Send(packet, agent.m_broadcasts[link], IPV4);
}

Rank
ElectionAgent::GetRank() const
{
    return Rank(m_id, m_value);
}

const Standing&
ElectionAgent::GetStanding() const
{
    return m_published;
}

std::vector<ElectionId>
ElectionAgent::GetNeighbours() const
{
    return m_links.IsUp() ? m_process->GetCore().GetNeighbours() : std::vector<ElectionId>();
}

} // namespace ns3::ft
