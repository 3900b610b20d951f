// SPDX-License-Identifier: GPL-2.0-only

#include "ft-test-support.h"

#include "ns3/core-module.h"
#include "ns3/ft-chen-qos.h"
#include "ns3/ft-contender.h"
#include "ns3/ft-federation-helper.h"
#include "ns3/ft-network-helper.h"
#include "ns3/ft-run-recording.h"
#include "ns3/ft-text.h"
#include "ns3/ft-topology.h"

#include <iostream>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

constexpr std::array HEARTBEAT_RIVALS{"timeout", "chen", "chen-sync", "phi", "cassandra"};

Ptr<Federation>
Install(const Contender& rival,
        const std::string& topology,
        const std::vector<uint32_t>& hosts,
        const NetworkHelper& networks = {})
{
    FederationHelper helper;
    helper.SetDetectorType(rival.type);
    for (const auto& [name, value] : rival.attributes)
    {
        helper.SetDetector(name, StringValue(value));
    }
    const auto federation = helper.Install(networks.Build(LoadTopology(topology), hosts));
    federation->AssignStreams(0);
    return federation;
}

Report
Simulate(Ptr<Federation> federation, const Time& duration, const FaultSchedule& faults = {})
{
    federation->Inject(faults);
    Report report = federation->Run(duration);
    Simulator::Destroy();
    return report;
}

/** How many hosts from @p first on suspect how many of them. */
std::size_t
CountSuspicions(const Federation& federation, uint32_t first = 0)
{
    std::size_t count = 0;
    for (uint32_t host = first; host < federation.GetRoster().GetAllHosts().size; ++host)
    {
        const auto& suspects = federation.GetDetector(host)->GetSuspects();
        count += suspects.end() - suspects.lower_bound(HostId(first));
    }
    return count;
}

bool
IsWithin(Nanos measured, Nanos expected, double share)
{
    return std::abs(1.0 * measured / expected - 1) < share;
}

void
ChenMeetsTheClosedForms(SimulationCase& test)
{
    Config::SetDefault("ns3::ft::DomainDetector::MaxDrift", DoubleValue(0));
    for (const auto& [margin, loss, delay, seconds] : {std::tuple(50ms, 0.01, 20ms, 200'000),
                                                       {500ms, 0.01, 20ms, 200'000},
                                                       {1500ms, 0.1, 500ms, 40'000}})
    {
        // The quick share leaves out the setting whose mistakes are rare.
        if (margin == 500ms && CountScenarios(0) == 0)
        {
            continue;
        }
        NetworkHelper networks;
        networks.Set("WanDelay", TimeValue(Time()));
        networks.SetWan("Loss", DoubleValue(loss));
        networks.SetWan(
            "ExtraDelay",
            StringValue(Concat("ns3::ExponentialRandomVariable[Mean=", 1.0 * delay / 1s, "]")));
        const Report report =
            Simulate(Install({"chen-sync", {{"Margin", Concat(margin.count(), "ms")}}},
                             "line:2",
                             {1, 1},
                             networks),
                     Seconds(seconds));
        const ChenQos expected = PredictQos({1s, margin}, PathModel::Exponential(loss, delay));
        std::cout << "margin " << FormatTime(margin) << ", loss " << loss << ", delay "
                  << FormatTime(delay) << ", for " << seconds << " s: T_MR "
                  << FormatTime(report.remote.mistakeRecurrence.mean) << " for "
                  << FormatTime(expected.mistakeRecurrence) << ", T_M "
                  << FormatTime(report.remote.mistakeDuration.mean) << " for "
                  << FormatTime(expected.mistakeDuration) << '\n';
        FT_CHECK(test,
                 IsWithin(report.remote.mistakeRecurrence.mean, expected.mistakeRecurrence, 0.05),
                 report);
        FT_CHECK(test,
                 IsWithin(report.remote.mistakeDuration.mean, expected.mistakeDuration, 0.05),
                 report);
    }
}

void
ReplaysAsTheLiveRun(SimulationCase& test)
{
    const std::array<Contender, 5> rivals{
        {{"timeout", {{"Timeout", "1.1s"}}},
         {"chen", {{"Margin", "50ms"}}},
         {"chen-sync", {{"Margin", "50ms"}, {"Broadcast", "true"}}},
         {"phi", {{"AcceptablePause", "0s"}}},
         {"cassandra", {{"Threshold", "0.6"}}}}};
    for (uint32_t seed = 0; seed < CountScenarios(10); ++seed)
    {
        RngSeedManager::SetRun(seed + 1);
        const Contender& rival = rivals[seed % rivals.size()];
        NetworkHelper networks;
        networks.SetWan("Loss", DoubleValue(0.1));
        networks.SetWan("TailJitter", TimeValue(MilliSeconds(100)));
        const auto federation = Install(rival, "ring:3", {2, 2, 2}, networks);
        federation->Inject(FaultSchedule()
                               .Crash(Seconds(5), 1)
                               .Recover(Seconds(15), 1)
                               .Pause(Seconds(20), 2, Seconds(3))
                               .Crash(Seconds(25), 3)
                               .Recover(Seconds(25.1), 3)
                               .Crash(Seconds(30), 4));
        RunRecording recording(*federation);
        const Report live = federation->Run(Seconds(40));
        recording.Finish(*federation);
        Simulator::Destroy();

        const auto replayed = recording.Replay(*DynamicCast<HeartbeatRival>(rival.MakeRival()));
        FT_CHECK(test, live.remote.mistakeDuration.count > 0, live);
        for (const auto metric :
             {&Qos::detectionTime, &Qos::mistakeDuration, &Qos::revealedByRestart})
        {
            for (const auto& [x, y] : {std::pair(live.local.*metric, replayed.local.*metric),
                                       {live.remote.*metric, replayed.remote.*metric}})
            {
                FT_CHECK(test, x.count == y.count && abs(x.mean - y.mean) < 5ns, live);
            }
        }
    }
    RngSeedManager::SetRun(1);
}

void
DetectsACrashAfterNoHeartbeatOrOne(SimulationCase& test)
{
    std::vector<std::string> rivals(HEARTBEAT_RIVALS.begin(), HEARTBEAT_RIVALS.end());
    rivals.emplace_back("swim");
    for (const std::string& rival : rivals)
    {
        for (const Time& crash : {Seconds(0), Seconds(1)})
        {
            const Report report = Simulate(Install({rival}, "line:2", {2, 2}),
                                           Seconds(45),
                                           FaultSchedule().Crash(crash, 1));
            FT_CHECK(test, report.crashes.at(0).unaware == 0, report);
            FT_CHECK(test, report.GetProperty("strong_accuracy").verdict == Verdict::HELD, report);
        }
    }
}

void
SwimTrustsAllAfterAMassRestart(SimulationCase& test)
{
    for (uint32_t seed = 0; seed < CountScenarios(3); ++seed)
    {
        RngSeedManager::SetRun(seed + 1);
        NetworkHelper networks;
        networks.SetWan("Jitter", TimeValue(MilliSeconds(200)));
        const auto federation = Install({"swim"}, "ring:4", {4, 4, 4, 4}, networks);
        FaultSchedule faults;
        for (uint32_t host = 4; host < 16; ++host)
        {
            // The pause makes it refute first, so that its death outnumbers a fresh count.
            faults.Pause(Seconds(host), host, Seconds(3))
                .Crash(Seconds(25), host)
                .Recover(Seconds(65), host);
        }
        federation->Inject(faults);
        federation->Run(Seconds(64));
        FT_CHECK(test, !federation->GetDetector(0)->GetSuspects().empty());
        const Report report = federation->Run(Seconds(60));
        FT_CHECK(test, CountSuspicions(*federation) == 0, report);
        Simulator::Destroy();
    }
    RngSeedManager::SetRun(1);
}

void
SwimMeetsAgainAfterALongPartition(SimulationCase& test)
{
    for (const auto& [interval, left] : {std::pair("30s", 0U), {"0s", 32U}})
    {
        const auto federation =
            Install({"swim", {{"ReconnectInterval", interval}}}, "line:2", {4, 4});
        federation->Inject(FaultSchedule().Partition(Seconds(5), 0).Heal(Seconds(600), 0));
        federation->Run(Seconds(599));
        FT_CHECK(test, CountSuspicions(*federation) == 32);
        const Report report = federation->Run(Seconds(120));
        FT_CHECK(test, CountSuspicions(*federation) == left, report);
        Simulator::Destroy();
    }
}

void
CountEviction(std::size_t* evictions, HostId observer, HostId subject, Incarnation /*incarnation*/)
{
    *evictions += observer != 0 && subject != 0 ? 1 : 0;
}

void
HalfConnectedHostEvictsNoHealthyOne(SimulationCase& test)
{
    // Host 0 speaks but hardly hears. If they have no time to refute, it gets others evicted.
    const auto evictions = [](const Settings& attributes, double loss) {
        NetworkHelper networks;
        networks.SetWan("OneWayLoss", DoubleValue(loss));
        const auto federation = Install({"swim", attributes}, "ring:4", {1, 5, 5, 5}, networks);
        std::size_t count = 0;
        for (const HostId host : federation->GetRoster().GetAllHosts())
        {
            federation->GetDetector(host)->TraceConnectWithoutContext(
                "Suspect",
                MakeBoundCallback(&CountEviction, &count));
        }
        Simulate(federation, Seconds(300));
        return count;
    };
    for (const double loss : {0.8, 1.0})
    {
        const std::size_t evicted = evictions({}, loss);
        FT_CHECK(test, evicted == 0, evicted, " at a loss of ", loss);
    }
    FT_CHECK(test, evictions({{"SuspicionMultiplier", "0.1"}}, 1) > 0);
}

void
CountHeartbeat(uint64_t* count, HostId /*observer*/, const FlatHeartbeat& /*heartbeat*/)
{
    ++*count;
}

void
KeepsNoEventForEachHeartbeat(SimulationCase& test)
{
    // A cancelled event counts when its time comes. With timeouts past the end, none does.
    const auto count = [](const Contender& rival) {
        const auto federation = Install(rival, "line:1", {12});
        uint64_t heartbeats = 0;
        for (const HostId host : federation->GetRoster().GetAllHosts())
        {
            federation->GetDetector(host)->TraceConnectWithoutContext(
                "Heartbeat",
                MakeBoundCallback(&CountHeartbeat, &heartbeats));
        }
        federation->Run(Seconds(60));
        const uint64_t events = Simulator::GetEventCount();
        Simulator::Destroy();
        return std::pair(events, heartbeats);
    };
    uint64_t floor = 0;
    uint64_t heartbeats = 0;
    std::tie(floor, heartbeats) = count({"timeout", {{"Timeout", "1h"}}});
    for (const char* rival : HEARTBEAT_RIVALS)
    {
        const uint64_t events = count({rival}).first;
        FT_CHECK(test,
                 events > floor && events - floor < heartbeats / 10,
                 rival,
                 ": ",
                 events - floor,
                 " for ",
                 heartbeats);
    }
}

/** What 100 heartbeats a second meet between two hosts, judged by freshness points. */
Report
Probe(const NetworkHelper& networks, const char* margin)
{
    Config::SetDefault("ns3::ft::DomainDetector::MaxDrift", DoubleValue(0));
    return Simulate(Install({"chen-sync", {{"Period", "10ms"}, {"Margin", margin}}},
                            "line:2",
                            {1, 1},
                            networks),
                    Seconds(100));
}

void
LosesInBurstsWhateverTheTraffic(SimulationCase& test)
{
    NetworkHelper networks;
    networks.SetWan("BurstShare", DoubleValue(0.2));
    const Statistics bursts = Probe(networks, "6ms").remote.mistakeDuration;
    FT_CHECK(test, IsWithin(bursts.mean, 200ms, 0.2), bursts.mean.count());
    FT_CHECK(test, IsWithin(bursts.mean * bursts.count, 40s, 0.25), bursts.count);
    const Report other = Simulate(
        Install({"timeout", {{"Period", "25ms"}, {"Timeout", "26ms"}}}, "line:2", {1, 1}, networks),
        Seconds(100));
    FT_CHECK(test, abs(other.remote.mistakeDuration.max - bursts.max) < 35ms, other);
}

void
CongestionDelaysAndDrops(SimulationCase& test)
{
    NetworkHelper networks;
    networks.SetCrossTraffic("CongestionShare", DoubleValue(0.1));
    // A full queue holds 100 ms. Nothing but a drop leaves a gap past that.
    const Report delayed = Probe(networks, "50ms");
    FT_CHECK(test, delayed.remote.mistakeDuration.max > 500ms, delayed);
    FT_CHECK(test, Probe(networks, "110ms").remote.mistakeDuration.count > 0);
    FT_CHECK(test, delayed.traffic[1].loadBytes == 0 && delayed.traffic[2].loadBytes > 0);
}

void
JitterHasAHeavyTail(SimulationCase& test)
{
    const auto wan = CreateObjectWithAttributes<Wan>("TailJitter", TimeValue(MilliSeconds(10)));
    wan->AssignStreams(0);
    int past = 0;
    for (int i = 0; i < 100'000; ++i)
    {
        past += wan->DrawCrossing(0, 1).value_or(Time()) > MilliSeconds(120) ? 1 : 0;
    }
    // (1 + 120 / 5)^-1.5 is 1 in 125; an exponential delay would give 1 in 160,000.
    FT_CHECK(test, past > 700 && past < 900, past);
}

const SimulationSuite SUITE(
    "ft-rivals",
    {{"Chen's detector meets the closed forms", ChenMeetsTheClosedForms},
     {"a replay equals the live run", ReplaysAsTheLiveRun},
     {"Akka - a crash after no heartbeat or one", DetectsACrashAfterNoHeartbeatOrOne},
     {"memberlist - a mass restart", SwimTrustsAllAfterAMassRestart},
     {"Weaviate - a long partition", SwimMeetsAgainAfterALongPartition},
     {"Consul - a half-connected host", HalfConnectedHostEvictsNoHealthyOne},
     {"no event for each heartbeat", KeepsNoEventForEachHeartbeat},
     {"bursts of loss", LosesInBurstsWhateverTheTraffic},
     {"congestion", CongestionDelaysAndDrops},
     {"heavy tail", JitterHasAHeavyTail}});

} // namespace

} // namespace ns3::ft
