// SPDX-License-Identifier: GPL-2.0-only

#include "ft-swim-detector.h"

#include "ns3/double.h"
#include "ns3/ft-error.h"
#include "ns3/ft-swim-pool.h"
#include "ns3/ft-text.h"
#include "ns3/uinteger.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(SwimDetector);

TypeId
SwimDetector::GetTypeId()
{
    const SwimPolicy defaults;
    static TypeId tid =
        TypeId("ns3::ft::SwimDetector")
            .SetParent<RivalDetector>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<SwimDetector>()
            .AddAttribute("ProbeTimeout",
                          "How long a ping waits before others are asked; 0 is half the period.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&SwimDetector::m_probeTimeout),
                          MakeTimeChecker(Time(), Days(30)))
            .AddAttribute("IndirectProbes",
                          "How many others are asked to ping a silent host.",
                          UintegerValue(defaults.indirectProbes),
                          MakeUintegerAccessor(&SwimDetector::m_indirectProbes),
                          MakeUintegerChecker<uint32_t>(0, 50))
            .AddAttribute("SuspicionMultiplier",
                          "A suspect has at least this many periods, times log10 of the hosts, to "
                          "refute. Two fewer confirmations than this are waited for.",
                          DoubleValue(defaults.suspicionMultiplier),
                          MakeDoubleAccessor(&SwimDetector::m_suspicionMultiplier),
                          MakeDoubleChecker<double>(0, 1e6))
            .AddAttribute("LongestSuspicion",
                          "How many times as long it has while nobody confirms the suspicion.",
                          DoubleValue(defaults.longestSuspicion),
                          MakeDoubleAccessor(&SwimDetector::m_longestSuspicion),
                          MakeDoubleChecker<double>(1, 1000))
            .AddAttribute("RetransmitMultiplier",
                          "News is sent this many times for each digit of the number of hosts.",
                          UintegerValue(defaults.retransmitMultiplier),
                          MakeUintegerAccessor(&SwimDetector::m_retransmitMultiplier),
                          MakeUintegerChecker<uint32_t>(1, 1000))
            .AddAttribute("HealthLimit",
                          "A host in poor health waits up to this many periods for an answer.",
                          UintegerValue(defaults.healthLimit),
                          MakeUintegerAccessor(&SwimDetector::m_healthLimit),
                          MakeUintegerChecker<uint32_t>(1, 100))
            .AddAttribute("GossipInterval",
                          "The time between rounds of gossip, while there is news.",
                          TimeValue(ToTime(defaults.gossipInterval)),
                          MakeTimeAccessor(&SwimDetector::m_gossipInterval),
                          MakeTimeChecker(MilliSeconds(1), Days(30)))
            .AddAttribute("GossipFanout",
                          "How many hosts a round goes to; with 0, news rides on probes alone.",
                          UintegerValue(defaults.gossipFanout),
                          MakeUintegerAccessor(&SwimDetector::m_gossipFanout),
                          MakeUintegerChecker<uint32_t>(0, 50))
            .AddAttribute("GossipToTheDead",
                          "How long a host that was declared dead still gets gossip.",
                          TimeValue(ToTime(defaults.gossipToTheDead)),
                          MakeTimeAccessor(&SwimDetector::m_gossipToTheDead),
                          MakeTimeChecker(Time(), Days(30)))
            .AddAttribute("SyncInterval",
                          "The time between full syncs with up to 32 hosts; 0 for none.",
                          TimeValue(ToTime(defaults.syncInterval)),
                          MakeTimeAccessor(&SwimDetector::m_syncInterval),
                          MakeTimeChecker(Time(), Days(30)))
            .AddAttribute("ReconnectInterval",
                          "The time between tries to sync with a dead host. With 0 there are "
                          "none, and the sides of a long partition never meet again.",
                          TimeValue(ToTime(defaults.reconnectInterval)),
                          MakeTimeAccessor(&SwimDetector::m_reconnectInterval),
                          MakeTimeChecker(Time(), Days(30)))
            .AddAttribute(
                "WanProbeTimeout",
                "The ProbeTimeout of the gateways' pool; 0 is three fifths of its period.",
                TimeValue(Time()),
                MakeTimeAccessor(&SwimDetector::m_wanProbeTimeout),
                MakeTimeChecker(Time(), Days(30)))
            .AddAttribute("WanSuspicionMultiplier",
                          "The SuspicionMultiplier of the gateways' pool.",
                          DoubleValue(6),
                          MakeDoubleAccessor(&SwimDetector::m_wanSuspicionMultiplier),
                          MakeDoubleChecker<double>(0, 1e6))
            .AddAttribute("WanGossipInterval",
                          "The GossipInterval of the gateways' pool.",
                          TimeValue(MilliSeconds(500)),
                          MakeTimeAccessor(&SwimDetector::m_wanGossipInterval),
                          MakeTimeChecker(MilliSeconds(1), Days(30)))
            .AddAttribute("WanGossipFanout",
                          "The GossipFanout of the gateways' pool.",
                          UintegerValue(4),
                          MakeUintegerAccessor(&SwimDetector::m_wanGossipFanout),
                          MakeUintegerChecker<uint32_t>(0, 50))
            .AddAttribute("WanGossipToTheDead",
                          "The GossipToTheDead of the gateways' pool.",
                          TimeValue(Seconds(60)),
                          MakeTimeAccessor(&SwimDetector::m_wanGossipToTheDead),
                          MakeTimeChecker(Time(), Days(30)))
            .AddAttribute("WanSyncInterval",
                          "The SyncInterval of the gateways' pool.",
                          TimeValue(Seconds(60)),
                          MakeTimeAccessor(&SwimDetector::m_wanSyncInterval),
                          MakeTimeChecker(Time(), Days(30)))
            .AddTraceSource("Accuse",
                            "A host's probe of another has failed, and it spreads the suspicion.",
                            MakeTraceSourceAccessor(&SwimDetector::m_accuseTrace),
                            "ns3::ft::SwimDetector::AccuseCallback")
            .AddTraceSource(
                "Refute",
                "A host answers a rumour of its own failure with a new SWIM incarnation.",
                MakeTraceSourceAccessor(&SwimDetector::m_refuteTrace),
                "ns3::ft::SwimDetector::RefuteCallback");
    return tid;
}

void
SwimDetector::DoDispose()
{
    m_accuseTrace = {};
    m_refuteTrace = {};
    RivalDetector::DoDispose();
}

void
SwimDetector::CheckProfile() const
{
    GetPolicy();
}

SwimPolicy
SwimDetector::GetPolicy() const
{
    const Nanos period = GetPeriod();
    if (ToNanos(m_probeTimeout) >= period)
    {
        Refuse("ns3::ft::SwimDetector::ProbeTimeout must be less than the period of ",
               FormatTime(period));
    }
    for (const auto& [name, interval] : {std::pair("SyncInterval", m_syncInterval),
                                         std::pair("ReconnectInterval", m_reconnectInterval)})
    {
        if (!interval.IsZero() && interval < MilliSeconds(1))
        {
            Refuse("ns3::ft::SwimDetector::", name, " must be 0 or at least 1 ms");
        }
    }
    const Nanos usualTimeout = IsWanProfile() ? period / 5 * 3 : period / 2;
    return {period,
            m_probeTimeout.IsZero() ? usualTimeout : ToNanos(m_probeTimeout),
            m_indirectProbes,
            m_suspicionMultiplier,
            m_longestSuspicion,
            m_retransmitMultiplier,
            m_healthLimit,
            ToNanos(m_gossipInterval),
            m_gossipFanout,
            ToNanos(m_gossipToTheDead),
            ToNanos(m_syncInterval),
            ToNanos(m_reconnectInterval)};
}

uint32_t
SwimDetector::GetHealth() const
{
    const auto* pool = dynamic_cast<const SwimPool*>(GetPool());
    return pool != nullptr ? pool->GetHealth() : 0;
}

std::unique_ptr<Pool>
SwimDetector::MakePool(Pool::Setup setup, const RivalDetector& profile)
{
    return std::make_unique<SwimPool>(
        std::move(setup),
        dynamic_cast<const SwimDetector&>(profile).GetPolicy(),
        SwimPool::Traces{[this](HostId accused) { m_accuseTrace(GetHost().GetId(), accused); },
                         [this](uint32_t number) { m_refuteTrace(GetHost().GetId(), number); }});
}

} // namespace ns3::ft
