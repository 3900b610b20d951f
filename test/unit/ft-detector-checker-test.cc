// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-detector-checker.h"

#include <gtest/gtest.h>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

/** Hosts 0 and 1 in one domain, and 2 in another. A report may take 1 s there, and 5 s beyond. */
class DetectorCheckerTest : public testing::Test, private Expectations
{
  protected:
    static Roster MakeRoster()
    {
        Roster made;
        made.AddDomain(std::vector<Ipv4Address>(2));
        made.AddDomain(std::vector<Ipv4Address>(1));
        return made;
    }

    void Crash(uint32_t host, Nanos time)
    {
        checker.OnObserverCrash(HostId(host), time);
        truth.OnCrash(HostId(host), time);
    }

    void Recover(uint32_t host, Nanos time)
    {
        truth.OnRecover(HostId(host), time);
    }

    /** Host 1 is the subject throughout. */
    void Suspect(uint32_t observer, Incarnation incarnation, Nanos time)
    {
        checker.OnSuspect(HostId(observer), HostId(1), incarnation, time);
    }

    void Trust(uint32_t observer, Incarnation incarnation, Nanos time)
    {
        checker.OnTrust(HostId(observer), HostId(1), incarnation, time);
    }

    DetectorFindings Judge(Nanos time)
    {
        return checker.Judge(time, *this);
    }

    Roster roster = MakeRoster();
    GroundTruth truth{3};
    DetectorChecker checker{roster, truth};

  private:
    Deadline GetDeadline(HostId observer, HostId /*subject*/, Nanos since) override
    {
        return {since + (observer == 2 ? 5s : 1s)};
    }

    Nanos GetLocalBound(DomainId /*domain*/) override
    {
        return 1s;
    }

    std::string ExplainMistake(HostId /*observer*/, HostId /*subject*/) override
    {
        return "";
    }
};

TEST_F(DetectorCheckerTest, IsUndecidedThenFailsThenHolds)
{
    Crash(1, 10s);
    Suspect(0, 0, 10'200ms);
    EXPECT_EQ(Judge(15s).completeness.verdict, Verdict::UNDECIDED);
    EXPECT_EQ(Judge(16s).completeness.verdict, Verdict::FAILED);
    EXPECT_EQ(Judge(16s).completeness.witness,
              "host 1 crashed at 10 s, and at 16 s host 2 does not suspect it");
    Suspect(2, 0, 17s);
    const auto found = Judge(20s);
    EXPECT_EQ(found.completeness.verdict, Verdict::HELD);
    EXPECT_EQ(found.accuracy.verdict, Verdict::HELD);
    EXPECT_EQ(found.local.detectionTime.mean, 200ms);
    EXPECT_EQ(found.remote.detectionTime.mean, 7s);
}

TEST_F(DetectorCheckerTest, CatchesASuspicionJustBeforeTheCrash)
{
    Suspect(0, 0, 10s - 1ns);
    Crash(1, 10s);
    const auto found = Judge(11s);
    EXPECT_EQ(found.accuracy.witness, "at 9.999999999 s host 0 suspected host 1, which was up");
    EXPECT_EQ(found.local.mistakeDuration.max, 1ns);
    EXPECT_EQ(found.local.detectionTime.count, 1U);
    EXPECT_EQ(found.local.detectionTime.max, 0ns);
}

TEST_F(DetectorCheckerTest, CatchesASuspicionThatIsNotPermanent)
{
    Crash(1, 10s);
    Suspect(2, 0, 11s);
    Suspect(0, 0, 10'100ms);
    Trust(0, 0, 10'200ms);
    EXPECT_EQ(Judge(20s).completeness.verdict, Verdict::FAILED);
    Suspect(0, 0, 12s);
    EXPECT_EQ(Judge(20s).local.detectionTime.min, 2s);
    EXPECT_EQ(Judge(20s).localBound.verdict, Verdict::FAILED);
}

TEST_F(DetectorCheckerTest, CatchesAQuickRestartThatGoesUnreported)
{
    Crash(1, 10s);
    Recover(1, 10'001ms);
    Suspect(0, 0, 10'100ms);
    Trust(0, 1, 10'100ms);
    EXPECT_EQ(Judge(20s).accuracy.verdict, Verdict::HELD);
    EXPECT_EQ(Judge(20s).crashes.at(0).unaware, 1U);
    Suspect(2, 0, 11s);
    EXPECT_EQ(Judge(20s).completeness.verdict, Verdict::HELD);
    EXPECT_EQ(Judge(20s).recovery.verdict, Verdict::FAILED);
}

TEST_F(DetectorCheckerTest, CatchesAnOldCrashHeldAgainstANewIncarnation)
{
    Crash(1, 1s);
    Suspect(0, 0, 2s);
    Recover(1, 3s);
    Trust(0, 1, 4s);
    Suspect(0, 0, 5s);
    EXPECT_EQ(Judge(6s).accuracy.verdict, Verdict::FAILED);
}

TEST_F(DetectorCheckerTest, MakesARecoveredObserverLearnAgain)
{
    Crash(1, 1s);
    Suspect(0, 0, 1'100ms);
    Suspect(2, 0, 2s);
    Crash(2, 3s);
    Recover(2, 4s);
    EXPECT_EQ(Judge(100s).crashes.at(0).verdict, Verdict::FAILED);
    Suspect(2, 0, 5s);
    EXPECT_EQ(Judge(100s).crashes.at(0).verdict, Verdict::HELD);
    EXPECT_EQ(Judge(100s).remote.detectionTime.count, 1U);
}

TEST_F(DetectorCheckerTest, CatchesMistakesThatNeverEnd)
{
    Suspect(2, 0, 10s);
    EXPECT_EQ(Judge(12s).eventualAccuracy.verdict, Verdict::UNDECIDED);
    EXPECT_EQ(Judge(16s).eventualAccuracy.verdict, Verdict::FAILED);
    EXPECT_EQ(Judge(16s).eventualWeakAccuracy.verdict, Verdict::HELD);
    EXPECT_EQ(Judge(16s).localAccuracy.verdict, Verdict::HELD);

    checker.OnSuspect(HostId(1), HostId(0), 0, 10s);
    checker.OnSuspect(HostId(1), HostId(2), 0, 10s);
    EXPECT_EQ(Judge(16s).eventualWeakAccuracy.verdict, Verdict::FAILED);
    EXPECT_EQ(Judge(16s).localAccuracy.verdict, Verdict::FAILED);
    Trust(2, 0, 17s);
    EXPECT_EQ(Judge(18s).eventualWeakAccuracy.verdict, Verdict::HELD);
}

TEST_F(DetectorCheckerTest, CatchesATimeoutThatNamesAnOldIncarnation)
{
    Crash(1, 1s);
    Recover(1, 2s);
    Crash(2, 3s);
    Recover(2, 4s);
    checker.OnSuspect(HostId(2), HostId(1), 0, 5s, true);
    EXPECT_EQ(Judge(6s).remote.mistakeDuration.max, 1s);
}

TEST_F(DetectorCheckerTest, TakesOldNewsAtARestartedObserverForNoMistake)
{
    Crash(1, 1s);
    Recover(1, 2s);
    Crash(2, 3s);
    Recover(2, 4s);
    Suspect(2, 0, 5s);
    Trust(2, 1, 5s);
    const auto found = Judge(6s);
    EXPECT_EQ(found.accuracy.verdict, Verdict::HELD);
    EXPECT_EQ(found.remote.mistakeDuration.count + found.remote.revealedByRestart.count, 0U);
}

TEST_F(DetectorCheckerTest, CountsACrashThatOnlyARestartRevealedApart)
{
    Crash(1, 1s);
    Suspect(0, 0, 1'100ms);
    Recover(1, 3s);
    Trust(0, 1, 3'100ms);
    Suspect(2, 0, 3'200ms);
    Trust(2, 1, 3'200ms);
    const auto found = Judge(10s);
    EXPECT_EQ(found.local.detectionTime.mean, 100ms);
    EXPECT_EQ(found.local.revealedByRestart.count + found.remote.detectionTime.count, 0U);
    EXPECT_EQ(found.remote.revealedByRestart.mean, 2'200ms);
    // Host 1 was down for 2 s of 10; it has two pairs with each of the others.
    EXPECT_DOUBLE_EQ(found.local.mistakeRecurrence.secondsAtRisk, 16);
    EXPECT_DOUBLE_EQ(found.remote.mistakeRecurrence.secondsAtRisk, 36);
}

TEST_F(DetectorCheckerTest, TakesNoDetectionTimeFromASelfHaltButHoldsItToTheBound)
{
    Crash(1, 1s);
    checker.OnSelfHalt(HostId(1), 0);
    Suspect(0, 0, 3s);
    EXPECT_EQ(Judge(4s).local.detectionTime.count, 0U);
    EXPECT_EQ(Judge(4s).localBound.verdict, Verdict::FAILED);
}

TEST_F(DetectorCheckerTest, MeasuresMistakes)
{
    for (int mistake = 1; mistake <= 100; ++mistake)
    {
        Suspect(2, 0, mistake * 1s);
        Trust(2, 0, mistake * 1s + mistake * 1ms);
    }
    const Qos qos = Judge(200s).remote;
    EXPECT_EQ(qos.mistakeDuration.mean, 50'500us);
    EXPECT_EQ(qos.mistakeDuration.p50, 50ms);
    EXPECT_EQ(qos.mistakeDuration.p99, 99ms);
    EXPECT_EQ(qos.mistakeRecurrence.count, 100U);
    // Four pairs, for 200 s each.
    EXPECT_EQ(qos.mistakeRecurrence.mean, 8s);
    EXPECT_EQ(Judge(200s).local.mistakeDuration.count, 0U);
}

} // namespace

} // namespace ns3::ft
