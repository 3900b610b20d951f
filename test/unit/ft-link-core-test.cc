// SPDX-License-Identifier: GPL-2.0-only

#include "../suites/ft-test-support.h"

#include "ns3/ft-link-wire.h"

#include <gmock/gmock.h>

#include <random>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;
using testing::ElementsAre;

constexpr HostRange PAIR{HostId(10), 2};

/** Two ends of a link, and a network that delays, loses, repeats and reorders their packets. */
struct Pair
{
    struct End : LinkListener
    {
        void OnMessage(HostId /*from*/, std::string_view message) override
        {
            heard.emplace_back(message);
        }

        void OnReturn(HostId /*host*/, Incarnation incarnation) override
        {
            returns.push_back(incarnation);
        }

        std::optional<LinkCore> core;
        std::vector<std::string> heard;
        std::vector<Incarnation> returns;
        uint64_t datagrams = 0;
    };

    Pair()
    {
        Restart(0, 0);
        Restart(1, 0);
    }

    void Restart(uint32_t rank, Incarnation incarnation)
    {
        ends[rank].core.emplace(PAIR, PAIR[rank], incarnation, LinkPolicy());
        ends[rank].heard.clear();
    }

    void Send(uint32_t from, const std::string& message)
    {
        ends[from].core->Send(PAIR[1 - from], std::make_shared<const std::string>(message));
    }

    void Emit(End& end)
    {
        while (auto outgoing = end.core->Poll(now))
        {
            ++end.datagrams;
            const std::string packet = EncodeLinkDatagram(outgoing->datagram);
            EXPECT_LE(packet.size(), 1472U);
            for (uint32_t copies = unruly ? 1 + random() % 2 : 1; copies > 0; --copies)
            {
                if (random() % 100 >= lossPercent)
                {
                    flying.emplace(now + 7ms + (unruly ? random() % 40 : 0) * 1ms,
                                   std::pair(PAIR.RankOf(outgoing->to), packet));
                }
            }
        }
    }

    /** Wakes the cores only when they ask for it, or a packet arrives. */
    void Run(Nanos length)
    {
        for (const Nanos stop = now + length; now < stop;)
        {
            for (; !flying.empty() && flying.begin()->first <= now; flying.erase(flying.begin()))
            {
                const auto& [rank, packet] = flying.begin()->second;
                ends[rank].core->Receive(DecodeLinkDatagram(packet).value(), now, ends[rank]);
            }
            Nanos next = stop;
            for (End& end : ends)
            {
                Emit(end);
                next = std::min({next, end.core->GetFlushTime(), end.core->GetRetryTime()});
            }
            now = flying.empty() ? next : std::min(next, flying.begin()->first);
        }
    }

    std::array<End, 2> ends;
    std::multimap<Nanos, std::pair<uint32_t, std::string>> flying;
    std::mt19937 random{1}; // NOLINT(bugprone-random-generator-seed): tests repeat
    uint32_t lossPercent = 0;
    bool unruly = false;
    Nanos now = 1s;
};

TEST(LinkCore, DeliversOnceAndInOrderThroughLossRepeatsAndReordering)
{
    for (uint32_t seed = 0; seed < std::min(CountScenarios(30), 5000U); ++seed)
    {
        Pair pair;
        pair.random.seed(seed);
        pair.lossPercent = seed % 8 * 10;
        pair.unruly = true;
        std::array<std::vector<std::string>, 2> sent;
        for (int i = 0; i < 100; ++i)
        {
            const uint32_t from = pair.random() % 2;
            const std::array<std::size_t, 8>
                sizes{0, 1, 9, 200, 1392, 1393, 2784, i == 50 ? 200'000U : 30U};
            sent[from].emplace_back(sizes[pair.random() % sizes.size()], static_cast<char>(i));
            pair.Send(from, sent[from].back());
            pair.Run(pair.random() % 10 * 1ms);
        }
        pair.Run(1h);
        for (const uint32_t from : {0, 1})
        {
            ASSERT_TRUE(pair.ends[1 - from].heard == sent[from]) << "seed " << seed;
            ASSERT_EQ(pair.ends[from].core->CountQueued(), 0U);
            ASSERT_EQ(pair.ends[from].core->GetRetryTime(), NEVER);
        }
    }
}

TEST(LinkCore, SharesDatagramsAndMeasuresTheRoundTripWithoutTheAckDelay)
{
    Pair pair;
    pair.Send(0, "a");
    pair.Send(0, "b");
    pair.Run(10s);
    EXPECT_THAT(pair.ends[1].heard, ElementsAre("a", "b"));
    EXPECT_EQ(pair.ends[0].datagrams + pair.ends[1].datagrams, 2U);
    EXPECT_EQ(pair.ends[0].core->GetRoundTrip(PAIR[1]), 14ms);
}

TEST(LinkCore, StopsResendingToAHostKnownToHaveCrashed)
{
    Pair pair;
    pair.lossPercent = 100;
    pair.Send(0, "a");
    pair.Run(1s);
    const uint64_t before = pair.ends[0].datagrams;
    EXPECT_GT(before, 3U);
    pair.ends[0].core->Learn(PAIR[1], {0, true});
    pair.Send(0, "b");
    pair.Run(1min);
    EXPECT_EQ(pair.ends[0].datagrams, before);
    EXPECT_EQ(pair.ends[0].core->CountQueued(), 0U);

    pair.lossPercent = 0;
    pair.Restart(1, 1);
    pair.Run(1s);
    pair.Send(0, "c");
    pair.Run(1s);
    EXPECT_THAT(pair.ends[0].returns, ElementsAre(1));
    EXPECT_THAT(pair.ends[1].heard, ElementsAre("c"));
    EXPECT_TRUE(pair.ends[0].core->IsSuspected(PAIR[1], 0));
    EXPECT_FALSE(pair.ends[0].core->IsSuspected(PAIR[1], 1));
}

TEST(LinkCore, GivesANewIncarnationNoHalfOfAMessage)
{
    Pair pair;
    pair.Send(0, std::string(100'000, 'x'));
    pair.Send(0, "whole");
    pair.Run(20ms);
    pair.Restart(1, 1);
    pair.Run(10s);
    EXPECT_THAT(pair.ends[1].heard, ElementsAre("whole"));
}

TEST(LinkCore, BoundsTheBacklogOfADoubtedHostAndKeepsTheNewest)
{
    Pair pair;
    pair.lossPercent = 100;
    pair.ends[0].core->SetDoubted(PAIR[1], true);
    for (int i = 1; i <= 10'000; ++i)
    {
        pair.Send(0, std::to_string(i));
    }
    EXPECT_LE(pair.ends[0].core->CountQueued(), LinkPolicy().backlog);
    pair.Run(1s);
    pair.lossPercent = 0;
    pair.Run(10s);
    ASSERT_GE(pair.ends[1].heard.size(), LinkPolicy().backlog / 2);
    EXPECT_EQ(pair.ends[1].heard.back(), "10000");
}

TEST(LinkCore, RefusesStrangersAndCutDatagrams)
{
    Pair pair;
    EXPECT_THROW(pair.ends[0].core->Send(HostId(3), std::make_shared<const std::string>()),
                 InputError);
    pair.Send(0, "message");
    LinkDatagram datagram = pair.ends[0].core->Poll(1s).value().datagram;
    const std::string bytes = EncodeLinkDatagram(datagram);
    EXPECT_FALSE(DecodeLinkDatagram(bytes.substr(0, bytes.size() - 1)));
    datagram.sender = HostId(3);
    pair.ends[1].core->Receive(datagram, 1s, pair.ends[1]);
    datagram.sender = PAIR[0];
    datagram.pieces.pop_back();
    pair.ends[1].core->Receive(datagram, 1s, pair.ends[1]);
    EXPECT_TRUE(pair.ends[1].heard.empty());
}

} // namespace

} // namespace ns3::ft
