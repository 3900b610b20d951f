// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-output-queue.h"

#include <gtest/gtest.h>

#include <random>

namespace ns3::ft
{

TEST(OutputQueue, SendsInOrderAndDropsAtItsTail)
{
    OutputQueue queue(2, Nanos(1));
    const auto start = [&](int64_t now) {
        return queue.Admit(Nanos(now), Nanos(10))
            .value_or(OutputQueue::Turn{Nanos(-1)})
            .start.count();
    };
    EXPECT_EQ(start(0), 0);
    EXPECT_EQ(start(0), 11);
    EXPECT_EQ(start(5), 22);
    EXPECT_EQ(start(10), -1);
    EXPECT_EQ(start(11), 33);
    EXPECT_EQ(start(11), -1);
    queue.SetOn(Nanos(12), false);
    queue.SetOn(Nanos(13), true);
    EXPECT_EQ(start(13), 13);
}

TEST(OutputQueue, WaitsUnderLoadAsQueueingTheorySays)
{
    constexpr double BURST = 1e6;
    for (const double load : {0.3, 0.8})
    {
        std::mt19937 random(static_cast<uint32_t>(100 * load));
        std::exponential_distribution<> gaps(load / BURST);
        OutputQueue queue(1000, Nanos(0));
        queue.SetLoad({Nanos(int64_t(BURST)), [&] { return Nanos(int64_t(gaps(random))); }});
        constexpr int PROBES = 20'000;
        Nanos waited{};
        Nanos now{};
        for (int probe = 0; probe < PROBES; ++probe)
        {
            now += std::chrono::milliseconds(20);
            waited += queue.Admit(now, Nanos(0)).value().start - now;
        }
        // The mean wait of M/D/1, by Pollaczek and Khinchine.
        const double expected = BURST * load / (2 * (1 - load));
        EXPECT_NEAR(double(waited.count()) / PROBES, expected, 0.08 * expected);

        const uint64_t bursts = queue.CountBursts(now);
        queue.SetOn(now, false);
        EXPECT_EQ(queue.CountBursts(2 * now), bursts);
    }
}

} // namespace ns3::ft
