// SPDX-License-Identifier: GPL-2.0-only

#include "ft-heartbeat-rival.h"

#include "ns3/boolean.h"
#include "ns3/ft-flat-heartbeat-wire.h"
#include "ns3/ipv4.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(HeartbeatRival);

TypeId
HeartbeatRival::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::HeartbeatRival")
            .SetParent<RivalDetector>()
            .SetGroupName("FaultTolerance")
            .AddAttribute("Broadcast",
                          "Whether to send one datagram to each domain's broadcast address, in "
                          "place of one to each host. The routers must forward those, as the "
                          "ones of a NetworkHelper do.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&HeartbeatRival::m_broadcast),
                          MakeBooleanChecker())
            .AddTraceSource("Heartbeat",
                            "The observer takes in a heartbeat.",
                            MakeTraceSourceAccessor(&HeartbeatRival::m_heartbeatTrace),
                            "ns3::ft::HeartbeatRival::HeartbeatCallback");
    return tid;
}

HeartbeatRival::HeartbeatRival()
    : m_sendTimer(this, [this] { SendHeartbeat(); }),
      m_deadlineTimer(this, [this] { CheckDeadlines(); })
{
}

void
HeartbeatRival::DoDispose()
{
    m_heartbeatTrace = {};
    RivalDetector::DoDispose();
}

bool
HeartbeatRival::IsBroadcasting() const
{
    return m_broadcast;
}

void
HeartbeatRival::OnRivalStart()
{
    const Host& host = GetHost();
    const Roster& roster = GetRoster();
    const uint32_t hosts = roster.GetAllHosts().size;
    const Nanos period = GetPeriod();
    m_watch.emplace(HeartbeatWatch::Observer{host.GetId(), host.GetIncarnation(), host.Now()},
                    hosts,
                    period,
                    MakeEstimator(),
                    [this](const Entry& opinion) { Adopt(opinion); });
    if (hosts == 1)
    {
        return;
    }
    const auto ip = GetNode()->GetObject<Ipv4>();
    m_subnet =
        ip->GetAddress(ip->GetInterfaceForAddress(roster.GetAddress(host.GetId())), 0).GetMask();
    m_rota.emplace(period, m_broadcast ? roster.GetDomainCount() : hosts - 1, host.Now(), Draw());
    m_sendTimer.SetAt(m_rota->GetDue());
    m_deadlineTimer.SetAt(m_watch->GetWakeTime());
}

Ipv4Address
HeartbeatRival::GetTarget(uint32_t turn) const
{
    // Each sender starts after itself, so that no receiver gets all heartbeats at once.
    const Roster& roster = GetRoster();
    const HostId self = GetHost().GetId();
    if (!m_broadcast)
    {
        return roster.GetAddress(HostId((self + 1 + turn) % roster.GetAllHosts().size));
    }
    const DomainId domain((roster.GetDomain(self) + turn) % roster.GetDomainCount());
    return roster.GetAddress(roster.GetHosts(domain).first).GetSubnetDirectedBroadcast(m_subnet);
}

void
HeartbeatRival::SendHeartbeat()
{
    const Host& host = GetHost();
    const Nanos now = host.Now();
    const auto [target, due] = m_rota->Take(now);
    Send(FlatHeartbeatHeader::Pack({host.GetId(), host.GetIncarnation(), due}), GetTarget(target));
    m_sendTimer.SetAt(m_rota->GetWakeTime(now));
}

void
HeartbeatRival::OnDatagram(const Packet& payload)
{
    if (const auto heartbeat = FlatHeartbeatHeader::Unpack(payload))
    {
        m_heartbeatTrace(GetHost().GetId(), *heartbeat);
        m_watch->OnHeartbeat(*heartbeat, GetHost().Now());
        m_deadlineTimer.SetNoLaterThan(m_watch->GetWakeTime());
    }
}

void
HeartbeatRival::CheckDeadlines()
{
    m_watch->OnWake(GetHost().Now());
    m_deadlineTimer.SetAt(m_watch->GetWakeTime());
}

} // namespace ns3::ft
