// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_HEARTBEAT_RIVAL_H
#define FT_HEARTBEAT_RIVAL_H

#include "ns3/ft-heartbeat-rota.h"
#include "ns3/ft-heartbeat-watch.h"
#include "ns3/ft-rival-detector.h"

#include <optional>

namespace ns3::ft
{

/**
 * Heartbeats from every host to every other. A subclass supplies only the ArrivalEstimator.
 *
 * It holds two timers, one to send and one for all deadlines, however many hosts there are.
 */
class HeartbeatRival : public RivalDetector
{
  public:
    static TypeId GetTypeId();
    HeartbeatRival();

    /** Signature of the Heartbeat trace source. */
    using HeartbeatCallback = void (*)(HostId observer, const FlatHeartbeat& heartbeat);

    /** The estimator that the attributes describe. It needs no host. */
    virtual std::shared_ptr<const ArrivalEstimator> MakeEstimator() const = 0;
    /** Whether a domain gets one datagram for all its hosts. */
    bool IsBroadcasting() const;

  protected:
    void DoDispose() override;

  private:
    void OnRivalStart() override;
    void OnDatagram(const Packet& payload) override;
    Ipv4Address GetTarget(uint32_t turn) const;
    void SendHeartbeat();
    void CheckDeadlines();

    std::optional<HeartbeatRota> m_rota;
    std::optional<HeartbeatWatch> m_watch;
    HostTimer m_sendTimer;
    HostTimer m_deadlineTimer;
    bool m_broadcast = false;
    Ipv4Mask m_subnet;
    TracedCallback<HostId, const FlatHeartbeat&> m_heartbeatTrace;
};

} // namespace ns3::ft

#endif // FT_HEARTBEAT_RIVAL_H
