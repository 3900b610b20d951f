// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_PHI_DETECTOR_H
#define FT_PHI_DETECTOR_H

#include "ns3/ft-heartbeat-rival.h"

namespace ns3::ft
{

/** What the two forms of phi accrual share: a threshold, and a window of intervals. */
class AccrualDetector : public HeartbeatRival
{
  public:
    static TypeId GetTypeId();

  protected:
    double m_threshold = 0;
    double m_wanThreshold = 0;
    uint32_t m_window = 0;
};

/** Phi accrual in the form, and with the defaults, of Apache Pekko and Akka. */
class PhiDetector : public AccrualDetector
{
  public:
    static TypeId GetTypeId();
    std::shared_ptr<const ArrivalEstimator> MakeEstimator() const override;

  private:
    Time m_leastDeviation;
    Time m_acceptablePause;
    Time m_wanLeastDeviation;
    Time m_wanAcceptablePause;
};

/** Phi accrual in the form, and with the defaults, of Apache Cassandra. */
class CassandraDetector : public AccrualDetector
{
  public:
    static TypeId GetTypeId();
    std::shared_ptr<const ArrivalEstimator> MakeEstimator() const override;

  private:
    Time m_maxLocalPause;
};

} // namespace ns3::ft

#endif // FT_PHI_DETECTOR_H
