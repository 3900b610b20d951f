// SPDX-License-Identifier: GPL-2.0-only

#include "ft-random-scenario.h"
#include "ft-test-support.h"

#include "ns3/boolean.h"
#include "ns3/ft-election-helper.h"
#include "ns3/ft-federation-helper.h"
#include "ns3/ft-network-helper.h"
#include "ns3/ft-topology.h"
#include "ns3/string.h"

namespace ns3::ft
{

namespace
{

void
ElectAmongRouters(SimulationCase& test)
{
    const auto network = NetworkHelper().Build(LoadTopology("ring:5"), 3);
    const auto federation = FederationHelper().Install(network);
    const auto election = ElectionHelper().InstallOnRouters(network);
    federation->Inject(FaultSchedule().CrashRouter(Seconds(1), 4));
    const ElectionReport report = election->Run(Seconds(4));
    FT_CHECK(test, report.GetVerdict() == Verdict::HELD, report);
    const Standing standing = election->GetAgent(0)->GetStanding();
    FT_CHECK(test, standing.leader == Rank(3) && standing.distance == 3 && standing.parent == 1U);
}

void
DropWhatTheDetectorSuspects(SimulationCase& test)
{
    std::vector<Nanos> times;
    for (const bool drop : {false, true})
    {
        const auto network = NetworkHelper().Build(LoadTopology("line:1"), 6);
        FederationHelper().Install(network);
        const NetDeviceContainer lan = network->GetLanDevices(DomainId(0));
        NetDeviceContainer ofHosts;
        for (uint32_t host = 0; host < 6; ++host)
        {
            ofHosts.Add(lan.Get(host));
        }
        ElectionHelper helper;
        helper.Set("MaxNodes", StringValue("100"));
        const auto election = helper.Install(ofHosts);
        if (drop)
        {
            election->DropSuspects();
        }
        election->Inject(FaultSchedule().Crash(Seconds(1), 5));
        const ElectionReport report = election->Run();
        FT_CHECK(test, report.GetVerdict() == Verdict::HELD, report);
        times.push_back(report.episodes.back().toLeaders.value_or(Effort()).time);
        Simulator::Destroy();
    }
    FT_CHECK(test, 3 * times[1] < times[0], times[0].count(), ' ', times[1].count());
}

void
TakeInALateJoiner(SimulationCase& test)
{
    const auto election = ElectionHelper().Install(LoadTopology("line:4"));
    election->GetAgent(3)->SetStartTime(Seconds(2));
    const ElectionReport report = election->Run(Seconds(5));
    FT_CHECK(test, report.GetVerdict() == Verdict::HELD && report.episodes.size() == 2, report);
    FT_CHECK(test, election->GetAgent(0)->GetStanding().leader == Rank(3));
    FT_CHECK(test, election->GetAgent(2)->GetNeighbours() == std::vector<ElectionId>({1, 3}));
}

void
SurviveRandomFaults(SimulationCase& test)
{
    constexpr std::array ACTIONS = {Action::CRASH,
                                    Action::RECOVER,
                                    Action::PAUSE,
                                    Action::LINK_DOWN,
                                    Action::LINK_UP,
                                    Action::LOSS,
                                    Action::PARTITION,
                                    Action::HEAL,
                                    Action::CORRUPT,
                                    Action::ROUTER_CRASH,
                                    Action::ROUTER_RECOVER};
    for (uint32_t seed = 0; seed < CountScenarios(30); ++seed)
    {
        const auto random = CreateObject<UniformRandomVariable>();
        random->SetStream(1000 + seed);
        const Draw draw = DrawFrom(random);
        const Graph graph = LoadTopology(seed % 3 == 0 ? "grid:2x6" : Concat("random:10:", seed));
        ElectionHelper helper;
        helper.Set("Algorithm", StringValue(seed % 2 == 0 ? "guards" : "doubling"));
        helper.SetAgent("StartCorrupt", BooleanValue(true));
        const auto election = helper.Install(graph, draw(2) * 0.3);
        election->AssignStreams(100 * int64_t{seed});
        FaultSchedule faults;
        for (int i = 0; i < 10; ++i)
        {
            const Edge& edge = graph.GetEdges()[draw(graph.GetEdges().size())];
            const Nanos time = std::chrono::milliseconds(draw(20'000));
            faults.Add({time,
                        ACTIONS.at(draw(ACTIONS.size())),
                        edge.b,
                        edge.a,
                        time / 10,
                        draw(2) == 0 ? 1 : 0.4});
        }
        AddPassingFaults(faults, seed, graph, graph.GetVertices().size(), Seconds(20));
        faults.JumpClock(Seconds(draw(20)), draw(10), Seconds(draw(5) - 2.5));
        faults.Crash(Seconds(draw(20)), "leader").For(Seconds(1));
        election->Inject(faults);
        election->ChangeValue({std::chrono::seconds(draw(20)), draw(10), 5});
        const ElectionReport report = election->Run();
        FT_CHECK(test, report.GetVerdict() == Verdict::HELD, "seed ", seed, '\n', report);
        Simulator::Destroy();
    }
}

SimulationSuite g_suite("ft-election",
                        {{"among a federation's routers", ElectAmongRouters},
                         {"with a failure detector", DropWhatTheDetectorSuspects},
                         {"with a late joiner", TakeInALateJoiner},
                         {"under random faults", SurviveRandomFaults}});

} // namespace

} // namespace ns3::ft
