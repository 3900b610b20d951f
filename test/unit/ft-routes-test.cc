// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-routes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

namespace ns3::ft
{

namespace
{

struct TestLink
{
    uint32_t a;
    uint32_t b;
    int64_t delay;
    bool usable;
};

constexpr int64_t APART = 1'000'000;

std::vector<std::vector<int64_t>>
FindAllDistances(uint32_t size, const std::vector<TestLink>& links)
{
    std::vector distance(size, std::vector<int64_t>(size, APART));
    for (const auto& [a, b, delay, usable] : links)
    {
        distance[a][b] = distance[b][a] = std::min(distance[a][b], usable ? delay : APART);
    }
    for (uint32_t via = 0; via < size; ++via)
    {
        distance[via][via] = 0;
        for (auto& row : distance)
        {
            for (uint32_t to = 0; to < size; ++to)
            {
                row[to] = std::min(row[to], row[via] + distance[via][to]);
            }
        }
    }
    return distance;
}

Routes
MakeRoutes(uint32_t size, const std::vector<TestLink>& links)
{
    Routes routes;
    for (uint32_t vertex = 0; vertex < size; ++vertex)
    {
        routes.AddVertex();
    }
    for (uint32_t index = 0; index < links.size(); ++index)
    {
        routes.AddLink(links[index].a, links[index].b, Nanos(links[index].delay));
        routes.SetUsable(index, links[index].usable);
    }
    return routes;
}

} // namespace

TEST(Routes, AreShortestWhateverWasAskedBefore)
{
    for (uint32_t seed = 1; seed <= 30; ++seed)
    {
        std::mt19937 random(seed);
        const auto below = [&](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
        const uint32_t size = 2 + below(60);
        std::vector<TestLink> links(below(3 * size));
        for (TestLink& link : links)
        {
            // Few delays, 0 among them, make many ties.
            link = {below(size), below(size), below(3), below(10) != 0};
        }
        const auto distance = FindAllDistances(size, links);
        Routes routes = MakeRoutes(size, links);
        for (uint32_t question = 0; question < 10 * size; ++question)
        {
            const uint32_t from = below(size);
            const uint32_t to = below(size);
            SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << from << " to " << to);
            const uint32_t first = routes.GetFirstLink(from, to);
            ASSERT_EQ(first, MakeRoutes(size, links).GetFirstLink(from, to));
            ASSERT_EQ(first == Routes::NO_LINK, from == to || distance[from][to] == APART);
            int64_t delay = 0;
            for (uint32_t here = from, hops = 0; first != Routes::NO_LINK && here != to; ++hops)
            {
                const TestLink& link = links.at(routes.GetFirstLink(here, to));
                ASSERT_TRUE(link.usable && hops < size && (here == link.a || here == link.b));
                here = link.a + link.b - here;
                delay += link.delay;
            }
            ASSERT_EQ(delay, distance[from][to] % APART);
        }
    }
}

TEST(Routes, UseExactlyTheEqualLinksWhateverWasAskedBefore)
{
    for (uint32_t seed = 1; seed <= 20; ++seed)
    {
        std::mt19937 random(seed);
        const auto below = [&](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
        const uint32_t size = 20 + below(60);
        std::vector<TestLink> links(3 * size);
        for (TestLink& link : links)
        {
            link = {below(size), below(size), below(2), below(10) != 0};
        }
        Routes routes = MakeRoutes(size, links);
        // The least delay comes first, and then the fewest links.
        for (TestLink& link : links)
        {
            link.delay = 1000 * link.delay + 1;
        }
        const auto distance = FindAllDistances(size, links);
        for (uint32_t question = 0; question < 3 * size; ++question)
        {
            const uint32_t from = below(size);
            const uint32_t to = below(size);
            std::set<uint32_t> equal;
            for (uint32_t index = 0; index < links.size(); ++index)
            {
                const auto& [a, b, delay, usable] = links[index];
                if (usable && (a == from || b == from) &&
                    delay + distance[a + b - from][to] == distance[from][to])
                {
                    equal.insert(index);
                }
            }
            std::set<uint32_t> taken;
            for (uint64_t flow = 0; flow < 150; ++flow)
            {
                taken.insert(routes.GetFirstLink(from, to, flow));
            }
            taken.erase(Routes::NO_LINK);
            ASSERT_EQ(taken, equal) << "seed " << seed << ", " << from << " to " << to;
        }
    }
}

TEST(Routes, KnowTheWorstOfTheEqualPaths)
{
    Routes routes = MakeRoutes(
        5,
        {{0, 1, 1, true}, {1, 3, 1, true}, {0, 2, 1, true}, {2, 3, 1, true}, {0, 3, 3, true}});
    const auto cost = [](uint32_t link, uint32_t /*from*/) {
        return std::array{9, 1, 4, 7, 99}[link];
    };
    EXPECT_EQ(routes.FindWorst(0, 3, cost), 11);
    EXPECT_EQ(routes.FindWorst(0, 0, cost), 0);
    EXPECT_EQ(routes.FindWorst(0, 4, cost), std::nullopt);
    routes.SetDelay(2, Nanos(2));
    EXPECT_EQ(routes.FindWorst(0, 3, cost), 10);
}

TEST(Routes, FollowAFaultAndARepair)
{
    Routes routes = MakeRoutes(4, {{0, 1, 1, true}, {1, 2, 1, true}, {0, 2, 5, true}});
    EXPECT_EQ(routes.GetFirstLink(0, 2), 0U);
    routes.SetUsable(1, false);
    EXPECT_EQ(routes.GetFirstLink(0, 2), 2U);
    routes.SetUsable(2, false);
    EXPECT_EQ(routes.GetFirstLink(0, 2), Routes::NO_LINK);
    EXPECT_TRUE(routes.AreLinked(0, 2));
    EXPECT_FALSE(routes.AreLinked(0, 3));
    routes.SetUsable(1, true);
    EXPECT_EQ(routes.GetFirstLink(0, 2), 0U);
}

} // namespace ns3::ft
