// SPDX-License-Identifier: GPL-2.0-only

#include "ft-timeout-detector.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(TimeoutDetector);

TypeId
TimeoutDetector::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::TimeoutDetector")
            .SetParent<HeartbeatRival>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<TimeoutDetector>()
            .AddAttribute("Timeout",
                          "The silence after which a host is suspected; 0 is 3.5 periods, which "
                          "bears two lost heartbeats in a row.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&TimeoutDetector::m_timeout),
                          MakeTimeChecker(Time(), ToTime(LONGEST_TIME)))
            .AddAttribute("WanTimeout",
                          "The Timeout of the gateways' pool; 0 is 3.5 of its periods.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&TimeoutDetector::m_wanTimeout),
                          MakeTimeChecker(Time(), ToTime(LONGEST_TIME)));
    return tid;
}

std::shared_ptr<const ArrivalEstimator>
TimeoutDetector::MakeEstimator() const
{
    return std::make_shared<FixedTimeout>(m_timeout.IsZero() ? Scale(GetPeriod(), 3.5)
                                                             : ToNanos(m_timeout));
}

} // namespace ns3::ft
