// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-host-set.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

namespace ns3::ft
{

namespace
{

TEST(HostSet, AgreesWithAPlainSet)
{
    constexpr uint32_t HOSTS = 30;
    for (uint32_t seed = 0; seed < 500; ++seed)
    {
        std::mt19937 random(seed);
        HostSet ranges;
        std::set<HostId> plain;
        for (int step = 0; step < 8; ++step)
        {
            const HostRange range{HostId(random() % 25), static_cast<uint32_t>(random() % 6)};
            bool included = true;
            for (const HostId host : range)
            {
                included = !plain.insert(host).second && included;
            }
            ASSERT_EQ(ranges.Includes(HostSet(range)), included);
            ranges.Add(range);
            const std::vector<HostId> list(plain.begin(), plain.end());
            ASSERT_EQ(ranges.List(), list);
            const std::size_t first = std::min<std::size_t>(2, list.size());
            const std::size_t end = std::min<std::size_t>(7, list.size());
            ASSERT_EQ(ranges.Slice(2, 5).List(),
                      std::vector(list.begin() + first, list.begin() + end));
            for (HostId host; host < HOSTS; ++host)
            {
                ASSERT_EQ(ranges.Contains(host), plain.contains(host));
                ASSERT_NE(ranges.GetOthers(HOSTS).Contains(host), plain.contains(host));
            }
        }
    }
}

} // namespace

} // namespace ns3::ft
