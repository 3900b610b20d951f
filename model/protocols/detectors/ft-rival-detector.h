// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RIVAL_DETECTOR_H
#define FT_RIVAL_DETECTOR_H

#include "ns3/ft-failure-detector.h"
#include "ns3/ft-pool-relay.h"
#include "ns3/ft-pool.h"

namespace ns3::ft
{

/**
 * A detector that works over UDP on the data network, and so can promise nothing.
 *
 * All hosts form one Pool. With the attribute Pools, each domain forms one, the gateways of all
 * form another, and a PoolRelay joins them. For the gateways' pool, an attribute named WanX takes
 * the place of X.
 */
class RivalDetector : public FailureDetector
{
  public:
    static TypeId GetTypeId();
    RivalDetector();

    DetectorClass GetClass() const override;
    void CheckSettings() const final;
    int64_t AssignDetectorStreams(int64_t stream) override;
    /** The time between heartbeats or probes; with pools, inside a domain. */
    virtual Nanos GetPeriod() const;
    /** Whether each domain has a pool of its own. */
    bool HasPools() const;

  protected:
    /** Makes a pool with the attributes of @p profile, which is of this detector's type. */
    virtual std::unique_ptr<Pool> MakePool(Pool::Setup setup, const RivalDetector& profile) = 0;
    /** Throws an InputError if the attributes of one pool do not fit together. */
    virtual void CheckProfile() const;
    /** Whether this object only holds the attributes of the gateways' pool. */
    bool IsWanProfile() const;
    /** The pool of all hosts, or of the domain; null before the start. */
    const Pool* GetPool() const;

  private:
    void OnDetectorStart() final;
    Ptr<RivalDetector> MakeWanProfile() const;
    RelayPolicy GetRelayPolicy() const;
    void MakePools();
    void StartRelay();
    void OnRelayDatagram(const Packet& payload);
    void WakeRelay();

    std::unique_ptr<Pool> m_pool;
    std::unique_ptr<Pool> m_wanPool; //!< on a gateway
    std::optional<PoolRelay> m_relay;
    DatagramSocket m_relaySocket;
    HostTimer m_relayTimer;
    Ptr<UniformRandomVariable> m_random;
    bool m_isWanProfile = false;

    Time m_period;
    uint16_t m_port = 0;
    bool m_pools = false;
    uint32_t m_gateways = 0;
    Time m_retryInterval;
    Time m_wanPeriod;
};

} // namespace ns3::ft

#endif // FT_RIVAL_DETECTOR_H
