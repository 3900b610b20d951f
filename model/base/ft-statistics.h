// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_STATISTICS_H
#define FT_STATISTICS_H

#include "ns3/ft-nanos.h"

#include <cstdint>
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
    std::vector<Nanos> percentiles{}; //!< from 0 to 100; empty without samples

    static Statistics Of(std::vector<Nanos> samples);
};

/**
 * Gathers times of 0 or more in bounded memory.
 *
 * Past EXACT_SAMPLES it keeps a histogram, whose percentiles are within 0.05%. The count, the
 * least, the mean and the greatest stay exact.
 */
class Distribution
{
  public:
    static constexpr std::size_t EXACT_SAMPLES = 1 << 17;

    void Add(Nanos sample);
    Statistics Summarize() const;

  private:
    void Count(Nanos sample);

    std::vector<Nanos> m_samples;
    std::vector<uint64_t> m_buckets;
    std::size_t m_count = 0; //!< of the samples in the buckets
    Nanos m_min = NEVER;
    Nanos m_max{};
    long double m_sum = 0;
};

} // namespace ns3::ft

#endif // FT_STATISTICS_H
