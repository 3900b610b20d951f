// SPDX-License-Identifier: GPL-2.0-only

#include "ft-test-support.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/ft-chandra-toueg-core.h"
#include "ns3/ft-compat.h"
#include "ns3/ft-consensus-helper.h"
#include "ns3/ft-federation-helper.h"
#include "ns3/ft-mistake-script.h"
#include "ns3/ft-network-helper.h"
#include "ns3/ft-reliable-broadcast.h"
#include "ns3/ft-topology.h"
#include "ns3/uinteger.h"

#include <iostream>
#include <random>
#include <set>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

constexpr const char* SYNTHETIC = "ns3::ft::SyntheticDetector";

Ptr<Federation>
Build(const std::string& topology,
      uint32_t hosts,
      double loss = 0,
      const std::string& detector = "hierarchical")
{
    NetworkHelper networks;
    networks.SetWan("Loss", DoubleValue(loss));
    networks.SetWan("Jitter", TimeValue(MilliSeconds(loss > 0 ? 10 : 0)));
    FederationHelper helper;
    helper.SetDetectorType(detector);
    const auto federation = helper.Install(networks.Build(LoadTopology(topology), hosts));
    federation->AssignStreams(0);
    return federation;
}

/** Chandra-Toueg waiting and as published, rotating, quorum. */
std::vector<ConsensusHelper>
ListAlgorithms()
{
    std::vector<ConsensusHelper> helpers{ConsensusHelper(),
                                         ConsensusHelper(),
                                         ConsensusHelper("rotating"),
                                         ConsensusHelper("quorum")};
    helpers[1].SetAlgorithm("Waits", BooleanValue(false));
    return helpers;
}

template <typename Handler>
void
ConnectAll(const ConsensusGroup& group, const std::string& source, const Handler& handler)
{
    for (const HostId host : group.GetHosts())
    {
        group.GetApplication(host)->TraceConnectWithoutContext(source, handler);
    }
}

/** Crashes two coordinators, each a moment after a chosen step. */
struct Assassin
{
    /** A kind of message; AT_PROPOSAL and AT_DECISION are the two ends of an instance. */
    int step;
    Ptr<Federation> federation;
    Time delay;
    std::set<HostId> victims{};

    static constexpr int AT_PROPOSAL = -1;
    static constexpr int AT_DECISION = -2;

    void Strike(HostId host, int taken)
    {
        if (taken != step || victims.size() == 2 || !victims.insert(host).second)
        {
            return;
        }
        const auto crash = [victim = federation->GetHost(host)] { victim->Crash(); };
        delay.IsZero() ? crash() : RunAfter(delay, crash);
    }

    void OnPropose(HostId host, uint64_t /*instance*/, const std::string& /*value*/)
    {
        Strike(host, AT_PROPOSAL);
    }

    void OnStep(HostId /*host*/, uint64_t /*instance*/, const ConsensusMessage& message)
    {
        // Whoever takes the step, it is the coordinator of its round that dies.
        Strike(HostId(message.round % federation->GetRoster().GetAllHosts().size), message.kind);
    }

    void OnDecide(HostId host, const Decision& /*decision*/)
    {
        Strike(host, AT_DECISION);
    }
};

void
EndsUnderLossWhenCoordinatorsCrashInEachPhase(SimulationCase& test)
{
    const std::vector<int> ends{Assassin::AT_PROPOSAL, Assassin::AT_DECISION};
    const std::vector<int> phases{ChandraTouegCore::ESTIMATE,
                                  ChandraTouegCore::PROPOSAL,
                                  ChandraTouegCore::ACK};
    const std::vector<std::vector<int>> kinds{phases, phases, {0}, {1}};
    uint32_t runs = 0;
    for (uint32_t seed = 1; seed <= std::min(CountScenarios(1), 20U); ++seed)
    {
        RngSeedManager::SetRun(seed);
        for (std::size_t algorithm = 0; algorithm < kinds.size(); ++algorithm)
        {
            std::vector<int> steps = kinds[algorithm];
            steps.insert(steps.end(), ends.begin(), ends.end());
            for (const int step : steps)
            {
                // With 40 us, the first few datagrams of a broadcast have left.
                for (const Time& delay : {Time(), MicroSeconds(40)})
                {
                    const auto federation = Build("ring:3", 3, 0.3);
                    const auto group = ListAlgorithms()[algorithm].Install(federation);
                    Assassin assassin{step, federation, delay};
                    ConnectAll(*group, "Propose", MakeCallback(&Assassin::OnPropose, &assassin));
                    ConnectAll(*group, "Step", MakeCallback(&Assassin::OnStep, &assassin));
                    ConnectAll(*group, "Decide", MakeCallback(&Assassin::OnDecide, &assassin));
                    group->Propose({Seconds(1), 2});
                    const Report report = federation->Run(Seconds(15));
                    FT_CHECK(test,
                             report.GetVerdict() == Verdict::HELD && report.crashes.size() == 2 &&
                                 group->GetTimings().last.count == 2,
                             "seed ",
                             seed,
                             ", step ",
                             step,
                             '\n',
                             report);
                    Simulator::Destroy();
                    ++runs;
                }
            }
        }
    }
    std::cout << runs << " runs with 30% loss and two coordinators crashed\n";
}

void
OneSurvivorOfADomainDecides(SimulationCase& test)
{
    for (const char* algorithm : {"rotating", "quorum"})
    {
        for (const uint32_t survivor : {8, 12, 15})
        {
            for (const Time& gap : {Time(), MicroSeconds(30), MilliSeconds(60)})
            {
                const auto federation = Build("line:2", 8);
                const auto group = ConsensusHelper(algorithm).Install(federation, 1);
                FaultSchedule faults;
                for (const HostId host : group->GetHosts())
                {
                    if (host != survivor)
                    {
                        faults.Crash(Seconds(1) + gap * (host - 8), host);
                    }
                }
                federation->Inject(faults);
                group->Propose({Seconds(1), 3});
                const Report report = federation->Run(Seconds(3));
                FT_CHECK(test,
                         report.GetVerdict() == Verdict::HELD &&
                             group->GetTimings().last.count == 3,
                         report);
                Simulator::Destroy();
            }
        }
    }
}

/** Hosts crash, restart and pause under loss and mistakes, and all are up again at the end. */
void
StaysSafeThroughRestarts(SimulationCase& test)
{
    const uint32_t scenarios = std::min(CountScenarios(32), 2000U);
    uint32_t finished = 0;
    for (uint32_t seed = 1; seed <= scenarios; ++seed)
    {
        std::mt19937 random(seed);
        RngSeedManager::SetRun(seed);
        const uint32_t algorithm = seed % 4;
        const bool synthetic = seed / 4 % 2 == 0;
        Config::SetDefault("ns3::ft::SyntheticDetector::Exponential", BooleanValue(true));
        Config::SetDefault("ns3::ft::SyntheticDetector::MistakesEnd", TimeValue(Seconds(4)));
        Config::SetDefault("ns3::ft::SyntheticDetector::MistakeDuration",
                           TimeValue(MilliSeconds(algorithm < 2 ? 300 : 0)));
        const auto federation =
            Build("line:2", 3, random() % 4 * 0.1, synthetic ? SYNTHETIC : "hierarchical");
        // Hosts 2 and 5 keep their domains alive. If four restart, a majority may be lost for good.
        const bool keepsMajority = algorithm < 2 && seed / 8 % 2 == 0;
        FaultSchedule faults;
        for (const uint32_t host : keepsMajority ? std::vector{0, 3} : std::vector{0, 1, 3, 4})
        {
            for (Time time = MilliSeconds(random() % 4000); time < Seconds(4);
                 time += MilliSeconds(random() % 3000))
            {
                faults.Pause(time, host, MilliSeconds(1 + random() % 20));
                faults.Crash(time += MilliSeconds(1 + random() % 30), host);
                faults.Recover(time += MilliSeconds(1 + random() % 300), host);
            }
        }
        federation->Inject(faults);
        ConsensusHelper helper = ListAlgorithms()[algorithm];
        helper.Set("Adaptive", BooleanValue(random() % 2 == 0));
        const auto group = helper.Install(federation);
        group->Propose({Seconds(1), 20, MilliSeconds(random() % 200)});
        const Report report = federation->Run(Seconds(45));

        uint32_t voters = 0;
        std::size_t queued = 0;
        for (const HostId host : group->GetHosts())
        {
            voters += group->GetApplication(host)->IsVoter() ? 1 : 0;
            queued += group->GetApplication(host)->GetLinks().CountQueued();
        }
        const bool lostMajority = algorithm < 2 && !keepsMajority && voters <= 3;
        FT_CHECK(test, (voters == 6 || lostMajority) && queued == 0, "seed ", seed);
        for (const Property& property : report.properties)
        {
            const bool excused = lostMajority && property.name == "termination" &&
                                 property.brokenAssumption.find("a majority") == 0;
            FT_CHECK(test,
                     property.verdict == Verdict::HELD || !property.promised || excused,
                     "seed ",
                     seed,
                     '\n',
                     report);
        }
        finished += lostMajority ? 0 : 1;
        Simulator::Destroy();
    }
    std::cout << scenarios << " scenarios with restarts, of which " << scenarios - finished
              << " lost their majority\n";
}

void
RestartedHostDoesNotVoteAgain(SimulationCase& test)
{
    // Hosts 0 and 1 decide. With 0 gone, the forgetful 1 and host 2 would be a majority.
    const auto federation = Build("ring:3", 1, 0, SYNTHETIC);
    ScriptMistake(*federation, {HostId(2), HostId(0), 0s, 1min});
    federation->Inject(FaultSchedule()
                           .Partition(Seconds(0.5), 2)
                           .Crash(Seconds(2), 0)
                           .Crash(Seconds(2), 1)
                           .Recover(Seconds(3), 1)
                           .Heal(Seconds(4), 2));
    const auto group = ConsensusHelper().Install(federation);
    group->Propose({});
    const Report report = federation->Run(Seconds(20));
    FT_CHECK(test, group->GetTimings().decided == 1);
    FT_CHECK(test, report.GetProperty("uniform_agreement").verdict == Verdict::HELD, report);
    FT_CHECK(test,
             report.GetProperty("termination").brokenAssumption.find("1 more restarted") !=
                 std::string::npos,
             report);
}

void
HostsMayRestartInTurnWhileIdle(SimulationCase& test)
{
    const auto federation = Build("line:1", 3);
    FaultSchedule faults;
    for (const uint32_t host : {0, 1, 2})
    {
        faults.Crash(Seconds(1 + host), host).Recover(Seconds(1.5 + host), host);
    }
    federation->Inject(faults);
    const auto group = ConsensusHelper().Install(federation);
    group->Propose({Seconds(5), 2});
    const Report report = federation->Run(Seconds(6));
    FT_CHECK(test,
             report.GetVerdict() == Verdict::HELD && group->GetTimings().last.count == 2,
             report);
}

void
NoticesASecondCrashOfASuspectedHost(SimulationCase& test)
{
    // All admit host 0's restart, and some then hear of its crash with no trust in between.
    Config::SetDefault("ns3::ft::SyntheticDetector::Exponential", BooleanValue(true));
    Config::SetDefault("ns3::ft::SyntheticDetector::DetectionTime", TimeValue(Seconds(1)));
    const auto federation = Build("line:1", 8, 0, SYNTHETIC);
    federation->Inject(
        FaultSchedule().Crash(Seconds(1), 0).Recover(Seconds(20), 0).Crash(Seconds(20.1), 0));
    const auto group = ConsensusHelper("rotating").Install(federation);
    group->Propose({Seconds(21)});
    const Report report = federation->Run(Seconds(60));
    FT_CHECK(test, report.GetVerdict() == Verdict::HELD, report);
}

void
Collect(std::vector<std::string>* values, HostId /*host*/, const Decision& decision)
{
    values->push_back(decision.value);
}

void
DecidesQueuedValuesOfAnyBytes(SimulationCase& test)
{
    const std::vector<std::string> values{"",
                                          std::string("\0\xff,\"\n", 5),
                                          std::string(300'000, '\x80'),
                                          "last"};
    const auto federation = Build("line:3", 1, 0.2, SYNTHETIC);
    const auto group = ConsensusHelper("quorum").Install(federation);
    std::vector<std::string> decided;
    group->GetApplication(2)->TraceConnectWithoutContext("Decide",
                                                         MakeBoundCallback(&Collect, &decided));
    FT_CHECK(test, !CatchRefusal([&] { group->GetApplication(0)->Propose("too early"); }).empty());
    RunAfter(Seconds(1), [&] {
        for (const HostId host : group->GetHosts())
        {
            for (const std::string& value : values)
            {
                group->GetApplication(host)->Propose(host == 0 ? value : "other");
            }
        }
    });
    FT_CHECK(test, federation->Run(Seconds(100)).GetVerdict() == Verdict::HELD);
    FT_CHECK(test, decided == values);
    FT_CHECK(test, !CatchRefusal([&] {
                        group->GetApplication(0)->Propose(std::string(2 << 20, 'x'));
                    }).empty());
}

void
KeepsABoundedBacklogForASuspect(SimulationCase& test)
{
    const auto federation = Build("line:1", 3, 0, SYNTHETIC);
    ScriptMistake(*federation, {HostId(0), HostId(1), 0s, 1ms});
    federation->Inject(FaultSchedule().Crash(Seconds(0.5), 2));
    ConsensusHelper helper;
    helper.Set("Backlog", UintegerValue(100));
    const auto group = helper.Install(federation);
    group->Propose({Seconds(1), 1000});
    FT_CHECK(test, federation->Run(Seconds(5)).GetVerdict() == Verdict::HELD);
    const std::size_t queued = group->GetApplication(0)->GetLinks().CountQueued();
    FT_CHECK(test, queued > 0 && queued <= 100, queued);
}

void
SaysWhoHasNotProposed(SimulationCase& test)
{
    const auto federation = Build("line:1", 3, 0, SYNTHETIC);
    const auto group = ConsensusHelper("rotating").Install(federation);
    RunAfter(Seconds(1), [&] { group->GetApplication(0)->Propose("alone"); });
    FT_CHECK(test,
             federation->Run(Seconds(5)).GetProperty("termination").verdict == Verdict::UNDECIDED);
    const Property late = federation->Run(Seconds(60)).GetProperty("termination");
    FT_CHECK(test, late.verdict == Verdict::FAILED);
    FT_CHECK(test, late.brokenAssumption == "every live host proposes, but host 1 has not", late);
}

void
AdaptiveOrderPutsSlowAndCrashedHostsLast(SimulationCase& test)
{
    const auto federation = Build("line:1", 5);
    federation->Inject(FaultSchedule().Crash(Seconds(0.5), 1));
    ConsensusHelper helper;
    helper.Set("Adaptive", BooleanValue(true));
    const auto group = helper.Install(federation);
    group->GetApplication(0)->SetAttribute("Lag", TimeValue(MilliSeconds(10)));
    group->Propose({Seconds(1), 5, MilliSeconds(200)});
    federation->Run(Seconds(3));
    const std::vector<HostId> order = group->GetApplication(4)->GetCoordinators();
    FT_CHECK(test, order[3] == 0 && order[4] == 1);
    FT_CHECK(test, order == group->GetApplication(0)->GetCoordinators());
    FT_CHECK(test, group->GetTimes(0).second > 40ms && group->GetTimes(4).second < 2ms);
}

void
SyntheticDetectorHasTheChosenQuality(SimulationCase& test)
{
    for (const bool exponential : {false, true})
    {
        Config::SetDefault("ns3::ft::SyntheticDetector::Exponential", BooleanValue(exponential));
        Config::SetDefault("ns3::ft::SyntheticDetector::MistakeDuration",
                           TimeValue(MilliSeconds(10)));
        Config::SetDefault("ns3::ft::SyntheticDetector::MistakeRecurrence",
                           TimeValue(MilliSeconds(50)));
        const Qos mistaken = Build("line:1", 4, 0, SYNTHETIC)->Run(Seconds(20)).local;
        Simulator::Destroy();
        Config::SetDefault("ns3::ft::SyntheticDetector::MistakeDuration", TimeValue(Time()));
        const auto federation = Build("line:1", 60, 0, SYNTHETIC);
        FaultSchedule faults;
        for (uint32_t host = 0; host < 40; ++host)
        {
            faults.Crash(Seconds(1 + 2 * host), host);
        }
        federation->Inject(faults);
        const Report perfect = federation->Run(Seconds(90));
        Simulator::Destroy();
        FT_CHECK(test,
                 perfect.GetVerdict() == Verdict::HELD &&
                     perfect.GetProperty("strong_accuracy").promised);
        FT_CHECK(test,
                 std::chrono::abs(mistaken.mistakeRecurrence.mean - 50ms) <
                     Scale(50ms, exponential ? 0.1 : 0.01));
        for (const auto& [measured, mean] : {std::pair(mistaken.mistakeDuration, 10ms),
                                             std::pair(perfect.local.detectionTime, 100ms)})
        {
            FT_CHECK(test,
                     std::chrono::abs(measured.mean - mean) <
                         Scale(mean, exponential ? 0.1 : 0.01));
            FT_CHECK(test, (measured.max > 2 * mean) == exponential);
        }
    }
}

/** A protocol of a user's own, on reliable broadcast. */
class Chatter : public HostApplication
{
  public:
    explicit Chatter(Ptr<FailureDetector> detector)
        : broadcast(this, [this](HostId origin, std::string_view text) { heard[origin] += text; }),
          m_detector(PeekPointer(detector))
    {
    }

    ReliableBroadcast broadcast;
    std::map<uint32_t, std::string> heard;

  private:
    void OnStart() override
    {
        broadcast.Open(m_detector, {m_detector->GetScope(), 9000});
    }

    FailureDetector* m_detector;
};

void
BroadcastReachesAllThoughItsOriginCrashes(SimulationCase& test)
{
    const auto federation = Build("ring:3", 3, 0.3);
    std::vector<Ptr<Chatter>> chatters;
    for (const HostId host : federation->GetRoster().GetAllHosts())
    {
        chatters.push_back(CreateObject<Chatter>(federation->GetDetector(host)));
        federation->GetNetwork()->GetHosts().Get(host)->AddApplication(chatters.back());
    }
    RunAfter(Seconds(1), [&] {
        for (const char* text : {"a", "b", "c"})
        {
            chatters[0]->broadcast.Broadcast(text);
            chatters[4]->broadcast.Broadcast(text);
        }
    });
    // By then only its first datagram, to host 1, has left.
    federation->Inject(FaultSchedule().Crash(Seconds(1) + MicroSeconds(10), 0));
    federation->Run(Seconds(20));
    for (std::size_t host = 1; host < chatters.size(); ++host)
    {
        FT_CHECK(test,
                 chatters[host]->heard[0] == "a" && chatters[host]->heard[4] == "abc",
                 host,
                 ": ",
                 chatters[host]->heard[0]);
    }
}

const SimulationSuite g_suite(
    "ft-consensus",
    {{"ends under loss when coordinators crash in each phase",
      EndsUnderLossWhenCoordinatorsCrashInEachPhase},
     {"one survivor of a domain decides", OneSurvivorOfADomainDecides},
     {"stays safe through restarts", StaysSafeThroughRestarts},
     {"a restarted host does not vote again", RestartedHostDoesNotVoteAgain},
     {"hosts may restart in turn while idle", HostsMayRestartInTurnWhileIdle},
     {"notices a second crash of a suspected host", NoticesASecondCrashOfASuspectedHost},
     {"decides queued values of any bytes", DecidesQueuedValuesOfAnyBytes},
     {"keeps a bounded backlog for a suspect", KeepsABoundedBacklogForASuspect},
     {"says who has not proposed", SaysWhoHasNotProposed},
     {"the adaptive order puts slow and crashed hosts last",
      AdaptiveOrderPutsSlowAndCrashedHostsLast},
     {"the synthetic detector has the chosen quality", SyntheticDetectorHasTheChosenQuality},
     {"a broadcast reaches all though its origin crashes",
      BroadcastReachesAllThoughItsOriginCrashes}});

} // namespace

} // namespace ns3::ft
