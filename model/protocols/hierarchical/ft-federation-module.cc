// SPDX-License-Identifier: GPL-2.0-only

#include "ft-federation-module.h"

#include "ns3/boolean.h"
#include "ns3/ft-federation-wire.h"
#include "ns3/log.h"
#include "ns3/uinteger.h"

#include <utility>

namespace ns3::ft
{

NS_LOG_COMPONENT_DEFINE("FtFederationModule");
NS_OBJECT_ENSURE_REGISTERED(FederationModule);

TypeId
FederationModule::GetTypeId()
{
    const FederationPolicy defaults;
    static TypeId tid =
        TypeId("ns3::ft::FederationModule")
            .SetParent<FailureDetector>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<FederationModule>()
            .AddAttribute("Replicas",
                          "How many hosts of a domain are replicas of its module.",
                          UintegerValue(defaults.replicas),
                          MakeUintegerAccessor(&FederationModule::m_replicas),
                          MakeUintegerChecker<uint32_t>(1, 1024))
            .AddAttribute("Refill",
                          "Whether the next live host takes a crashed replica's place. If not, "
                          "the set is fixed, as in the paper.",
                          BooleanValue(defaults.refill),
                          MakeBooleanAccessor(&FederationModule::m_refill),
                          MakeBooleanChecker())
            .AddAttribute("RetryInterval",
                          "How long a report waits for its acknowledgement at first. It grows to "
                          "four times as long.",
                          TimeValue(ToTime(defaults.retryInterval)),
                          MakeTimeAccessor(&FederationModule::m_retryInterval),
                          MakeTimeChecker(MilliSeconds(1), Days(30)))
            .AddAttribute(
                "EarlyRepeats",
                "How often news that is not yet acknowledged is repeated within the first "
                "RetryInterval: after a quarter of it, a sixteenth, and so on. On a lossy WAN this "
                "buys speed with bytes for each crash, and none at rest.",
                UintegerValue(defaults.earlyRepeats),
                MakeUintegerAccessor(&FederationModule::m_earlyRepeats),
                MakeUintegerChecker<uint32_t>(0, 4))
            .AddAttribute("Burst",
                          "The most datagrams that a module sends in one millisecond.",
                          UintegerValue(defaults.burst),
                          MakeUintegerAccessor(&FederationModule::m_burst),
                          MakeUintegerChecker<uint32_t>(1))
            .AddAttribute("Levels",
                          "The levels of the hierarchy, the domains being the first.",
                          UintegerValue(defaults.levels),
                          MakeUintegerAccessor(&FederationModule::m_levels),
                          MakeUintegerChecker<uint32_t>(2, 16))
            .AddAttribute("Partitionable",
                          "Whether to suspect the hosts of a silent domain. The detector is then "
                          "eventually perfect, and perfect only inside a domain.",
                          BooleanValue(defaults.partitionable),
                          MakeBooleanAccessor(&FederationModule::m_partitionable),
                          MakeBooleanChecker())
            .AddAttribute("ProbeInterval",
                          "If Partitionable, the silence after which a sibling is probed.",
                          TimeValue(ToTime(defaults.probeInterval)),
                          MakeTimeAccessor(&FederationModule::m_probeInterval),
                          MakeTimeChecker(MilliSeconds(1), Days(30)))
            .AddAttribute("UnreachableTimeout",
                          "If Partitionable, the silence after which a sibling is unreachable. It "
                          "grows by as much with each mistake, and with each level.",
                          TimeValue(ToTime(defaults.unreachableTimeout)),
                          MakeTimeAccessor(&FederationModule::m_unreachableTimeout),
                          MakeTimeChecker(MilliSeconds(1), Days(30)))
            .AddAttribute("Port",
                          "The UDP port of the modules.",
                          UintegerValue(7400),
                          MakeUintegerAccessor(&FederationModule::m_port),
                          MakeUintegerChecker<uint16_t>(1))
            .AddTraceSource("Active",
                            "This replica began or ceased to speak for its domain.",
                            MakeTraceSourceAccessor(&FederationModule::m_activeTrace),
                            "ns3::ft::FederationModule::ActiveCallback")
            .AddTraceSource("Sent",
                            "The module has sent a datagram to another domain.",
                            MakeTraceSourceAccessor(&FederationModule::m_sentTrace),
                            "ns3::ft::FederationModule::SentCallback");
    return tid;
}

FederationModule::FederationModule()
    : m_socket(this, [this](Ptr<Packet> payload, Ipv4Address) { OnDatagram(*payload); }),
      m_wakeTimer(this, [this] { Act(); })
{
}

void
FederationModule::SetDomainDetector(Ptr<DomainDetector> detector)
{
    m_domainDetector = detector;
    detector->SetListener(this);
}

void
FederationModule::SetProbePhase(double share)
{
    m_probePhase = share;
}

DetectorClass
FederationModule::GetClass() const
{
    return m_partitionable ? DetectorClass::EVENTUALLY_PERFECT : DetectorClass::PERFECT;
}

void
FederationModule::Watch(HostId host, Incarnation incarnation)
{
    if (IsRunning())
    {
        m_core->Watch(host, incarnation, GetHost().Now());
        Act();
    }
}

FederationPolicy
FederationModule::GetPolicy() const
{
    return {m_replicas,
            m_refill,
            ToNanos(m_retryInterval),
            m_burst,
            m_levels,
            m_partitionable,
            ToNanos(m_probeInterval),
            ToNanos(m_unreachableTimeout),
            m_probePhase,
            m_earlyRepeats};
}

bool
FederationModule::IsActive() const
{
    return m_active;
}

std::size_t
FederationModule::GetLinkCount() const
{
    return IsRunning() ? m_core->GetLinkCount() : 0;
}

void
FederationModule::OnDetectorStart()
{
    m_core.emplace(GetRoster(),
                   GetPolicy(),
                   GetHost().GetId(),
                   GetHost().GetIncarnation(),
                   GetHost().Now());
    m_socket.Open(m_port);
    Act();
}

void
FederationModule::OnStop()
{
    SetActive(false);
}

void
FederationModule::DoDispose()
{
    m_domainDetector = nullptr;
    m_activeTrace = {};
    m_sentTrace = {};
    FailureDetector::DoDispose();
}

void
FederationModule::OnAdmitted()
{
    if (IsRunning())
    {
        m_core->OnAdmitted(GetHost().Now());
        Act();
    }
}

void
FederationModule::OnPeerUpdate(const PeerUpdate& update)
{
    if (IsRunning())
    {
        m_core->OnPeerUpdate(update, GetHost().Now());
        Act();
    }
}

void
FederationModule::OnBroadcast(const Packet& payload)
{
    if (const auto frame = NewsHeader::Unpack(payload); frame && IsRunning())
    {
        m_core->OnFrame(*frame, GetHost().Now());
        Act();
    }
}

void
FederationModule::OnBroadcastDone()
{
    if (IsRunning())
    {
        m_core->OnFrameAired(GetHost().Now());
        Act();
    }
}

void
FederationModule::OnDatagram(const Packet& payload)
{
    if (const auto message = WanHeader::Unpack(payload))
    {
        m_core->OnDatagram(*message, GetHost().Now());
        Act();
    }
}

void
FederationModule::Act()
{
    FederationCore::Output output = m_core->Poll(GetHost().Now());
    m_domainDetector->SetJoining(m_core->IsJoining());
    if (output.frame)
    {
        m_domainDetector->Broadcast(NewsHeader::Pack(std::move(*output.frame)));
    }
    for (auto& [to, message] : output.datagrams)
    {
        m_socket.Send(WanHeader::Pack(std::move(message)), GetRoster().GetAddress(to));
        m_sentTrace(GetHost().GetId(), to);
    }
    m_wakeTimer.SetNoLaterThan(output.wake);

    // These come last: they call other code, which may come back here or crash the host.
    SetActive(m_core->IsActive());
    for (const Change& change : output.changes)
    {
        Follow(change);
    }
    for (const Entry& entry : output.hearsay)
    {
        m_domainDetector->HearOf(entry);
    }
}

void
FederationModule::SetActive(bool active)
{
    if (std::exchange(m_active, active) != active)
    {
        NS_LOG_INFO("host " << GetHost().GetId() << (active ? " is active" : " stands down"));
        m_activeTrace(GetHost().GetId(), active);
    }
}

} // namespace ns3::ft
