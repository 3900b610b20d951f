// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_HEARTBEAT_RIVAL_H
#define FT_HEARTBEAT_RIVAL_H

#include "ns3/ft-heartbeat-watch.h"
#include "ns3/ft-rival-detector.h"

namespace ns3::ft
{

/** Heartbeats from each host of a pool to every other. A subclass supplies the ArrivalEstimator. */
class HeartbeatRival : public RivalDetector
{
  public:
    static TypeId GetTypeId();

    /** Signature of the Heartbeat trace source. */
    using HeartbeatCallback = void (*)(HostId observer, const FlatHeartbeat& heartbeat);

    /** The estimator that the attributes describe. It needs no host. */
    virtual std::shared_ptr<const ArrivalEstimator> MakeEstimator() const = 0;
    /** Whether a domain gets one datagram for all its hosts. */
    bool IsBroadcasting() const;

  protected:
    void DoDispose() override;

  private:
    std::unique_ptr<Pool> MakePool(Pool::Setup setup, const RivalDetector& profile) override;

    bool m_broadcast = false;
    TracedCallback<HostId, const FlatHeartbeat&> m_heartbeatTrace;
};

} // namespace ns3::ft

#endif // FT_HEARTBEAT_RIVAL_H
