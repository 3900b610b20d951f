// SPDX-License-Identifier: GPL-2.0-only

#include "ft-heartbeat-pool.h"

#include "ns3/ft-flat-heartbeat-wire.h"
#include "ns3/ipv4.h"

namespace ns3::ft
{

HeartbeatPool::HeartbeatPool(Setup setup, Policy policy, Trace onHeartbeat)
    : Pool(std::move(setup)),
      m_policy(std::move(policy)),
      m_onHeartbeat(std::move(onHeartbeat)),
      m_sendTimer(m_setup.owner, [this] { SendHeartbeat(); }),
      m_deadlineTimer(m_setup.owner, [this] { CheckDeadlines(); })
{
}

bool
HeartbeatPool::VouchesFor(HostId host) const
{
    return m_watch->VouchesFor(m_setup.members.GetRank(host));
}

void
HeartbeatPool::OnStart()
{
    const Host& host = GetHost();
    const uint32_t members = m_setup.members.GetCount();
    m_watch.emplace(HeartbeatWatch::Observer{GetOwnRank(), host.GetIncarnation(), host.Now()},
                    members,
                    m_policy.period,
                    m_policy.estimator,
                    [this](const Entry& opinion) { Report(opinion); });
    if (members == 1)
    {
        return;
    }
    const auto ip = m_setup.owner->GetNode()->GetObject<Ipv4>();
    m_subnet = ip->GetAddress(ip->GetInterfaceForAddress(GetAddress(GetOwnRank())), 0).GetMask();
    m_rota.emplace(m_policy.period, CountTargets(), host.Now(), m_setup.draw());
    m_sendTimer.SetAt(m_rota->GetDue());
    m_deadlineTimer.SetAt(m_watch->GetWakeTime());
}

DomainId
HeartbeatPool::GetFirstDomain() const
{
    return m_setup.roster->GetDomain(m_setup.members.GetHost(0));
}

uint32_t
HeartbeatPool::CountTargets() const
{
    const uint32_t others = m_setup.members.GetCount() - 1;
    return m_policy.broadcast
               ? m_setup.roster->GetDomain(m_setup.members.GetHost(others)) - GetFirstDomain() + 1
               : others;
}

Ipv4Address
HeartbeatPool::GetTarget(uint32_t turn) const
{
    // Each sender starts after itself, so that no receiver gets all heartbeats at once.
    if (!m_policy.broadcast)
    {
        return GetAddress((GetOwnRank() + 1 + turn) % m_setup.members.GetCount());
    }
    const Roster& roster = *m_setup.roster;
    const DomainId first = GetFirstDomain();
    const DomainId domain(first +
                          (roster.GetDomain(GetHost().GetId()) - first + turn) % CountTargets());
    return roster.GetAddress(roster.GetHosts(domain).first).GetSubnetDirectedBroadcast(m_subnet);
}

void
HeartbeatPool::SendHeartbeat()
{
    const Host& host = GetHost();
    const Nanos now = host.Now();
    const auto [target, due] = m_rota->Take(now);
    Send(FlatHeartbeatHeader::Pack({host.GetId(), host.GetIncarnation(), due}), GetTarget(target));
    m_sendTimer.SetAt(m_rota->GetWakeTime(now));
}

void
HeartbeatPool::OnDatagram(const Packet& payload)
{
    if (auto heartbeat = FlatHeartbeatHeader::Unpack(payload))
    {
        m_onHeartbeat(*heartbeat);
        heartbeat->sender = m_setup.members.GetRank(heartbeat->sender);
        m_watch->OnHeartbeat(*heartbeat, GetHost().Now());
        m_deadlineTimer.SetNoLaterThan(m_watch->GetWakeTime());
    }
}

void
HeartbeatPool::CheckDeadlines()
{
    m_watch->OnWake(GetHost().Now());
    m_deadlineTimer.SetAt(m_watch->GetWakeTime());
}

} // namespace ns3::ft
