// SPDX-License-Identifier: GPL-2.0-only

#include "../suites/ft-test-support.h"
#include "ft-random-schedule.h"

#include "ns3/ft-chandra-toueg-core.h"
#include "ns3/ft-quorum-core.h"
#include "ns3/ft-rotating-core.h"

#include <gtest/gtest.h>

namespace ns3::ft
{

namespace
{

/** Planted fault: a coordinator ignores when the estimates were adopted. */
template <typename Core>
struct WithoutLocking : Core
{
    using Core::Core;

    void Receive(ProcessId from, ConsensusMessage message, ConsensusContext& context) override
    {
        message.stamp = 0;
        Core::Receive(from, std::move(message), context);
    }
};

/** Planted fault: a process decides in its own round, which shows only if it then crashes. */
struct HastyRotatingCore : RotatingCore
{
    void Advance(ConsensusContext& context) override
    {
        RotatingCore::Advance(context);
        auto& record = dynamic_cast<RecordingContext&>(context);
        if (!record.sent.empty())
        {
            record.decision = record.sent[0].second.value;
        }
    }
};

/** Planted fault: a coordinator never says that its round has failed. */
struct SilentCoordinatorCore : ChandraTouegCore
{
    using ChandraTouegCore::ChandraTouegCore;

    void Receive(ProcessId from, ConsensusMessage message, ConsensusContext& context) override
    {
        if (message.kind != ABORT)
        {
            ChandraTouegCore::Receive(from, std::move(message), context);
        }
    }
};

/** Without a perfect detector, a process that is slow and suspected stands for a crashed one. */
constexpr Adversary ANY_SUSPICION{false, 0};

template <typename Core>
void
ExpectSafe(const Core& core, Adversary adversary, uint32_t rounds, std::size_t winners)
{
    const auto result = Explorer<Core>(core, adversary, rounds).Run();
    std::cout << result.states << " states in " << rounds << " rounds\n";
    EXPECT_TRUE(result.safe);
    EXPECT_EQ(result.decidedValues, winners);
}

template <typename Core>
bool
IsSafe(const Core& core, Adversary adversary)
{
    return Explorer<Core>(core, adversary, 3).Run().safe;
}

TEST(ConsensusExploration, ChandraTouegIsSafeWhateverIsSuspected)
{
    const uint32_t rounds = CountScenarios(0) > 0 ? 5 : 4;
    // The third value cannot win: whoever reports to its owner has adopted another.
    ExpectSafe(ChandraTouegCore(2, true), ANY_SUSPICION, rounds, 2);
    ExpectSafe(ChandraTouegCore(2, false), ANY_SUSPICION, rounds, 2);
}

TEST(ConsensusExploration, RotatingAndQuorumAreSafeEvenIfAllCrash)
{
    ExpectSafe(RotatingCore(), {true, 3}, 3, 3);
    ExpectSafe(QuorumCore(2), {true, 3}, 3, 3);
    ExpectSafe(QuorumCore(1), {true, 1}, 3, 2);
}

TEST(ConsensusExploration, CatchesThePlantedFaults)
{
    for (const bool waits : {true, false})
    {
        EXPECT_FALSE(IsSafe(WithoutLocking<ChandraTouegCore>(2, waits), ANY_SUSPICION));
        EXPECT_FALSE(IsSafe(ChandraTouegCore(1, waits), ANY_SUSPICION));
    }
    // Among three, quorum never needs its stamps; the schedules below have larger groups.
    EXPECT_FALSE(IsSafe(QuorumCore(0), {true, 1}));
    EXPECT_FALSE(IsSafe(QuorumCore(1), {true, 2}));
    EXPECT_FALSE(IsSafe(HastyRotatingCore(), {true, 1}));
}

TEST(ConsensusExploration, ShowsWhyRotatingAndQuorumNeedAPerfectDetector)
{
    EXPECT_FALSE(IsSafe(RotatingCore(), ANY_SUSPICION));
    EXPECT_FALSE(IsSafe(QuorumCore(2), ANY_SUSPICION));
}

/** How many schedules broke safety, and how many termination. */
struct Failures
{
    uint32_t safety = 0;
    uint32_t termination = 0;
    Coverage coverage;
};

/** Runs groups of 2 to 7. A perfect detector's group has from 1 to n - 1 crashes. */
template <typename MakeCore>
Failures
RunSchedules(bool perfectDetector, MakeCore makeCore)
{
    Failures failures;
    const uint32_t schedules = CountScenarios(6000);
    for (uint32_t seed = 0; seed < schedules; ++seed)
    {
        const uint32_t size = 2 + seed % 6;
        const uint32_t crashes = perfectDetector ? 1 + seed / 6 % (size - 1) : (size - 1) / 2;
        const auto factory = [&] {
            return std::make_unique<decltype(makeCore(size, crashes))>(makeCore(size, crashes));
        };
        RandomSchedule schedule(size, factory, {perfectDetector, crashes}, seed, failures.coverage);
        const ConsensusChecker& checker = schedule.Run();
        const Verdict worst = std::max({checker.GetValidity().verdict,
                                        checker.GetIntegrity().verdict,
                                        checker.GetAgreement().verdict});
        failures.safety += worst == Verdict::FAILED ? 1 : 0;
        failures.termination += checker.FindObligation() ? 1 : 0;
    }
    std::cout << schedules << " schedules: " << failures.safety << " unsafe, "
              << failures.termination << " unfinished\n";
    return failures;
}

void
ExpectCorrect(const Failures& failures)
{
    EXPECT_EQ(failures.safety, 0U);
    EXPECT_EQ(failures.termination, 0U);
    const Coverage& seen = failures.coverage;
    EXPECT_GT(std::min({seen.lostWithSender,
                        seen.cutBroadcasts,
                        seen.overtakenMessages,
                        seen.crashesAfterDeciding,
                        seen.laterRounds}),
              0U);
}

TEST(ConsensusSchedules, ChandraTouegWaiting)
{
    ExpectCorrect(
        RunSchedules(false, [](auto n, auto) { return ChandraTouegCore(n / 2 + 1, true); }));
}

TEST(ConsensusSchedules, ChandraTouegAsPublished)
{
    ExpectCorrect(
        RunSchedules(false, [](auto n, auto) { return ChandraTouegCore(n / 2 + 1, false); }));
}

TEST(ConsensusSchedules, Rotating)
{
    ExpectCorrect(RunSchedules(true, [](auto, auto) { return RotatingCore(); }));
}

TEST(ConsensusSchedules, QuorumBearingAllButOne)
{
    ExpectCorrect(RunSchedules(true, [](auto n, auto) { return QuorumCore(n - 1); }));
}

TEST(ConsensusSchedules, QuorumBearingJustEnough)
{
    ExpectCorrect(RunSchedules(true, [](auto, auto t) { return QuorumCore(t); }));
}

TEST(ConsensusSchedules, CatchThePlantedFaults)
{
    using Unlocked = WithoutLocking<ChandraTouegCore>;
    EXPECT_GT(RunSchedules(false, [](auto n, auto) { return Unlocked(n / 2 + 1, true); }).safety,
              0U);
    EXPECT_GT(
        RunSchedules(false, [](auto n, auto) { return ChandraTouegCore(n / 2, true); }).safety,
        0U);
    EXPECT_GT(RunSchedules(true, [](auto, auto t) { return WithoutLocking<QuorumCore>(t); }).safety,
              0U);
    EXPECT_GT(RunSchedules(true, [](auto, auto t) { return QuorumCore(t - 1); }).safety, 0U);
    EXPECT_GT(RunSchedules(true, [](auto, auto) { return HastyRotatingCore(); }).safety, 0U);
    EXPECT_GT(
        RunSchedules(false, [](auto n, auto) { return SilentCoordinatorCore(n / 2 + 1, true); })
            .termination,
        0U);
}

} // namespace

} // namespace ns3::ft
