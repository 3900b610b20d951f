// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TIMEOUT_DETECTOR_H
#define FT_TIMEOUT_DETECTOR_H

#include "ns3/ft-heartbeat-rival.h"

namespace ns3::ft
{

/** Suspects a host after a fixed silence. */
class TimeoutDetector : public HeartbeatRival
{
  public:
    static TypeId GetTypeId();
    std::shared_ptr<const ArrivalEstimator> MakeEstimator() const override;

  private:
    Time m_timeout;
    Time m_wanTimeout;
};

} // namespace ns3::ft

#endif // FT_TIMEOUT_DETECTOR_H
