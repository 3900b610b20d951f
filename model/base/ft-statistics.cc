// SPDX-License-Identifier: GPL-2.0-only

#include "ft-statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace ns3::ft
{

namespace
{

/** Each doubling of the time has so many buckets. */
constexpr uint64_t STEPS = 1024;

std::size_t
GetBucket(Nanos sample)
{
    uint64_t leading = sample.count();
    uint64_t shift = 0;
    for (; leading >= 2 * STEPS; leading /= 2)
    {
        ++shift;
    }
    return shift * STEPS + leading;
}

Nanos
GetMiddle(std::size_t bucket)
{
    const uint64_t shift = std::max<uint64_t>(bucket / STEPS, 1) - 1;
    return Nanos(((bucket - shift * STEPS) << shift) + (uint64_t{1} << shift) / 2);
}

/** @param atRank gives the sample that has so many before it, once they are sorted */
template <typename AtRank>
Statistics
Describe(std::size_t count, long double sum, AtRank atRank)
{
    std::vector<Nanos> p = {atRank(0)};
    for (std::size_t percent = 1; percent <= 100; ++percent)
    {
        p.push_back(atRank((percent * count + 99) / 100 - 1));
    }
    return {count, p[0], Nanos(std::llround(sum / count)), p[50], p[90], p[99], p[100], p};
}

} // namespace

Statistics
Statistics::Of(std::vector<Nanos> samples)
{
    if (samples.empty())
    {
        return {};
    }
    std::ranges::sort(samples);
    long double sum = 0;
    for (const Nanos sample : samples)
    {
        sum += sample.count();
    }
    return Describe(samples.size(), sum, [&](std::size_t rank) { return samples[rank]; });
}

void
Distribution::Add(Nanos sample)
{
    if (m_count == 0 && m_samples.size() < EXACT_SAMPLES)
    {
        return m_samples.push_back(sample);
    }
    for (const Nanos earlier : std::exchange(m_samples, {}))
    {
        Count(earlier);
    }
    Count(sample);
}

void
Distribution::Count(Nanos sample)
{
    const std::size_t bucket = GetBucket(sample);
    m_buckets.resize(std::max(m_buckets.size(), bucket + 1));
    ++m_buckets[bucket];
    ++m_count;
    m_min = std::min(m_min, sample);
    m_max = std::max(m_max, sample);
    m_sum += sample.count();
}

Statistics
Distribution::Summarize() const
{
    if (m_count == 0)
    {
        return Statistics::Of(m_samples);
    }
    std::vector<uint64_t> upTo(m_buckets.size());
    std::partial_sum(m_buckets.begin(), m_buckets.end(), upTo.begin());
    return Describe(m_count, m_sum, [&](std::size_t rank) {
        const auto bucket = std::upper_bound(upTo.begin(), upTo.end(), rank) - upTo.begin();
        return rank == 0             ? m_min
               : rank + 1 == m_count ? m_max
                                     : std::clamp(GetMiddle(bucket), m_min, m_max);
    });
}

} // namespace ns3::ft
