// SPDX-License-Identifier: GPL-2.0-only

#include "ft-heartbeat-watch.h"

#include <algorithm>

namespace ns3::ft
{

HeartbeatWatch::HeartbeatWatch(const Observer& self,
                               uint32_t hosts,
                               Nanos period,
                               std::shared_ptr<const ArrivalEstimator> estimator,
                               Listener listener)
    : m_self(self),
      m_estimator(std::move(estimator)),
      m_listener(std::move(listener)),
      m_peers(hosts)
{
    // A host that never speaks is treated as if it had, at the last moment for a first heartbeat.
    SampleWindow unused;
    m_wakeTime = m_estimator->GetDeadline({self.start + period, self.start + period}, unused);
    m_deadlines.assign(hosts, m_wakeTime);
    m_deadlines.at(self.id) = NEVER;
}

void
HeartbeatWatch::OnHeartbeat(const FlatHeartbeat& heartbeat, Nanos now)
{
    const HostId host = heartbeat.sender;
    if (host >= m_peers.size() || host == m_self.id)
    {
        return;
    }
    Peer& peer = m_peers[host];
    if (peer.heard && std::pair(heartbeat.incarnation, heartbeat.sent) <=
                          std::pair(peer.incarnation, peer.lastSent))
    {
        return;
    }
    bool suspected = m_deadlines[host] == NEVER;
    if (heartbeat.incarnation > peer.incarnation)
    {
        // A restart that outran the deadline is a crash too, unless it may predate the observer.
        if (!suspected && (peer.heard || m_self.incarnation == 0))
        {
            suspected = true;
            m_listener({host, {heartbeat.incarnation - 1, true}});
        }
        peer = {heartbeat.incarnation};
    }
    const Arrival arrival{heartbeat.sent,
                          now,
                          peer.heard ? now - peer.lastReceived : Nanos(0),
                          suspected};
    const Nanos deadline = m_estimator->GetDeadline(arrival, peer.window);
    peer.heard = true;
    peer.lastSent = heartbeat.sent;
    peer.lastReceived = now;
    if (suspected && deadline <= now)
    {
        // It took so long that it is no longer fresh.
        m_deadlines[host] = NEVER;
        return;
    }
    m_deadlines[host] = deadline;
    m_wakeTime = std::min(m_wakeTime, std::max(deadline, now));
    if (suspected)
    {
        m_listener({host, {peer.incarnation, false}});
    }
}

void
HeartbeatWatch::OnWake(Nanos now)
{
    Nanos earliest = NEVER;
    const uint32_t hosts = m_deadlines.size();
    for (HostId host; host < hosts; ++host)
    {
        if (m_deadlines[host] <= now)
        {
            m_deadlines[host] = NEVER;
            m_listener({host, {m_peers[host].incarnation, true}});
        }
        earliest = std::min(earliest, m_deadlines[host]);
    }
    m_wakeTime = earliest;
}

} // namespace ns3::ft
