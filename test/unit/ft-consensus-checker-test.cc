// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-consensus-checker.h"
#include "ns3/ft-decree.h"

#include <gmock/gmock.h>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;
using testing::HasSubstr;

/** Hosts 4 to 8, which have proposed "4" to "8" for instance 0 from 1 s on. */
class ConsensusCheckerTest : public testing::Test
{
  protected:
    ConsensusCheckerTest()
    {
        for (const HostId host : m_hosts)
        {
            m_checker.OnPropose(host, 0, std::to_string(host), 1s + (host - 4) * 1ms);
        }
    }

    void Decide(uint32_t host, const std::string& value, Nanos time = 2s, uint64_t instance = 0)
    {
        m_checker.OnDecide(HostId(host), instance, value, 3, time);
    }

    void Crash(uint32_t host)
    {
        m_truth.OnCrash(HostId(host), 2s);
        m_checker.OnCrash(HostId(host));
    }

    HostRange m_hosts{HostId(4), 5};
    GroundTruth m_truth{9};
    ConsensusChecker m_checker{m_hosts, m_truth};
};

TEST_F(ConsensusCheckerTest, TimesAGoodInstanceFromItsFirstProposal)
{
    for (const HostId host : m_hosts)
    {
        EXPECT_EQ(m_checker.FindObligation().value().host, host);
        EXPECT_EQ(m_checker.GetTimes(0).last, NEVER);
        Decide(host, "6", 1s + host * 10ms);
    }
    const InstanceTimes times = m_checker.GetTimes(0);
    EXPECT_EQ(std::vector<Nanos>({times.first, times.second, times.majority, times.last}),
              std::vector<Nanos>({40ms, 50ms, 60ms, 80ms}));
    EXPECT_EQ(m_checker.GetTimings().mostRounds, 3U);
    EXPECT_FALSE(m_checker.FindObligation());
    EXPECT_EQ(std::max({m_checker.GetValidity().verdict,
                        m_checker.GetIntegrity().verdict,
                        m_checker.GetAgreement().verdict}),
              Verdict::HELD);
}

TEST_F(ConsensusCheckerTest, CatchesAValueOfAnotherInstance)
{
    m_checker.OnPropose(HostId(4), 1, "next", 1s);
    Decide(4, "next");
    EXPECT_THAT(m_checker.GetValidity().witness, HasSubstr("which no host had proposed"));
}

TEST_F(ConsensusCheckerTest, CatchesASecondDecision)
{
    Decide(4, "5");
    Decide(4, "5");
    EXPECT_EQ(m_checker.GetIntegrity().verdict, Verdict::FAILED);
}

TEST_F(ConsensusCheckerTest, HoldsACrashedHostToItsDecision)
{
    Decide(4, "4");
    Crash(4);
    Decide(5, "5");
    EXPECT_THAT(m_checker.GetAgreement().witness, HasSubstr("'5' in instance 0"));
    EXPECT_THAT(m_checker.GetAgreement().witness, HasSubstr("but host 4 had decided '4'"));
    EXPECT_EQ(m_checker.GetUnsafeInstance(), 0U);
}

TEST_F(ConsensusCheckerTest, CatchesASkippedInstance)
{
    m_checker.OnPropose(HostId(4), 1, "next", 1s);
    Decide(4, "next", 2s, 1);
    EXPECT_THAT(m_checker.GetContinuity().witness, HasSubstr("and so skipped instance 0"));
}

TEST_F(ConsensusCheckerTest, CatchesAGapInALaterIncarnationThoughItCrashes)
{
    Crash(4);
    m_truth.OnRecover(HostId(4), 3s);
    Decide(4, "a", 4s, 3);
    Decide(4, "b", 4s, 4);
    EXPECT_EQ(m_checker.GetContinuity().verdict, Verdict::HELD);
    Decide(4, "c", 4s, 8);
    Crash(4);
    EXPECT_EQ(m_checker.GetContinuity().verdict, Verdict::FAILED);
    EXPECT_THAT(m_checker.GetContinuity().witness, HasSubstr("skipped instances 5 to 7"));
}

TEST_F(ConsensusCheckerTest, LetsARestartedHostLearnTheDecisionWithoutTimingIt)
{
    for (const HostId host : m_hosts)
    {
        Decide(host, "6");
    }
    Crash(7);
    EXPECT_FALSE(m_checker.FindObligation());
    m_truth.OnRecover(HostId(7), 3s);
    EXPECT_EQ(m_checker.FindObligation().value().host, 7U);
    EXPECT_TRUE(m_checker.FindObligation().value().forgotten);
    Decide(7, "6", 4s);
    EXPECT_EQ(m_checker.GetIntegrity().verdict, Verdict::HELD);
    EXPECT_EQ(m_checker.GetTimes(0).last, 1s);
}

TEST(ConsensusValues, AreShownAsPrintableText)
{
    EXPECT_EQ(ShowValue(std::string("a\0\xff\\", 4)), "a\\x00\\xff\\x5c");
}

TEST(ConsensusChecker, CountsEveryInstanceOfAVeryLongRun)
{
    constexpr uint64_t INSTANCES = 3 * Distribution::EXACT_SAMPLES;
    const GroundTruth truth(1);
    ConsensusChecker checker({HostId(0), 1}, truth);
    for (uint64_t instance = 0; instance < INSTANCES; ++instance)
    {
        checker.OnPropose(HostId(0), instance, "v", instance * 1s);
        checker.OnDecide(HostId(0), instance, "v", 1 + instance % 2, instance * (1s + 2ns));
    }
    const ConsensusTimings timings = checker.GetTimings();
    EXPECT_EQ(timings.last.count, INSTANCES);
    EXPECT_EQ(timings.last.mean, Nanos(INSTANCES - 1));
    EXPECT_NEAR(timings.last.p50.count(), INSTANCES, 0.0005 * INSTANCES);
    EXPECT_EQ(timings.meanRounds, 1.5);
}

TEST(Decree, SurvivesEncodingAndRefusesWhatIsCutOrOutOfRange)
{
    const std::string bytes = Decree{"", {2, 0}, {{1, 300}}}.Encode();
    const Decree decree = Decree::Decode(bytes, 3).value();
    EXPECT_EQ(decree.value, "");
    EXPECT_THAT(decree.leaders, testing::ElementsAre(2, 0));
    EXPECT_THAT(decree.voters, testing::ElementsAre(testing::Pair(1, 300)));
    EXPECT_FALSE(Decree::Decode(Decree().Encode(), 3).value().value);
    EXPECT_FALSE(Decree::Decode(bytes, 2));
    EXPECT_FALSE(Decree::Decode(Decree{"", {1, 1}}.Encode(), 3));
    for (std::size_t length = 0; length < bytes.size(); ++length)
    {
        EXPECT_FALSE(Decree::Decode(bytes.substr(0, length), 3));
    }
}

} // namespace

} // namespace ns3::ft
