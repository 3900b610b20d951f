// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_HEARTBEAT_WATCH_H
#define FT_HEARTBEAT_WATCH_H

#include "ns3/ft-arrival-estimator.h"
#include "ns3/ft-view.h"

#include <functional>
#include <memory>

namespace ns3::ft
{

/** A heartbeat on the data network. */
struct FlatHeartbeat
{
    HostId sender;
    Incarnation incarnation = 0;
    Nanos sent{}; //!< when it was due to leave, on the sender's clock; also its sequence number
};

/**
 * One observer's side of a heartbeat detector: a deadline for each host, and one wake-up for all.
 *
 * Times are readings of the observer's clock.
 */
class HeartbeatWatch
{
  public:
    /** Hears that a host is now suspected (its status is "crashed") or trusted again. */
    using Listener = std::function<void(const Entry& opinion)>;

    /** Who observes, and since when. */
    struct Observer
    {
        HostId id;
        Incarnation incarnation = 0;
        Nanos start{};
    };

    HeartbeatWatch(const Observer& self,
                   uint32_t hosts,
                   Nanos period,
                   std::shared_ptr<const ArrivalEstimator> estimator,
                   Listener listener);

    void OnHeartbeat(const FlatHeartbeat& heartbeat, Nanos now);
    /** Suspects the hosts whose deadlines have come. */
    void OnWake(Nanos now);

    /** Whether a host has been heard, and is not suspected. */
    bool VouchesFor(HostId host) const
    {
        return m_peers.at(host).heard && m_deadlines[host] != NEVER;
    }

    /** No deadline is earlier. Heartbeats seldom move it, so a timer for it is seldom set anew. */
    Nanos GetWakeTime() const
    {
        return m_wakeTime;
    }

  private:
    struct Peer
    {
        Incarnation incarnation = 0;
        bool heard = false;
        Nanos lastSent{};
        Nanos lastReceived{};
        SampleWindow window{};
    };

    Nanos CheckForOwnPause(Nanos now);

    Observer m_self;
    std::shared_ptr<const ArrivalEstimator> m_estimator;
    Listener m_listener;
    std::vector<Peer> m_peers;
    std::vector<Nanos> m_deadlines; //!< NEVER for a suspect; apart, so that a scan is quick
    Nanos m_wakeTime;
    Nanos m_longestPause;
    Nanos m_lastWake;
    Nanos m_silentUntil{};
    bool m_heardAny = false;
};

} // namespace ns3::ft

#endif // FT_HEARTBEAT_WATCH_H
