// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-chen-qos.h"
#include "ns3/ft-error.h"
#include "ns3/ft-heartbeat-rota.h"
#include "ns3/ft-heartbeat-watch.h"

#include <gtest/gtest.h>

#include <cmath>

namespace ns3::ft
{

using namespace std::chrono_literals;

namespace
{

double
InSeconds(Nanos time)
{
    return 1.0 * time / 1s;
}

SampleWindow
WindowOf(std::initializer_list<Nanos> samples, uint32_t capacity = 1000)
{
    SampleWindow window;
    for (const Nanos sample : samples)
    {
        window.Add(sample, capacity);
    }
    return window;
}

/** Host 0's watch over host 1. Opinions read "-0" for a suspected incarnation, "+0" for trust. */
struct Watcher
{
    explicit Watcher(std::shared_ptr<const ArrivalEstimator> estimator)
        : watch({}, 2, 1s, std::move(estimator), [this](const Entry& opinion) {
              opinions += Concat(opinion.status.crashed ? '-' : '+', opinion.status.incarnation);
          })
    {
    }

    void Hear(Incarnation incarnation, Nanos sent, Nanos now)
    {
        watch.OnWake(now);
        watch.OnHeartbeat({HostId(1), incarnation, sent}, now);
    }

    std::string opinions;
    HeartbeatWatch watch;
};

} // namespace

TEST(RivalWindow, ForgetsTheOldestSample)
{
    const SampleWindow window = WindowOf({9s, 100ms, 200ms, 125ms, 340ms, 130ms}, 5);
    EXPECT_EQ(window.GetMean(), 179ms);
    EXPECT_NEAR(InSeconds(window.GetDeviation()), std::sqrt(7584e-6), 1e-6);
}

TEST(RivalPhi, GivesPekkosReferenceValues)
{
    const PekkoPhi phi({1s, 8, 1000, 100ms, 0s});
    const SampleWindow window = WindowOf({900ms, 1100ms});
    for (const auto& [silence, expected] :
         {std::pair(1000ms, 0.3), {1200ms, 1.6}, {1400ms, 4.7}, {1600ms, 10.8}, {1700ms, 15.3}})
    {
        EXPECT_NEAR(phi.GetPhi(silence, window), expected, 0.1);
    }
}

TEST(RivalPhi, SeedsItsHistoryAndSuspectsAtTheThreshold)
{
    for (const double threshold : {0.01, 1.0, 8.0, 5000.0})
    {
        const PekkoPhi phi({1s, threshold});
        SampleWindow window;
        const Nanos deadline = phi.GetDeadline({5s, 5s}, window);
        EXPECT_EQ(window.GetMean(), 1s);
        EXPECT_EQ(window.GetDeviation(), 250ms);
        EXPECT_NEAR(phi.GetPhi(deadline - 5s, window) / threshold, 1, 1e-6);
        phi.GetDeadline({65s, 65s, 60s, true}, window);
        EXPECT_EQ(window.GetMean(), 1s) << "an outage is no sample";
    }
}

TEST(RivalPhi, GivesCassandrasReferenceValues)
{
    SampleWindow window = WindowOf({111ms, 111ms, 111ms, 111ms});
    EXPECT_NEAR(CassandraPhi::GetPhi(111ms, window), 0.4342, 1e-4);
    EXPECT_NEAR(CassandraPhi::GetPhi(2445ms, window), 9.566, 1e-3);
    const Nanos deadline = CassandraPhi(111ms, 9.566, 4).GetDeadline({9s, 9s, 5s}, window);
    EXPECT_NEAR(InSeconds(deadline - 9s), 2.445, 1e-3);
}

TEST(RivalChen, GivesTheClosedForms)
{
    for (const auto& [margin, loss, delay, recurrence, duration] :
         {std::tuple(50ms, 0.01, 20ms, 11.068, 0.1252),
          {500ms, 0.01, 20ms, 101.01, 0.5301},
          {1500ms, 0.1, 500ms, 17.920, 0.4818}})
    {
        const ChenQos qos = PredictQos({1s, margin}, PathModel::Exponential(loss, delay));
        EXPECT_EQ(qos.detectionBound, 1s + margin);
        EXPECT_NEAR(InSeconds(qos.mistakeRecurrence) / recurrence, 1, 1e-3);
        EXPECT_NEAR(InSeconds(qos.mistakeDuration) / duration, 1, 1e-3);
    }
}

TEST(RivalChen, ConfiguresItselfFromNeeds)
{
    const ChenQos needs{30s, 30 * 24h, 60s};
    const PathModel path = PathModel::Exponential(0.01, 20ms);
    const ChenSetting setting = ConfigureForQos(needs, path);
    EXPECT_NEAR(InSeconds(setting.period), 9.97, 0.01);
    EXPECT_NEAR(InSeconds(setting.margin), 20.03, 0.01);
    EXPECT_GE(PredictQos(setting, path).mistakeRecurrence, needs.mistakeRecurrence);
    EXPECT_LE(PredictQos(setting, path).mistakeDuration, needs.mistakeDuration);
    // Knowing less of the delay costs more heartbeats.
    EXPECT_LT(ConfigureForQos(needs, PathModel::FromMoments(0.01, 20ms, 141ms)).period, 9800ms);
    EXPECT_THROW(ConfigureForQos(needs, PathModel::Exponential(1, 20ms)), InputError);
}

TEST(RivalChen, EstimatesArrivalsWhateverTheSendersClockShows)
{
    const FreshnessPoints estimator(1s, 200ms, 2);
    SampleWindow window;
    EXPECT_EQ(estimator.GetDeadline({1001s, 1010ms}, window), 2210ms);
    EXPECT_EQ(estimator.GetDeadline({1003s, 3030ms}, window), 4220ms);
}

TEST(RivalWatch, IgnoresOldHeartbeatsAndReportsAQuickRestart)
{
    Watcher watcher(std::make_shared<FixedTimeout>(2s));
    watcher.Hear(0, 1s, 1s);
    watcher.Hear(1, 1500ms, 1500ms);
    EXPECT_EQ(watcher.opinions, "-0+1");
    watcher.Hear(0, 1200ms, 4s);
    watcher.Hear(1, 1400ms, 4s);
    EXPECT_EQ(watcher.opinions, "-0+1-1");
    watcher.Hear(1, 4500ms, 4500ms);
    EXPECT_EQ(watcher.opinions, "-0+1-1+1");
}

TEST(RivalWatch, DoesNotTrustOnAHeartbeatThatIsNoLongerFresh)
{
    Watcher watcher(std::make_shared<FreshnessPoints>(1s, 100ms, 0));
    watcher.Hear(0, 1s, 1s);
    watcher.Hear(0, 2s, 3200ms);
    EXPECT_EQ(watcher.opinions, "-0");
    watcher.Hear(0, 3s, 3300ms);
    EXPECT_EQ(watcher.opinions, "-0+0");
}

TEST(RivalWatch, CassandraSuspectsNobodyForFiveSecondsAfterAPauseOfItsOwn)
{
    // Host 1 is last heard at 1 s, which gives it until 37.8 s.
    const auto suspectsAt = [](Nanos pauseStart, Nanos pauseEnd) {
        Watcher watcher(std::make_shared<CassandraPhi>(1s, 8, 1000));
        watcher.Hear(0, 1s, 1s);
        Nanos now{};
        while (watcher.opinions.empty())
        {
            now = watcher.watch.GetWakeTime();
            now = now > pauseStart && now < pauseEnd ? pauseEnd : now;
            watcher.watch.OnWake(now);
        }
        return InSeconds(now);
    };
    EXPECT_NEAR(suspectsAt(0s, 0s), 37.84, 0.01);
    EXPECT_EQ(suspectsAt(36s, 39s), 39) << "a short pause changes nothing";
    EXPECT_EQ(suspectsAt(30s, 40s), 45);
    EXPECT_EQ(suspectsAt(30s, 36s), 41) << "the silence also covers a deadline after the pause";
    EXPECT_NEAR(suspectsAt(10s, 20s), 37.84, 0.01);
}

TEST(RivalRota, SpreadsTurnsAndSkipsWholePeriodsOfAStall)
{
    EXPECT_EQ(HeartbeatRota(1s, 4, 10s, 0.375).Take(10125ms).target, 2U);
    HeartbeatRota rota(1s, 4, 10s, 0.9);
    EXPECT_EQ(rota.Take(10100ms).due, 10100ms);
    EXPECT_EQ(rota.GetWakeTime(10100ms), 10350ms);
    const auto [target, due] = rota.Take(15700ms);
    EXPECT_EQ(target, 1U);
    EXPECT_EQ(due, 15350ms);
    EXPECT_EQ(rota.GetWakeTime(15700ms), 15700050us);
}

} // namespace ns3::ft
