// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CROSS_TRAFFIC_H
#define FT_CROSS_TRAFFIC_H

#include "ns3/ft-episodes.h"
#include "ns3/ft-port.h"
#include "ns3/nstime.h"

#include <deque>
#include <optional>

namespace ns3::ft
{

/**
 * Other people's traffic: Poisson bursts that fill a share of a link, and compete for its queue.
 *
 * A burst travels as one long frame, so that a 10 Gb/s link costs no more to fill than a slow one.
 * In an episode of congestion, more is offered to a WAN link than it carries: its queue fills, and
 * packets wait and are dropped.
 */
class CrossTraffic : public Object
{
  public:
    static TypeId GetTypeId();

    /**
     * Fills the channel of a CSMA or point-to-point device, from that device; or both directions of
     * every cable of the switch that a device is on.
     */
    void Fill(Ptr<NetDevice> device);
    int64_t AssignStreams(int64_t stream);

    /** The long-run share of a WAN link that is filled, congestion included. */
    double GetLoad() const;
    /** How long one burst holds a link of this rate; 0 if there is no load. */
    Nanos GetBurstTime(uint64_t bitsPerSecond) const;

  protected:
    void DoDispose() override;

  private:
    struct Source
    {
        Ptr<Port> port;
        Ptr<ExponentialRandomVariable> gaps;
        uint32_t bytes = 0;
        Nanos meanGap{};
        std::optional<Episodes> episodes{}; //!< if it sends only during congestion
    };

    void FillSwitch(const Channel& channel, Nanos burst);
    void Wait(Source* source);
    void Send(Source* source);

    std::deque<Source> m_sources;
    std::vector<Ptr<ExponentialRandomVariable>> m_switchGaps;
    uint32_t m_switches = 0; //!< that are filled
    double m_load = 0;
    Time m_burst;
    double m_congestionShare = 0;
    Time m_congestionLength;
    double m_congestionLoad = 0;
};

} // namespace ns3::ft

#endif // FT_CROSS_TRAFFIC_H
