// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-error.h"
#include "ns3/ft-swim-core.h"
#include "ns3/ft-swim-wire.h"

#include <gtest/gtest.h>

namespace ns3::ft
{

using namespace std::chrono_literals;

namespace
{

/** Host 0 of ten. Its random numbers are all 0, so it probes host 1 at once. */
class RivalSwim : public testing::Test
{
  protected:
    void Hear(const Rumour& rumour, Nanos now = 0s, SwimMessage::Kind kind = SwimMessage::GOSSIP)
    {
        core.OnMessage({kind, HostId(9), 0, {}, {rumour}}, now);
    }

    void RunUntil(Nanos end)
    {
        while (core.GetWakeTime() <= end)
        {
            core.OnWake(std::max(core.GetWakeTime(), 0ns));
        }
    }

    std::vector<std::pair<HostId, SwimMessage>> Sent(SwimMessage::Kind kind) const
    {
        auto chosen = sent;
        chosen.erase(std::remove_if(chosen.begin(),
                                    chosen.end(),
                                    [&](const auto& one) { return one.second.kind != kind; }),
                     chosen.end());
        return chosen;
    }

    Liveness Of(uint32_t host) const
    {
        return core.GetMembership().Get(HostId(host)).liveness;
    }

    std::vector<std::pair<HostId, SwimMessage>> sent;
    std::string opinions;
    SwimCore core{
        {},
        10,
        HostId(0),
        0,
        0s,
        {[this](HostId to, SwimMessage message) { sent.emplace_back(to, std::move(message)); },
         [this](const Entry& opinion) {
             opinions += Concat(opinion.status.crashed ? '-' : '+', opinion.host);
         },
         [] { return 0.0; }}};
};

} // namespace

TEST(RivalSwimPolicy, GivesMemberlistsReferenceValues)
{
    SwimPolicy policy;
    policy.suspicionMultiplier = 3;
    for (const auto& [hosts, time] : {std::pair(5, 1000ms),
                                      {10, 1000ms},
                                      {50, 1698ms},
                                      {100, 2000ms},
                                      {500, 2698ms},
                                      {1000, 3000ms}})
    {
        EXPECT_EQ(policy.GetShortestSuspicion(hosts), 3 * time);
    }
    for (const auto& [hosts, limit] : {std::pair(1, 4U), {9, 4U}, {10, 8U}, {99, 8U}, {100, 12U}})
    {
        EXPECT_EQ(policy.GetRetransmitLimit(hosts), limit);
    }
    for (const auto& [confirmations, time] :
         {std::pair(0, 2000), {1, 1250}, {2, 810}, {3, 500}, {9, 500}})
    {
        EXPECT_NEAR(1.0 * GetSuspicionTime(confirmations, 3, 500ms, 2s) / 1ms, time, 1.5);
    }
    EXPECT_EQ(policy.GetSyncInterval(32), 30s);
    EXPECT_EQ(policy.GetSyncInterval(65), 90s);
}

TEST_F(RivalSwim, AsksOthersAndBelievesTheirAnswer)
{
    RunUntil(500ms);
    const auto requests = Sent(SwimMessage::PING_REQUEST);
    ASSERT_EQ(requests.size(), 3U);
    core.OnMessage({SwimMessage::ACK, requests[0].first, requests[0].second.sequence}, 600ms);
    RunUntil(1s);
    EXPECT_EQ(Of(1), Liveness::ALIVE);
}

TEST_F(RivalSwim, BlamesItselfForEachSilentHelper)
{
    RunUntil(500ms);
    core.OnMessage({SwimMessage::NACK, HostId(2), Sent(SwimMessage::PING)[0].second.sequence},
                   900ms);
    RunUntil(1s);
    EXPECT_EQ(core.GetHealth(), 2U);
    RunUntil(3999ms);
    EXPECT_EQ(Of(1), Liveness::SUSPECT);
    EXPECT_EQ(Of(2), Liveness::ALIVE) << "the next probe has three periods";
    RunUntil(100s);
    EXPECT_EQ(core.GetHealth(), 7U);
}

TEST_F(RivalSwim, ProbesForAnotherHost)
{
    core.OnMessage({SwimMessage::PING_REQUEST, HostId(5), 77, HostId(6)}, 0s);
    const auto [target, ping] = sent.at(0);
    EXPECT_EQ(target, 6U);
    RunUntil(499ms);
    core.OnMessage({SwimMessage::ACK, target, ping.sequence}, 499ms);
    EXPECT_EQ(Sent(SwimMessage::ACK).at(0).first, 5U);
    RunUntil(1s);
    EXPECT_TRUE(Sent(SwimMessage::NACK).empty());
}

TEST_F(RivalSwim, NacksAtTheFullProbeTimeoutAndPassesOnNoLaterAck)
{
    core.OnMessage({SwimMessage::PING_REQUEST, HostId(5), 77, HostId(6)}, 0s);
    const auto [target, ping] = sent.at(0);
    RunUntil(500ms);
    EXPECT_EQ(Sent(SwimMessage::NACK).at(0).second.sequence, 77U);
    core.OnMessage({SwimMessage::ACK, target, ping.sequence}, 501ms);
    EXPECT_TRUE(Sent(SwimMessage::ACK).empty());
}

TEST_F(RivalSwim, ShortensASuspicionOnlyForIndependentAccusers)
{
    Hear({HostId(5), {}, Liveness::SUSPECT, HostId(6)});
    Hear({HostId(5), {}, Liveness::SUSPECT, HostId(6)});
    EXPECT_EQ(core.GetMembership().GetNextExpiry(), 24s);
    Hear({HostId(5), {}, Liveness::SUSPECT, HostId(7)});
    Hear({HostId(5), {}, Liveness::SUSPECT, HostId(8)});
    RunUntil(3999ms);
    EXPECT_EQ(opinions, "");
    RunUntil(4s);
    EXPECT_EQ(opinions, "-5");
    Hear({HostId(5), {0, 0}}, 4s);
    EXPECT_EQ(opinions, "-5");
    Hear({HostId(5), {0, 1}}, 4s);
    EXPECT_EQ(opinions, "-5+5");
}

TEST_F(RivalSwim, RefutesAndThenFallsSilent)
{
    Hear({HostId(0), {0, 4}, Liveness::DEAD});
    EXPECT_EQ(core.GetHealth(), 1U);
    RunUntil(999ms);
    std::size_t refutations = 0;
    for (const auto& [to, message] : sent)
    {
        const bool refutes = !message.rumours.empty() && message.rumours[0].stamp.second == 5;
        refutations += refutes && message.kind < SwimMessage::SYNC ? 1 : 0;
    }
    EXPECT_EQ(refutations, SwimPolicy().GetRetransmitLimit(10));
}

TEST_F(RivalSwim, GossipsItsOwnFindingOnlyAtTheNextRound)
{
    RunUntil(1199ms);
    EXPECT_EQ(Of(1), Liveness::SUSPECT);
    EXPECT_TRUE(Sent(SwimMessage::GOSSIP).empty());
    RunUntil(1200ms);
    EXPECT_EQ(Sent(SwimMessage::GOSSIP).size(), 3U);
}

TEST_F(RivalSwim, LetsNoOldDeathOutrankARestart)
{
    Hear({HostId(5), {1, 0}});
    Hear({HostId(5), {0, 900}, Liveness::DEAD});
    EXPECT_EQ(opinions, "-5+5");
}

TEST_F(RivalSwim, TakesADeathInAFullSyncAsASuspicion)
{
    Hear({HostId(5), {}, Liveness::DEAD}, 0s, SwimMessage::SYNC_REQUEST);
    EXPECT_EQ(Of(5), Liveness::SUSPECT);
    EXPECT_EQ(Sent(SwimMessage::SYNC).at(0).second.rumours.size(), 1U);
}

TEST(RivalSwimWire, CarriesRumoursAndRefusesACutMessage)
{
    const auto packet = SwimHeader::Pack(
        {SwimMessage::ACK, HostId(3), 8, {}, {{HostId(4), {5, 6}, Liveness::SUSPECT, HostId(7)}}});
    const Rumour rumour = SwimHeader::Unpack(*packet).value_or(SwimMessage()).rumours.at(0);
    EXPECT_EQ(rumour.stamp, RumourStamp(5, 6));
    EXPECT_EQ(rumour.accuser, 7U);
    packet->RemoveAtEnd(1);
    EXPECT_FALSE(SwimHeader::Unpack(*packet));
}

} // namespace ns3::ft
