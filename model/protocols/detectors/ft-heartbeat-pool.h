// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_HEARTBEAT_POOL_H
#define FT_HEARTBEAT_POOL_H

#include "ns3/ft-heartbeat-rota.h"
#include "ns3/ft-heartbeat-watch.h"
#include "ns3/ft-pool.h"

namespace ns3::ft
{

/**
 * A pool whose members all send heartbeats to each other.
 *
 * It holds two timers, one to send and one for all deadlines, however many members there are.
 */
class HeartbeatPool : public Pool
{
  public:
    /** How it sends and judges. */
    struct Policy
    {
        Nanos period;
        std::shared_ptr<const ArrivalEstimator> estimator;
        bool broadcast; //!< one datagram to each domain; the members must be whole domains
    };

    using Trace = std::function<void(const FlatHeartbeat& heartbeat)>;

    HeartbeatPool(Setup setup, Policy policy, Trace onHeartbeat);

    bool VouchesFor(HostId host) const override;

  private:
    void OnStart() override;
    void OnDatagram(const Packet& payload) override;
    DomainId GetFirstDomain() const;
    uint32_t CountTargets() const;
    Ipv4Address GetTarget(uint32_t turn) const;
    void SendHeartbeat();
    void CheckDeadlines();

    Policy m_policy;
    Trace m_onHeartbeat;
    std::optional<HeartbeatRota> m_rota;
    std::optional<HeartbeatWatch> m_watch;
    HostTimer m_sendTimer;
    HostTimer m_deadlineTimer;
    Ipv4Mask m_subnet;
};

} // namespace ns3::ft

#endif // FT_HEARTBEAT_POOL_H
