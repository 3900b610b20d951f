// SPDX-License-Identifier: GPL-2.0-only

#include "ft-intervals.h"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/gamma.hpp>

#include <numeric>

namespace ns3::ft
{

double
FindMargin(const std::vector<double>& samples, double mean, double confidence)
{
    const double count = samples.size();
    double squares = 0;
    for (const double sample : samples)
    {
        squares += (sample - mean) * (sample - mean);
    }
    return quantile(boost::math::students_t(count - 1), (1 + confidence) / 2) *
           std::sqrt(squares / (count - 1) / count);
}

std::optional<double>
Interval::GetMargin() const
{
    if (!estimate || !low || !high || std::abs(*high + *low - 2 * *estimate) > 1e-12 * *high)
    {
        return std::nullopt;
    }
    return *high - *estimate;
}

Interval
Interval::Invert() const
{
    const auto invert = [](const std::optional<double>& value) {
        return value.value_or(0) > 0 ? std::optional(1 / *value) : std::nullopt;
    };
    return {invert(estimate), invert(high), invert(low)};
}

Interval
Interval::Times(double factor) const
{
    const auto scale = [factor](const std::optional<double>& value) {
        return value ? std::optional(*value * factor) : std::nullopt;
    };
    return {scale(estimate), scale(low), scale(high)};
}

Interval
EstimateMean(const std::vector<double>& samples, double most)
{
    if (samples.empty())
    {
        return {};
    }
    const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / samples.size();
    // Runs that all agree say nothing of how far another might differ.
    if (std::equal(samples.begin() + 1, samples.end(), samples.begin()))
    {
        return {samples[0]};
    }
    const double margin = FindMargin(samples, mean);
    return {mean, std::max(mean - margin, 0.0), std::min(mean + margin, most)};
}

Interval
EstimateRate(const std::vector<EventCount>& runs, double confidence)
{
    const double risk = 1 - confidence;
    double events = 0;
    double seconds = 0;
    for (const EventCount& run : runs)
    {
        events += run.events;
        seconds += run.seconds;
    }
    if (seconds <= 0)
    {
        return {};
    }
    if (events == 0)
    {
        return {0.0, 0.0, -std::log(risk) / seconds};
    }
    const double rate = events / seconds;
    if (runs.size() < 2)
    {
        return {rate};
    }
    // The error of a ratio, taken on a logarithmic scale so that the bounds stay positive.
    std::vector<double> residuals;
    residuals.reserve(runs.size());
    for (const EventCount& run : runs)
    {
        residuals.push_back((run.events - rate * run.seconds) / (events / runs.size()));
    }
    const double factor = std::exp(FindMargin(residuals, 0, confidence));
    return {rate,
            std::min(rate / factor, boost::math::gamma_p_inv(events, risk / 2) / seconds),
            std::max(rate * factor, boost::math::gamma_q_inv(events + 1, risk / 2) / seconds)};
}

} // namespace ns3::ft
