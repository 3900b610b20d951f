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
    SwimDetector();

    /** The settings that the attributes describe. Throws an InputError if they conflict. */
    SwimPolicy GetPolicy() const;
    void CheckSettings() const override;
    /** Lifeguard's local health score; 0 is healthy. */
    uint32_t GetHealth() const;

  private:
    void OnRivalStart() override;
    void OnDatagram(const Packet& payload) override;
    void Wake();

    std::optional<SwimCore> m_core;
    HostTimer m_wakeTimer;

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
};

} // namespace ns3::ft

#endif // FT_SWIM_DETECTOR_H
