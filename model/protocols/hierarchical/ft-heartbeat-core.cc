// SPDX-License-Identifier: GPL-2.0-only

#include "ft-heartbeat-core.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace ns3::ft
{

HeartbeatCore::HeartbeatCore(HostRange domain, HostId self, Nanos timeout, Nanos start)
    : m_domain(domain),
      m_self(self),
      m_timeout(timeout),
      m_peers(domain.size, Peer{NEVER, 0, 0, 0, false, false, false})
{
    if (domain.size > NOBODY || !domain.Contains(self))
    {
        throw std::invalid_argument("a domain holds its observer, and at most 16,383 hosts");
    }
    for (const HostId host : domain)
    {
        Relink(domain.RankOf(host), host == self ? NEVER : start + timeout);
    }
}

void
HeartbeatCore::Relink(uint32_t rank, Nanos deadline)
{
    Peer& peer = m_peers[rank];
    if (std::exchange(peer.deadline, deadline) != NEVER)
    {
        m_peers[peer.earlier].later = peer.later;
        m_peers[peer.later].earlier = peer.earlier;
        m_soonest = peer.later == rank ? NOBODY : m_soonest == rank ? peer.later : m_soonest;
    }
    if (deadline == NEVER)
    {
        return;
    }
    m_latest = std::max(m_latest, deadline);
    if (m_soonest == NOBODY)
    {
        peer.earlier = peer.later = m_soonest = rank;
        return;
    }
    const bool soonest = deadline < m_peers[m_soonest].deadline;
    uint32_t before = m_peers[m_soonest].earlier;
    while (!soonest && m_peers[before].deadline > deadline)
    {
        before = m_peers[before].earlier;
    }
    peer.earlier = before;
    peer.later = m_peers[before].later;
    m_peers[peer.later].earlier = m_peers[before].later = rank;
    m_soonest = soonest ? rank : m_soonest;
}

bool
HeartbeatCore::HearNews(uint32_t rank, const Heartbeat& heartbeat, Nanos now)
{
    Peer& peer = m_peers[rank];
    const Status known{peer.incarnation, peer.crashed};
    const Status claimed{heartbeat.incarnation, false};
    if (claimed < known || heartbeat.sender == m_self)
    {
        return false;
    }
    // Had the peer restarted while this host was listening, its first heartbeat here would be
    // fresh.
    const bool history = !peer.heard && !heartbeat.fresh;
    m_updates.push_back(
        {{{heartbeat.sender, claimed}, history}, known < claimed, heartbeat.joining});
    peer.incarnation = heartbeat.incarnation;
    peer.crashed = false;
    peer.heard = true;
    peer.steady = !heartbeat.joining;
    SetDeadline(rank, now + m_timeout);
    return true;
}

void
HeartbeatCore::HearOf(const Entry& hearsay, Nanos now)
{
    if (!m_domain.Contains(hearsay.host) || hearsay.host == m_self)
    {
        return;
    }
    if (hearsay.status.crashed)
    {
        Condemn(hearsay.host, hearsay.status.incarnation);
    }
    else if (hearsay.status.incarnation > m_peers[m_domain.RankOf(hearsay.host)].incarnation)
    {
        m_rumours.push_back({hearsay, now + m_timeout});
    }
}

void
HeartbeatCore::Expire(Nanos now)
{
    for (uint32_t rank = 0; rank < m_peers.size(); ++rank)
    {
        if (m_peers[rank].deadline <= now)
        {
            Condemn(m_domain[rank], m_peers[rank].incarnation);
        }
    }
    auto rumour = m_rumours.begin();
    for (; rumour != m_rumours.end() && rumour->deadline <= now; ++rumour)
    {
        const auto [host, status] = rumour->entry;
        if (status.incarnation > m_peers[m_domain.RankOf(host)].incarnation)
        {
            Condemn(host, status.incarnation);
        }
    }
    m_rumours.erase(m_rumours.begin(), rumour);
}

void
HeartbeatCore::Condemn(HostId host, Incarnation incarnation)
{
    Peer& peer = m_peers[m_domain.RankOf(host)];
    const Status crashed{incarnation, true};
    if (Status{peer.incarnation, peer.crashed} < crashed)
    {
        peer.incarnation = incarnation;
        peer.crashed = true;
        peer.steady = false;
        Relink(m_domain.RankOf(host), NEVER);
        m_updates.push_back({{{host, crashed}, false}, true, false});
    }
}

Nanos
HeartbeatCore::GetNextDeadline() const
{
    return std::min(m_rumours.empty() ? NEVER : m_rumours.front().deadline,
                    m_soonest == NOBODY ? NEVER : m_peers[m_soonest].deadline);
}

std::vector<PeerUpdate>
HeartbeatCore::TakeUpdates()
{
    return std::exchange(m_updates, {});
}

} // namespace ns3::ft
