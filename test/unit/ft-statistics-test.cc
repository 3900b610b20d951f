// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-statistics.h"

#include <gtest/gtest.h>

#include <random>

namespace ns3::ft
{

TEST(Statistics, PercentilesAreByNearestRank)
{
    Distribution distribution;
    EXPECT_TRUE(distribution.Summarize().percentiles.empty());
    for (const int sample : {40, 10, 30, 20})
    {
        distribution.Add(Nanos(sample));
    }
    const Statistics found = distribution.Summarize();
    ASSERT_EQ(found.percentiles.size(), 101U);
    EXPECT_EQ(found.percentiles[0], Nanos(10));
    EXPECT_EQ(found.percentiles[25], Nanos(10));
    EXPECT_EQ(found.percentiles[26], Nanos(20));
    EXPECT_EQ(found.p50, Nanos(20));
    EXPECT_EQ(found.mean, Nanos(25));
    EXPECT_EQ(found.max, Nanos(40));
}

TEST(Statistics, TheHistogramAgreesWithTheSamples)
{
    std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): tests repeat
    Distribution distribution;
    std::vector<Nanos> samples;
    while (samples.size() < Distribution::EXACT_SAMPLES + 1000)
    {
        const uint64_t bits = random();
        samples.emplace_back(bits >> (6 + random() % 58));
        distribution.Add(samples.back());
    }
    const Statistics found = distribution.Summarize();
    const Statistics exact = Statistics::Of(samples);
    EXPECT_EQ(found.count, exact.count);
    EXPECT_EQ(found.min, exact.min);
    EXPECT_EQ(found.max, exact.max);
    EXPECT_LE(std::chrono::abs(found.mean - exact.mean), exact.mean / 1'000'000'000'000);
    for (std::size_t p = 0; p <= 100; ++p)
    {
        EXPECT_LE(std::chrono::abs(found.percentiles[p] - exact.percentiles[p]),
                  exact.percentiles[p] / 2000)
            << p;
    }
}

} // namespace ns3::ft
