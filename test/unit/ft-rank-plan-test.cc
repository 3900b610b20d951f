// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-rank-plan.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace ns3::ft
{

using namespace std::chrono_literals;
using testing::ElementsAre;

TEST(RankPlan, CutsTheLongLinkBetweenTwoCities)
{
    EXPECT_THAT(PlanRanks({1, 1, 1, 1}, {{0, 1, 50us}, {1, 2, 9ms}, {2, 3, 1ms}}, 2),
                ElementsAre(0, 0, 1, 1));
}

TEST(RankPlan, CutsAShortLinkRatherThanLeaveARankIdle)
{
    EXPECT_THAT(PlanRanks({1, 1, 1, 1}, {{0, 1, 50us}, {1, 2, 60us}, {2, 3, 9ms}}, 2),
                ElementsAre(0, 0, 1, 1));
    EXPECT_THAT(PlanRanks({1, 3, 1, 1}, {{0, 1, 5ms}, {1, 2, 5ms}, {2, 3, 5ms}}, 2),
                ElementsAre(1, 0, 1, 1));
}

TEST(RankPlan, BearsOneRankAndMoreRanksThanDomains)
{
    EXPECT_THAT(PlanRanks({4, 4}, {{0, 1, 5ms}}, 1), ElementsAre(0, 0));
    EXPECT_THAT(PlanRanks({4, 4}, {{0, 1, 5ms}}, 64), ElementsAre(0, 1));
}

} // namespace ns3::ft
