// SPDX-License-Identifier: GPL-2.0-only

#include "ft-chen-detector.h"

#include "ns3/double.h"
#include "ns3/ft-error.h"
#include "ns3/uinteger.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(ChenDetector);
NS_OBJECT_ENSURE_REGISTERED(SynchronizedChenDetector);

TypeId
ChenDetector::GetTypeId()
{
    // An ObjectFactory tells attributes apart by their checkers, so no two may share one.
    const auto anyTime = [] { return MakeTimeChecker(Time(), ToTime(LONGEST_TIME)); };
    static TypeId tid =
        TypeId("ns3::ft::ChenDetector")
            .SetParent<HeartbeatRival>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<ChenDetector>()
            .AddAttribute("Margin",
                          "How long after a heartbeat is expected (with synchronized clocks: is "
                          "sent) its sender is suspected; 0 is 2.5 periods.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&ChenDetector::m_margin),
                          anyTime())
            .AddAttribute("Window",
                          "How many arrivals the expected one is estimated from.",
                          UintegerValue(32),
                          MakeUintegerAccessor(&ChenDetector::m_window),
                          MakeUintegerChecker<uint32_t>(1, 100'000))
            .AddAttribute("DetectionBound",
                          "The longest detection time that the application bears. Unless it is 0, "
                          "Period and Margin are derived from it and the attributes below.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&ChenDetector::m_detectionBound),
                          MakeTimeChecker(Time(), Days(30)))
            .AddAttribute("MistakeRecurrence",
                          "The least mean time between one observer's mistakes about one host.",
                          TimeValue(Days(30)),
                          MakeTimeAccessor(&ChenDetector::m_mistakeRecurrence),
                          anyTime())
            .AddAttribute("MistakeDuration",
                          "The longest mean time that a mistake may last.",
                          TimeValue(Seconds(60)),
                          MakeTimeAccessor(&ChenDetector::m_mistakeDuration),
                          anyTime())
            .AddAttribute("AssumedLoss",
                          "The chance that a heartbeat is lost.",
                          DoubleValue(0.01),
                          MakeDoubleAccessor(&ChenDetector::m_assumedLoss),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("AssumedDelay",
                          "The mean delay of a heartbeat.",
                          TimeValue(MilliSeconds(20)),
                          MakeTimeAccessor(&ChenDetector::m_assumedDelay),
                          anyTime())
            .AddAttribute("AssumedDeviation",
                          "The standard deviation of a delay whose distribution is unknown; 0 "
                          "takes it to be exponential.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&ChenDetector::m_assumedDeviation),
                          anyTime())
            .AddAttribute("WanMargin",
                          "The Margin of the gateways' pool; 0 is 2.5 of its periods.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&ChenDetector::m_wanMargin),
                          anyTime())
            .AddAttribute("WanDetectionBound",
                          "The DetectionBound of the gateways' pool.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&ChenDetector::m_wanDetectionBound),
                          MakeTimeChecker(Time(), Days(30)));
    return tid;
}

ChenSetting
ChenDetector::GetSetting() const
{
    if (m_detectionBound.IsZero())
    {
        const Nanos period = HeartbeatRival::GetPeriod();
        return {period, m_margin.IsZero() ? Scale(period, 2.5) : ToNanos(m_margin)};
    }
    const Nanos delay = ToNanos(m_assumedDelay);
    const PathModel path =
        m_assumedDeviation.IsZero()
            ? PathModel::Exponential(m_assumedLoss, delay)
            : PathModel::FromMoments(m_assumedLoss, delay, ToNanos(m_assumedDeviation));
    return At("ns3::ft::ChenDetector::DetectionBound", [&] {
        const ChenSetting setting = ConfigureForQos(
            {ToNanos(m_detectionBound), ToNanos(m_mistakeRecurrence), ToNanos(m_mistakeDuration)},
            path);
        if (setting.period < std::chrono::milliseconds(1))
        {
            Refuse("these needs take a period below the least, 1 ms");
        }
        return setting;
    });
}

Nanos
ChenDetector::GetPeriod() const
{
    return GetSetting().period;
}

std::shared_ptr<const ArrivalEstimator>
ChenDetector::MakeEstimator() const
{
    // A derived margin counts from the sending, and an expected arrival is a mean delay later.
    const auto [period, margin] = GetSetting();
    const Nanos included = m_detectionBound.IsZero() ? Nanos(0) : ToNanos(m_assumedDelay);
    return std::make_shared<FreshnessPoints>(period, margin - included, m_window);
}

TypeId
SynchronizedChenDetector::GetTypeId()
{
    static TypeId tid = TypeId("ns3::ft::SynchronizedChenDetector")
                            .SetParent<ChenDetector>()
                            .SetGroupName("FaultTolerance")
                            .AddConstructor<SynchronizedChenDetector>();
    return tid;
}

std::shared_ptr<const ArrivalEstimator>
SynchronizedChenDetector::MakeEstimator() const
{
    const auto [period, margin] = GetSetting();
    return std::make_shared<FreshnessPoints>(period, margin, 0);
}

} // namespace ns3::ft
