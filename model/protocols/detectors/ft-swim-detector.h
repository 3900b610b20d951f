// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_SWIM_DETECTOR_H
#define FT_SWIM_DETECTOR_H

#include "ns3/ft-rival-detector.h"
#include "ns3/ft-swim-core.h"

namespace ns3::ft
{

/**
 * SWIM with Lifeguard, with the formulas and LAN defaults of HashiCorp's memberlist.
 *
 * A host counts as suspected when SWIM declares it dead: memberlist tells its application nothing
 * of the "suspect" state before that.
 */
class SwimDetector : public RivalDetector
{
  public:
    static TypeId GetTypeId();

    /** Signature of the Accuse trace source. */
    using AccuseCallback = void (*)(HostId accuser, HostId accused);
    /** Signature of the Refute trace source. */
    using RefuteCallback = void (*)(HostId host, uint32_t swimIncarnation);

    /** The settings that the attributes describe. Throws an InputError if they conflict. */
    SwimPolicy GetPolicy() const;
    /** Lifeguard's local health score; 0 is healthy. With pools, it is that in the domain's. */
    uint32_t GetHealth() const;

  protected:
    void DoDispose() override;

  private:
    void CheckProfile() const override;
    std::unique_ptr<Pool> MakePool(Pool::Setup setup, const RivalDetector& profile) override;

    TracedCallback<HostId, HostId> m_accuseTrace;
    TracedCallback<HostId, uint32_t> m_refuteTrace;

    Time m_probeTimeout;
    uint32_t m_indirectProbes = 0;
    double m_suspicionMultiplier = 0;
    double m_longestSuspicion = 0;
    uint32_t m_retransmitMultiplier = 0;
    uint32_t m_healthLimit = 0;
    Time m_gossipInterval;
    uint32_t m_gossipFanout = 0;
    Time m_gossipToTheDead;
    Time m_syncInterval;
    Time m_reconnectInterval;

    Time m_wanProbeTimeout;
    double m_wanSuspicionMultiplier = 0;
    Time m_wanGossipInterval;
    uint32_t m_wanGossipFanout = 0;
    Time m_wanGossipToTheDead;
    Time m_wanSyncInterval;
};

} // namespace ns3::ft

#endif // FT_SWIM_DETECTOR_H
