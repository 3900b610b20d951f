// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-federation-core.h"
#include "ns3/ft-federation-wire.h"

#include <gtest/gtest.h>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;
using Hosts = std::vector<uint32_t>;

/** Two domains: hosts 0 to 7, and hosts 8 to 207. */
class FederationCoreTest : public testing::Test
{
  protected:
    FederationCoreTest()
    {
        roster.AddDomain(std::vector<Ipv4Address>(8));
        roster.AddDomain(std::vector<Ipv4Address>(200));
    }

    FederationCore Start(uint32_t host, Incarnation incarnation = 0) const
    {
        return {roster, policy, HostId(host), incarnation, 0s};
    }

    static PeerUpdate Down(uint32_t host)
    {
        return {{{HostId(host), {0, true}}}, true};
    }

    static Hosts Addressees(const FederationCore::Output& output)
    {
        Hosts hosts;
        for (const Envelope& envelope : output.datagrams)
        {
            hosts.push_back(envelope.to);
        }
        return hosts;
    }

    Roster roster;
    FederationPolicy policy;
};

TEST_F(FederationCoreTest, IsSilentAtRest)
{
    FederationCore core = Start(0);
    const auto output = core.Poll(1h);
    EXPECT_TRUE(core.IsActive());
    EXPECT_TRUE(output.datagrams.empty() && !output.frame);
    EXPECT_EQ(output.wake, NEVER);
}

TEST_F(FederationCoreTest, WidensItsRetriesAndNeverSuspectsOnSilence)
{
    FederationCore core = Start(8);
    core.OnPeerUpdate(Down(9), 0s);
    FederationCore::Output output = core.Poll(0s);
    EXPECT_EQ(Addressees(output), Hosts{0});
    EXPECT_EQ(Addressees(output = core.Poll(output.wake)), (Hosts{0, 1, 2}));
    for (int retry = 0; retry < 100; ++retry)
    {
        output = core.Poll(output.wake);
        EXPECT_TRUE(output.changes.empty());
    }
    EXPECT_EQ(Addressees(output).size(), 8U);

    const uint64_t stale = output.datagrams[0].message.serial;
    core.OnPeerUpdate(Down(10), 1h);
    const uint64_t serial = core.Poll(1h).datagrams.at(0).message.serial;
    core.OnDatagram({HostId(0), 0, 1, stale}, 1h);
    EXPECT_NE(core.Poll(1h).wake, NEVER) << "a stale acknowledgement settles nothing";
    core.OnDatagram({HostId(0), 0, 2, serial}, 1h);
    EXPECT_EQ(core.Poll(1h).wake, NEVER);
}

TEST_F(FederationCoreTest, AcknowledgesOnlyOnceTheNewsIsOut)
{
    FederationCore core = Start(0);
    const WanMessage report{HostId(8), 0, 7, 0, {{HostId(9), {0, true}}}};
    core.OnDatagram(report, 0s);
    core.OnDatagram(report, 0s);
    const auto before = core.Poll(0s);
    EXPECT_TRUE(before.frame && before.frame->entries.size() == 1);
    EXPECT_TRUE(before.datagrams.empty() && before.changes.empty());

    core.OnFrameAired(1ms);
    const auto after = core.Poll(1ms);
    EXPECT_EQ(after.changes.size(), 1U);
    EXPECT_EQ(after.datagrams.at(0).message.acknowledged, 7U);
}

TEST_F(FederationCoreTest, StandsDownAtTheFirstFrameOfALowerHost)
{
    FederationCore core = Start(1);
    core.OnPeerUpdate({{{HostId(0), {1, false}}}, true, true}, 0s);
    EXPECT_TRUE(core.IsActive());
    core.OnFrame({HostId(0), false, false, 0, {{HostId(9), {0, true}}}}, 1ms);
    EXPECT_FALSE(core.IsActive());
}

TEST_F(FederationCoreTest, AsksAfterAnIncarnationUntilTheViewHasIt)
{
    FederationCore asker = Start(9);
    asker.Watch(HostId(3), 1, 0s);
    FederationCore::Output output = asker.Poll(0s);
    EXPECT_TRUE(output.datagrams.empty());
    EXPECT_EQ(Addressees(output = asker.Poll(output.wake)), Hosts{0});
    EXPECT_EQ(Addressees(output = asker.Poll(output.wake)), (Hosts{0, 1, 2}));

    FederationCore leader = Start(0);
    leader.OnDatagram(output.datagrams[0].message, 1s);
    ASSERT_TRUE(leader.Poll(1s).frame);
    leader.OnFrameAired(1s);
    const auto heard = leader.Poll(1s);
    EXPECT_EQ(heard.hearsay.at(0).host, 3U);
    EXPECT_TRUE(heard.changes.empty()) << "hearsay makes nobody trusted";

    asker.OnFrame({HostId(8), false, false, 0, {{HostId(3), {1, true}}}}, 2s);
    EXPECT_EQ(asker.Poll(2s).wake, NEVER);
}

TEST_F(FederationCoreTest, FailsOverAndRefills)
{
    FederationCore refilled = Start(3);
    policy.refill = false;
    FederationCore fixed = Start(3);
    for (const uint32_t host : {0, 1, 2})
    {
        EXPECT_FALSE(refilled.IsActive());
        refilled.OnPeerUpdate(Down(host), 0s);
        fixed.OnPeerUpdate(Down(host), 0s);
    }
    EXPECT_FALSE(fixed.IsActive());
    EXPECT_EQ(refilled.Poll(0s).datagrams.at(0).message.entries.size(), 3U);
}

TEST_F(FederationCoreTest, JoinsOnlyOnAWholeSnapshot)
{
    FederationCore leader = Start(8);
    for (uint32_t host = 10; host < 208; ++host)
    {
        leader.OnPeerUpdate(Down(host), 0s);
    }
    leader.OnPeerUpdate({{{HostId(9), {1, false}}}, true, true}, 0s);
    const NewsFrame first = leader.Poll(0s).frame.value_or(NewsFrame{});
    leader.OnFrameAired(0s);
    const NewsFrame second = leader.Poll(0s).frame.value_or(NewsFrame{});

    FederationCore joiner = Start(9, 1);
    joiner.OnFrame(second, 0s);
    joiner.OnFrame(first, 0s);
    EXPECT_TRUE(joiner.IsJoining());
    joiner.OnFrame(second, 0s);
    EXPECT_FALSE(joiner.IsJoining());
}

TEST_F(FederationCoreTest, TellsASuccessorWhatItsDeadPredecessorSaidLate)
{
    FederationCore core = Start(0);
    const auto settle = [&](const WanMessage& message) {
        core.OnDatagram(message, 0s);
        auto output = core.Poll(0s);
        if (output.frame)
        {
            core.OnFrameAired(0s);
        }
        return output;
    };
    // Host 9 has lost its memory, and knows of incarnation 0 alone.
    const auto reply = settle({HostId(9), 1, 1, 0, {{HostId(8), {0, true}}}});
    settle({HostId(9), 1, 2, reply.datagrams.at(0).message.serial});
    const auto late = settle({HostId(8), 3, 1, 0, {{HostId(8), {3, false}}}});

    const WanMessage& echo = late.datagrams.at(0).message;
    EXPECT_EQ(echo.acknowledged, 0U);
    EXPECT_EQ(echo.entries.at(0).status, (Status{3, false}));
}

TEST_F(FederationCoreTest, EchoesWhatItsOwnPredecessorAiredLate)
{
    FederationCore core = Start(1);
    core.OnPeerUpdate(Down(0), 0s);
    core.OnFrame({HostId(0), false, false, 0, {{HostId(9), {3, false}}}}, 0s);
    EXPECT_EQ(core.Poll(0s).datagrams.at(0).message.entries.at(1).status, (Status{3, false}));
}

TEST_F(FederationCoreTest, SplitsALongReport)
{
    FederationCore core = Start(8);
    for (uint32_t host = 9; host < 208; ++host)
    {
        core.OnPeerUpdate(Down(host), 0s);
    }
    const WanMessage first = core.Poll(0s).datagrams.at(0).message;
    core.OnDatagram({HostId(0), 0, 1, first.serial}, 1ms);
    EXPECT_EQ(first.entries.size(), WanMessage::MAX_ENTRIES);
    EXPECT_EQ(core.Poll(1ms).datagrams.at(0).message.entries.size(), 199 - WanMessage::MAX_ENTRIES);
}

TEST_F(FederationCoreTest, ALeaderWithoutTheViewLearnsHowFarTheVerdictsHaveCounted)
{
    policy.partitionable = true;
    const HostId key = GetReachabilityKey(roster, DomainId(1));
    // Host 1 has heard from an earlier leader that domain 1 was unreachable, and came back.
    FederationCore follower = Start(1, 1);
    follower.OnFrame({HostId(0), false, false, 0, {{key, {1, false}}}}, 0s);
    FederationCore leader = Start(0, 1);
    for (uint32_t host = 1; host < 8; ++host)
    {
        leader.OnPeerUpdate({{{HostId(host), {1, false}}}, true, true}, 0s);
    }
    leader.OnAdmitted(0s);
    ASSERT_TRUE(leader.IsActive());

    // Domain 1 now stays silent.
    bool suspected = false;
    for (Nanos now = 0s; now < 10s; now += 10ms)
    {
        for (const auto& [sender, listener] : {std::pair(&leader, &follower), {&follower, &leader}})
        {
            const auto output = sender->Poll(now);
            if (output.frame)
            {
                listener->OnFrame(*output.frame, now);
                sender->OnFrameAired(now);
            }
            for (const Change& change :
                 sender == &follower ? output.changes : std::vector<Change>())
            {
                suspected = change.entry.host == 8 ? change.entry.status.crashed : suspected;
            }
        }
    }
    EXPECT_TRUE(suspected);
}

TEST(FederationTree, BoundsTheFanOut)
{
    const FederationTree tree(1000, 4);
    EXPECT_EQ(tree.GetSiblings(0, 2).size(), 9U);
    EXPECT_EQ(tree.GetUsualTier(300), 2U);
    EXPECT_EQ(tree.GetUsualTier(310), 1U);
    EXPECT_EQ(tree.GetPath(123, 450), (Hosts{123, 120, 100, 400, 450}));
    EXPECT_EQ(FederationTree(1, 2).GetSiblings(0, 0).size(), 0U);
    EXPECT_EQ(FederationTree(3, 16).GetTopTier(), 1U);
}

TEST(FederationWire, SurvivesTheTripAndRefusesAnyCut)
{
    const auto packet =
        WanHeader::Pack({HostId(5), 2, 1ULL << 40, 9, {{HostId(6), {3, true}}}, {{4, 2}}});
    const WanMessage read = WanHeader::Unpack(*packet).value_or(WanMessage{});
    EXPECT_EQ(read.serial, 1ULL << 40);
    EXPECT_EQ(read.unreachable.at(0), (Group{4, 2}));
    EXPECT_EQ(read.entries.at(0).status, (Status{3, true}));
    for (uint32_t size = 0; size < packet->GetSize(); ++size)
    {
        EXPECT_FALSE(WanHeader::Unpack(*packet->CreateFragment(0, size)));
    }
}

} // namespace

} // namespace ns3::ft
