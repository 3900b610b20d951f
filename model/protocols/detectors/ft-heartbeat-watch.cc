// SPDX-License-Identifier: GPL-2.0-only

#include "ft-heartbeat-watch.h"

#include <algorithm>
#include <utility>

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
      m_peers(hosts),
      m_longestPause(m_estimator->GetLongestLocalPause()),
      m_lastWake(self.start)
{
    // A host that never speaks is treated as if it had, at the last moment for a first heartbeat.
    SampleWindow unused;
    m_wakeTime = m_estimator->GetDeadline({self.start + period, self.start + period}, unused);
    m_deadlines.assign(hosts, m_wakeTime);
    m_deadlines.at(self.id) = NEVER;
    m_wakeTime = std::min(m_wakeTime, CheckForOwnPause(self.start));
}

/** A host learns of a pause of its own from the gap between two looks. Gives the next look's time.
 */
Nanos
HeartbeatWatch::CheckForOwnPause(Nanos now)
{
    if (m_longestPause == Nanos(0))
    {
        return NEVER;
    }
    // Cassandra looks once a second, which is a fifth of its limit.
    const Nanos betweenLooks = std::max<Nanos>(m_longestPause / 5, std::chrono::milliseconds(1));
    if (now - std::exchange(m_lastWake, now) > std::max(m_longestPause, 2 * betweenLooks))
    {
        m_silentUntil = now + m_longestPause;
    }
    return now + betweenLooks;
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
        // A restart that outran the deadline is a crash too. An observer that has restarted itself
        // cannot tell which came first, and reports it to be on the safe side.
        if (!suspected)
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
    if (!peer.heard && m_longestPause > Nanos(0) && !std::exchange(m_heardAny, true))
    {
        // The looks take their phase from this heartbeat, so that it differs from seed to seed.
        m_wakeTime = std::min(m_wakeTime, now);
    }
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
    Nanos earliest = CheckForOwnPause(now);
    if (now < m_silentUntil)
    {
        m_wakeTime = std::min(earliest, m_silentUntil);
        return;
    }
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
