// SPDX-License-Identifier: GPL-2.0-only

#include "ft-heartbeat-core.h"

#include <algorithm>
#include <utility>

namespace ns3::ft
{

HeartbeatCore::HeartbeatCore(HostRange domain, HostId self, Nanos timeout, Nanos start)
    : m_domain(domain),
      m_self(self),
      m_timeout(timeout),
      m_peers(domain.size, Peer{start + timeout})
{
    m_peers.at(domain.RankOf(self)).deadline = NEVER;
}

bool
HeartbeatCore::HearNews(Peer& peer, const Heartbeat& heartbeat, Nanos now)
{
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
    peer = {now + m_timeout, heartbeat.incarnation, false, true, !heartbeat.joining};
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
        peer = {NEVER, incarnation, true, peer.heard, false};
        m_updates.push_back({{{host, crashed}, false}, true, false});
    }
}

Nanos
HeartbeatCore::GetNextDeadline() const
{
    // From both ends at once: one chain of comparisons takes twice as long.
    Nanos front = m_rumours.empty() ? NEVER : m_rumours.front().deadline;
    Nanos back = NEVER;
    for (std::size_t i = 0; 2 * i < m_peers.size(); ++i)
    {
        front = std::min(front, m_peers[i].deadline);
        back = std::min(back, m_peers[m_peers.size() - 1 - i].deadline);
    }
    return std::min(front, back);
}

std::vector<PeerUpdate>
HeartbeatCore::TakeUpdates()
{
    return std::exchange(m_updates, {});
}

} // namespace ns3::ft
