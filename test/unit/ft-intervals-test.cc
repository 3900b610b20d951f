// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-intervals.h"

#include <gtest/gtest.h>

#include <random>

namespace ns3::ft
{

namespace
{

TEST(Intervals, AMeanFollowsStudentsTAndStaysWithinWhatIsPossible)
{
    EXPECT_NEAR(EstimateMean({9, 10, 11}).GetMargin().value(), 4.303 / std::sqrt(3), 1e-3);
    const Interval share = EstimateMean({0.1, 0.9}, 1);
    EXPECT_EQ(std::pair(share.low.value(), share.high.value()), std::pair(0.0, 1.0));
    EXPECT_FALSE(EstimateMean({1, 30}).GetMargin());
    EXPECT_FALSE(EstimateMean({1, 1, 1}).high);
    EXPECT_FALSE(EstimateMean({}).estimate);
}

TEST(Intervals, NoEventGivesABoundOnOneSide)
{
    const Interval rate = EstimateRate({{0, 400}, {0, 600}});
    EXPECT_NEAR(rate.high.value(), 2.996e-3, 1e-6);
    const Interval recurrence = rate.Invert();
    EXPECT_NEAR(recurrence.low.value(), 333.8, 0.1);
    EXPECT_FALSE(recurrence.estimate || recurrence.high);
}

TEST(Intervals, RunsThatAgreeLeavePoissonsBounds)
{
    // Garwood's bounds for a count of 10.
    const Interval rate = EstimateRate({{5, 0.5}, {5, 0.5}});
    EXPECT_NEAR(rate.low.value(), 4.795, 1e-3);
    EXPECT_NEAR(rate.high.value(), 18.39, 1e-2);
}

TEST(Intervals, ARateIsCoveredEvenIfEventsComeInClusters)
{
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): tests repeat
    for (const uint64_t cluster : {1, 20})
    {
        int covered = 0;
        for (int study = 0; study < 1000; ++study)
        {
            std::vector<EventCount> runs(5);
            for (EventCount& run : runs)
            {
                run = {cluster * std::poisson_distribution<uint64_t>(3)(random), 1};
            }
            const Interval rate = EstimateRate(runs);
            covered += rate.low <= 3.0 * cluster && rate.high >= 3.0 * cluster ? 1 : 0;
        }
        EXPECT_GE(covered, 930) << "clusters of " << cluster;
    }
}

} // namespace

} // namespace ns3::ft
