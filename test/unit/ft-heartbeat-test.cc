// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-clock.h"
#include "ns3/ft-error.h"
#include "ns3/ft-heartbeat-bounds.h"
#include "ns3/ft-heartbeat-core.h"
#include "ns3/ft-heartbeat-wire.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

/** Host 10 watches 11 and 12, with a timeout of 100 ms. */
class HeartbeatCoreTest : public testing::Test
{
  protected:
    std::string Updates()
    {
        std::string text;
        for (const PeerUpdate& update : core.TakeUpdates())
        {
            const auto [host, status] = update.change.entry;
            text += update.news ? Concat(host,
                                         '.',
                                         status.incarnation,
                                         status.crashed ? " down" : " up",
                                         update.change.history ? " (history);" : ";")
                                : "";
        }
        return text;
    }

    HeartbeatCore core{{HostId(10), 3}, HostId(10), 100ms, 0ms};
};

TEST(HeartbeatCore, KnowsTheEarliestDeadlineInAnyOrderOfHearing)
{
    for (uint32_t seed = 1; seed <= 50; ++seed)
    {
        std::mt19937 random(seed);
        const uint32_t size = 1 + seed % 9;
        // The start lies ahead, as in a warm-up, so early deadlines come before the first ones.
        HeartbeatCore core({HostId(0), size}, HostId(0), 100ms, 300ms);
        std::vector<Nanos> deadlines(size, 400ms);
        std::vector<Incarnation> incarnations(size);
        deadlines[0] = NEVER;
        uint32_t turn = 0;
        for (Nanos now{}; now < 5s; now += 1ms * (random() % 20))
        {
            const uint32_t host = (random() % 4 == 0 ? random() : ++turn) % size;
            if (host != 0)
            {
                incarnations[host] += deadlines[host] == NEVER ? 1 : 0;
                core.Hear({HostId(host), incarnations[host], true}, now);
                deadlines[host] = now + 100ms;
            }
            core.Expire(now);
            std::replace_if(
                deadlines.begin(),
                deadlines.end(),
                [&](Nanos due) { return due <= now; },
                NEVER);
            ASSERT_EQ(core.GetNextDeadline(), *std::min_element(deadlines.begin(), deadlines.end()))
                << seed;
        }
    }
}

TEST_F(HeartbeatCoreTest, SuspectsAHostThatSentNoHeartbeatOrOne)
{
    core.Hear({HostId(12), 0, true}, 30ms);
    core.Expire(100ms - 1ns);
    EXPECT_EQ(Updates(), "");
    core.Expire(100ms);
    EXPECT_EQ(Updates(), "11.0 down;");
    EXPECT_EQ(core.GetNextDeadline(), 130ms);
    core.Expire(130ms);
    EXPECT_EQ(Updates(), "12.0 down;");
    EXPECT_EQ(core.GetNextDeadline(), NEVER);
}

TEST_F(HeartbeatCoreTest, TellsARestartFromHistory)
{
    core.Hear({HostId(11), 4, false}, 1ms);
    core.Hear({HostId(12), 4, true}, 2ms);
    core.Hear({HostId(11), 5, false}, 3ms);
    EXPECT_EQ(Updates(), "11.4 up (history);12.4 up;11.5 up;");
}

TEST_F(HeartbeatCoreTest, OldDeathDoesNotBeatNewLife)
{
    core.Hear({HostId(11), 2, true}, 1ms);
    core.HearOf({HostId(11), {1, true}}, 2ms);
    core.Hear({HostId(11), 1, true}, 3ms);
    core.Hear({HostId(99), 1, true}, 3ms);
    EXPECT_EQ(Updates(), "11.2 up;");
}

TEST_F(HeartbeatCoreTest, TimesOutAnIncarnationKnownOnlyFromHearsay)
{
    core.HearOf({HostId(11), {3, false}}, 50ms);
    core.HearOf({HostId(12), {3, false}}, 50ms);
    core.Expire(100ms);
    EXPECT_EQ(Updates(), "11.0 down;12.0 down;");
    core.Hear({HostId(12), 3, true}, 120ms);
    core.Expire(150ms);
    EXPECT_EQ(Updates(), "12.3 up;11.3 down;");
}

TEST(HeartbeatBounds, TimeoutOutlastsTheLeaseOnAnyTwoClocks)
{
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): tests repeat
    std::uniform_real_distribution<double> share(0, 1);
    for (int sample = 0; sample < 20'000; ++sample)
    {
        const Nanos period = 1ms + Scale(1s, share(random));
        const Synchrony synchrony{period,
                                  Scale(period, share(random) * (sample % 2 == 0 ? 0.5 : 5)),
                                  share(random) / 10,
                                  static_cast<uint32_t>(random() % 4)};
        const Nanos access = Scale(period, share(random) / 4);
        const Nanos propagation = Scale(1ms, share(random));
        const auto bounds = HeartbeatBounds::Derive(synchrony, access, propagation);

        // The worst case: a slow sender whose last heard frame left at once, and a fast observer.
        const Clock sender(-synchrony.maxDrift);
        const Clock observer(synchrony.maxDrift);
        // A lost heartbeat that a stall holds up until the next is due puts that one off.
        const Nanos slip = synchrony.maxStall + access >= period ? bounds.grace : 0s;
        const Nanos due = period + synchrony.maxLostFrames * (period + slip);
        EXPECT_LT(sender.When(due + bounds.grace) + propagation, observer.When(bounds.timeout));
        EXPECT_GT(observer.When(due + bounds.grace),
                  observer.When(due) + synchrony.maxStall + access);
    }
}

TEST(EthernetBudget, RefusesAChannelThatCannotCarryTheHeartbeats)
{
    EXPECT_LT(
        EthernetBudget::Derive({100ms, 10ms, 1e-4, 0}, 1024, 100'000'000, 6560ns, 1024).maxAccess,
        20ms);
    EXPECT_THROW(EthernetBudget::Derive({1ms, 100us, 0, 0}, 64, 100'000'000, 6560ns, 1024),
                 InputError);
    EXPECT_THROW(EthernetBudget::Derive({100ms, 10ms, 0, 0}, 8, 9600, 0ns, 1024), InputError);
}

TEST(HeartbeatHeader, HasTheDocumentedBytes)
{
    const auto packet = HeartbeatHeader::Pack({HostId(0x0102), 3, false, true});
    std::vector<uint8_t> bytes(packet->GetSize());
    packet->CopyData(bytes.data(), bytes.size());
    EXPECT_EQ(bytes, (std::vector<uint8_t>{0, 0, 1, 2, 0, 0, 0, 3, 2}));
    EXPECT_TRUE(HeartbeatHeader::Unpack(*packet).value_or(Heartbeat{}).joining);
    EXPECT_FALSE(HeartbeatHeader::Unpack(Packet(8)));
}

} // namespace

} // namespace ns3::ft
