// SPDX-License-Identifier: GPL-2.0-only

#include "ft-swim-detector.h"

#include "ns3/double.h"
#include "ns3/ft-error.h"
#include "ns3/ft-swim-wire.h"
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
                          MakeTimeChecker(Time(), Days(30)));
    return tid;
}

SwimDetector::SwimDetector()
    : m_wakeTimer(this, [this] { Wake(); })
{
}

void
SwimDetector::CheckSettings() const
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
    return {period,
            m_probeTimeout.IsZero() ? period / 2 : ToNanos(m_probeTimeout),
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
    return m_core ? m_core->GetHealth() : 0;
}

void
SwimDetector::OnRivalStart()
{
    const Host& host = GetHost();
    m_core.emplace(GetPolicy(),
                   GetRoster().GetAllHosts().size,
                   host.GetId(),
                   host.GetIncarnation(),
                   host.Now(),
                   SwimCore::Driver{[this](HostId to, SwimMessage message) {
                                        Send(SwimHeader::Pack(std::move(message)),
                                             GetRoster().GetAddress(to));
                                    },
                                    [this](const Entry& opinion) { Adopt(opinion); },
                                    [this] { return Draw(); }});
    m_wakeTimer.SetAt(m_core->GetWakeTime());
}

void
SwimDetector::OnDatagram(const Packet& payload)
{
    if (const auto message = SwimHeader::Unpack(payload))
    {
        m_core->OnMessage(*message, GetHost().Now());
        m_wakeTimer.SetNoLaterThan(m_core->GetWakeTime());
    }
}

void
SwimDetector::Wake()
{
    m_core->OnWake(GetHost().Now());
    m_wakeTimer.SetAt(m_core->GetWakeTime());
}

} // namespace ns3::ft
