// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_STATISTICS_H
#define FT_STATISTICS_H

#include "ns3/ft-nanos.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace ns3::ft
{

/** A summary of measured times. Percentiles are by nearest rank. */
struct Statistics
{
    std::size_t count = 0;
    Nanos min{};
    Nanos mean{};
    Nanos p50{};
    Nanos p90{};
    Nanos p99{};
    Nanos max{};

    static Statistics Of(std::vector<Nanos> samples)
    {
        if (samples.empty())
        {
            return {};
        }
        std::sort(samples.begin(), samples.end());
        const std::size_t count = samples.size();
        const auto percentile = [&](std::size_t p) { return samples[(p * count + 99) / 100 - 1]; };
        long double sum = 0;
        for (const Nanos sample : samples)
        {
            sum += sample.count();
        }
        return {count,
                samples.front(),
                Nanos(std::llround(sum / count)),
                percentile(50),
                percentile(90),
                percentile(99),
                samples.back()};
    }
};

} // namespace ns3::ft

#endif // FT_STATISTICS_H
