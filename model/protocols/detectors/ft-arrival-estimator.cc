// SPDX-License-Identifier: GPL-2.0-only

#include "ft-arrival-estimator.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::ft
{

namespace
{

constexpr double LN_10 = 2.302585092994046;
// The normal tail is close to 1 / (1 + exp(y * (LINEAR + CUBIC * y * y))).
constexpr double LINEAR = 1.5976;
constexpr double CUBIC = 0.070566;

/** The y at which that tail is 10^-phi: the one real root of a cubic. */
double
SolveForDeviations(double phi)
{
    const double exponent = phi * LN_10 + std::log(-std::expm1(-phi * LN_10));
    const double scale = 2 * std::sqrt(LINEAR / (3 * CUBIC));
    return scale * std::sinh(std::asinh(3 * exponent / (LINEAR * scale)) / 3);
}

} // namespace

void
SampleWindow::Add(Nanos sample, uint32_t capacity)
{
    if (IsEmpty())
    {
        m_origin = sample;
        m_samples.reserve(std::min(capacity, 8U));
    }
    const auto value = static_cast<double>((sample - m_origin).count());
    double dropped = 0;
    if (m_samples.size() < capacity)
    {
        m_samples.push_back(value);
    }
    else
    {
        dropped = std::exchange(m_samples[m_oldest], value);
        m_oldest = (m_oldest + 1) % capacity;
    }
    m_sum += value - dropped;
    m_squares += value * value - dropped * dropped;
}

Nanos
SampleWindow::GetMean() const
{
    return m_origin + Nanos(std::llround(m_sum / m_samples.size()));
}

Nanos
SampleWindow::GetDeviation() const
{
    const double mean = m_sum / m_samples.size();
    return Nanos(
        std::llround(std::sqrt(std::max(0.0, m_squares / m_samples.size() - mean * mean))));
}

FixedTimeout::FixedTimeout(Nanos timeout)
    : m_timeout(timeout)
{
}

Nanos
FixedTimeout::GetDeadline(const Arrival& arrival, SampleWindow& /*window*/) const
{
    return arrival.received + m_timeout;
}

FreshnessPoints::FreshnessPoints(Nanos period, Nanos margin, uint32_t window)
    : m_wait(period + margin),
      m_window(window)
{
}

Nanos
FreshnessPoints::GetDeadline(const Arrival& arrival, SampleWindow& window) const
{
    if (m_window == 0)
    {
        return arrival.sent + m_wait;
    }
    // The mean holds the delay and the offset between the clocks alike.
    window.Add(arrival.received - arrival.sent, m_window);
    return arrival.sent + window.GetMean() + m_wait;
}

PekkoPhi::PekkoPhi(const Policy& policy)
    : m_policy(policy),
      m_deviations(SolveForDeviations(policy.threshold))
{
}

Nanos
PekkoPhi::GetDeviation(const SampleWindow& window) const
{
    return std::max(window.GetDeviation(), m_policy.leastDeviation);
}

Nanos
PekkoPhi::GetDeadline(const Arrival& arrival, SampleWindow& window) const
{
    if (window.IsEmpty())
    {
        window.Add(m_policy.period - m_policy.period / 4, m_policy.window);
        window.Add(m_policy.period + m_policy.period / 4, m_policy.window);
    }
    else if (!arrival.late)
    {
        // An outage says nothing about the intervals in good times.
        window.Add(arrival.interval, m_policy.window);
    }
    return arrival.received + window.GetMean() + m_policy.acceptablePause +
           Scale(GetDeviation(window), m_deviations);
}

double
PekkoPhi::GetPhi(Nanos silence, const SampleWindow& window) const
{
    const double y =
        1.0 * (silence - window.GetMean() - m_policy.acceptablePause) / GetDeviation(window);
    const double exponent = y * (LINEAR + CUBIC * y * y);
    // This is ln(1 + exp(exponent)), in a form that cannot overflow.
    return (std::max(exponent, 0.0) + std::log1p(std::exp(-std::abs(exponent)))) / LN_10;
}

CassandraPhi::CassandraPhi(Nanos period, double threshold, uint32_t window, Nanos maxLocalPause)
    : m_longestInterval(2 * period),
      m_threshold(threshold),
      m_window(window),
      m_maxLocalPause(maxLocalPause)
{
}

Nanos
CassandraPhi::GetLongestLocalPause() const
{
    return m_maxLocalPause;
}

Nanos
CassandraPhi::GetDeadline(const Arrival& arrival, SampleWindow& window) const
{
    // Cassandra starts from two periods, and leaves longer intervals out as outages.
    if (window.IsEmpty() || arrival.interval <= m_longestInterval)
    {
        window.Add(window.IsEmpty() ? m_longestInterval : arrival.interval, m_window);
    }
    return arrival.received + Scale(window.GetMean(), m_threshold * LN_10);
}

double
CassandraPhi::GetPhi(Nanos silence, const SampleWindow& window)
{
    return silence / (window.GetMean() * LN_10);
}

} // namespace ns3::ft
