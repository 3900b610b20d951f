// SPDX-License-Identifier: GPL-2.0-only

#include "ft-phi-detector.h"

#include "ns3/double.h"
#include "ns3/uinteger.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(AccrualDetector);
NS_OBJECT_ENSURE_REGISTERED(PhiDetector);
NS_OBJECT_ENSURE_REGISTERED(CassandraDetector);

TypeId
AccrualDetector::GetTypeId()
{
    const PekkoPhi::Policy defaults;
    static TypeId tid = TypeId("ns3::ft::AccrualDetector")
                            .SetParent<HeartbeatRival>()
                            .SetGroupName("FaultTolerance")
                            .AddAttribute("Threshold",
                                          "The phi at which a host is suspected.",
                                          DoubleValue(defaults.threshold),
                                          MakeDoubleAccessor(&AccrualDetector::m_threshold),
                                          MakeDoubleChecker<double>(1e-6, 1e12))
                            .AddAttribute("Window",
                                          "How many intervals between heartbeats are remembered.",
                                          UintegerValue(defaults.window),
                                          MakeUintegerAccessor(&AccrualDetector::m_window),
                                          MakeUintegerChecker<uint32_t>(1, 100'000))
                            .AddAttribute("WanThreshold",
                                          "The Threshold of the gateways' pool.",
                                          DoubleValue(defaults.threshold),
                                          MakeDoubleAccessor(&AccrualDetector::m_wanThreshold),
                                          MakeDoubleChecker<double>(1e-6, 1e12));
    return tid;
}

TypeId
PhiDetector::GetTypeId()
{
    const PekkoPhi::Policy defaults;
    static TypeId tid =
        TypeId("ns3::ft::PhiDetector")
            .SetParent<AccrualDetector>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<PhiDetector>()
            .AddAttribute("LeastDeviation",
                          "The least standard deviation of the intervals that it reckons with.",
                          TimeValue(ToTime(defaults.leastDeviation)),
                          MakeTimeAccessor(&PhiDetector::m_leastDeviation),
                          MakeTimeChecker(NanoSeconds(1), Days(30)))
            .AddAttribute("AcceptablePause",
                          "A silence that is added to the mean interval.",
                          TimeValue(ToTime(defaults.acceptablePause)),
                          MakeTimeAccessor(&PhiDetector::m_acceptablePause),
                          MakeTimeChecker(Time(), ToTime(LONGEST_TIME)))
            .AddAttribute("WanLeastDeviation",
                          "The LeastDeviation of the gateways' pool.",
                          TimeValue(ToTime(defaults.leastDeviation)),
                          MakeTimeAccessor(&PhiDetector::m_wanLeastDeviation),
                          MakeTimeChecker(NanoSeconds(1), Days(30)))
            .AddAttribute("WanAcceptablePause",
                          "The AcceptablePause of the gateways' pool.",
                          TimeValue(Seconds(10)),
                          MakeTimeAccessor(&PhiDetector::m_wanAcceptablePause),
                          MakeTimeChecker(Time(), ToTime(LONGEST_TIME)));
    return tid;
}

std::shared_ptr<const ArrivalEstimator>
PhiDetector::MakeEstimator() const
{
    return std::make_shared<PekkoPhi>(PekkoPhi::Policy{GetPeriod(),
                                                       m_threshold,
                                                       m_window,
                                                       ToNanos(m_leastDeviation),
                                                       ToNanos(m_acceptablePause)});
}

TypeId
CassandraDetector::GetTypeId()
{
    static TypeId tid = TypeId("ns3::ft::CassandraDetector")
                            .SetParent<AccrualDetector>()
                            .SetGroupName("FaultTolerance")
                            .AddConstructor<CassandraDetector>()
                            .AddAttribute("MaxLocalPause",
                                          "A host that has stalled for longer than this suspects "
                                          "nobody for as long again; 0 for no such rule.",
                                          TimeValue(ToTime(CassandraPhi::MAX_LOCAL_PAUSE)),
                                          MakeTimeAccessor(&CassandraDetector::m_maxLocalPause),
                                          MakeTimeChecker(Time(), Days(30)));
    return tid;
}

std::shared_ptr<const ArrivalEstimator>
CassandraDetector::MakeEstimator() const
{
    return std::make_shared<CassandraPhi>(GetPeriod(),
                                          m_threshold,
                                          m_window,
                                          ToNanos(m_maxLocalPause));
}

} // namespace ns3::ft
