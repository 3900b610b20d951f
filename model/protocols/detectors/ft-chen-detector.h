// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CHEN_DETECTOR_H
#define FT_CHEN_DETECTOR_H

#include "ns3/ft-chen-qos.h"
#include "ns3/ft-heartbeat-rival.h"

namespace ns3::ft
{

/**
 * Chen, Toueg and Aguilera's detector with estimated arrival times (NFD-E).
 *
 * Give it a Period and a Margin, or a DetectionBound and the other needs to derive them from.
 */
class ChenDetector : public HeartbeatRival
{
  public:
    static TypeId GetTypeId();
    Nanos GetPeriod() const override;
    std::shared_ptr<const ArrivalEstimator> MakeEstimator() const override;

  protected:
    /** The period and the margin, as given or as derived. */
    ChenSetting GetSetting() const;

  private:
    Time m_margin;
    Time m_wanMargin;
    Time m_wanDetectionBound;
    uint32_t m_window = 0;
    Time m_detectionBound;
    Time m_mistakeRecurrence;
    Time m_mistakeDuration;
    double m_assumedLoss = 0;
    Time m_assumedDelay;
    Time m_assumedDeviation;
};

/** Their detector for synchronized clocks (NFD-S). What the clocks drift comes off its margin. */
class SynchronizedChenDetector : public ChenDetector
{
  public:
    static TypeId GetTypeId();
    std::shared_ptr<const ArrivalEstimator> MakeEstimator() const override;
};

} // namespace ns3::ft

#endif // FT_CHEN_DETECTOR_H
