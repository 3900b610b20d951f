// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_INTERVALS_H
#define FT_INTERVALS_H

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

namespace ns3::ft
{

/** An estimate, and its confidence interval. Whatever the samples cannot tell is empty. */
struct Interval
{
    std::optional<double> estimate{};
    std::optional<double> low{};
    std::optional<double> high{};

    /** Half the width, if the interval is as wide on both sides of the estimate. */
    std::optional<double> GetMargin() const;
    /** The same for the reciprocal, which is unbounded where this is 0. */
    Interval Invert() const;
    Interval Times(double factor) const;
};

/** So many events in so much time, in one run. */
struct EventCount
{
    uint64_t events = 0;
    double seconds = 0;
};

/** Half the width of the interval for the mean of at least two samples, by Student's t. */
double FindMargin(const std::vector<double>& samples, double mean, double confidence = 0.95);

/** The mean of independent runs, by Student's t, for a quantity from 0 to @p most. */
Interval EstimateMean(const std::vector<double>& samples, double most = INFINITY);

/**
 * All the events over all the time, for each second.
 *
 * Events may come in clusters, so each bound is the wider of Poisson's and the one from the spread
 * between the runs. With no event at all it gives a one-sided bound.
 */
Interval EstimateRate(const std::vector<EventCount>& runs, double confidence = 0.95);

} // namespace ns3::ft

#endif // FT_INTERVALS_H
