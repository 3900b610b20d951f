// SPDX-License-Identifier: GPL-2.0-only

#include "../suites/ft-test-support.h"

#include "ns3/ft-beacon-wire.h"
#include "ns3/ft-daemon-election.h"
#include "ns3/ft-doubling.h"
#include "ns3/ft-election-core.h"
#include "ns3/ft-election-explorer.h"
#include "ns3/ft-election-monitor.h"
#include "ns3/ft-guards.h"
#include "ns3/ft-topology.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

Draw
Seeded(uint32_t seed)
{
    return [random = std::make_shared<std::mt19937_64>(seed)](uint64_t end) {
        return static_cast<uint32_t>((*random)() % end);
    };
}

/** A graph of up to @p most nodes with shuffled ids; it may be a line, dense, or in pieces. */
std::shared_ptr<Electorate>
DrawElectorate(const Draw& draw, uint32_t most)
{
    const uint32_t n = 1 + draw(most);
    const uint32_t reach = 1 + draw(n);
    std::vector<Rank> ranks;
    std::set<std::pair<uint32_t, uint32_t>> pairs;
    for (uint32_t node = 0; node < n; ++node)
    {
        ranks.emplace_back(2 * node);
        std::swap(ranks.back(), ranks[draw(node + 1)]);
        for (uint32_t links = draw(20) == 0 ? 0 : 1 + draw(2); node > 0 && links > 0; --links)
        {
            pairs.emplace(node - 1 - draw(std::min(node, reach)), node);
        }
    }
    std::vector<Edge> edges;
    edges.reserve(pairs.size());
    for (const auto& [a, b] : pairs)
    {
        edges.push_back({a, b});
    }
    return std::make_shared<Electorate>(ranks, std::vector<bool>(n, true), edges);
}

bool
IsRight(const Electorate& truth, uint32_t node, const Standing& standing)
{
    const auto [piece, hops] = truth.places[node];
    return standing.leader == truth.ranks[truth.pieces[piece].leader] &&
           standing.distance == int64_t{hops};
}

std::vector<uint64_t>
Count(const ElectionRule& rule, const StateSpace& space)
{
    const Exploration x = Explore(rule, space);
    return {x.graphs, x.states, x.terminal, x.wrong, x.cyclic, x.longest, x.sum};
}

TEST(ElectionCheck, GivesTheKnownCounts)
{
    EXPECT_THAT(Count(Guards(2), {2}), ElementsAre(1, 400, 1, 0, 0, 5, 5));
    EXPECT_THAT(Count(Guards(2, Guards::PRINTED), {2}), ElementsAre(1, 400, 1, 0, 0, 5, 5));
    EXPECT_THAT(Count(Guards(3), {3}), ElementsAre(4, 171'500, 4, 0, 0, 25, 78));
    EXPECT_THAT(Count(Guards(3, Guards::PRINTED), {3}), ElementsAre(4, 171'500, 6, 2, 0, 23, 76));
}

TEST(ElectionCheck, NegativeDistancesBreakOnlyThePrintedGuards)
{
    EXPECT_THAT(Count(Guards(3), {3, 0, -2}), ElementsAre(4, 470'596, 4, 0, 0, 25, 78));
    EXPECT_THAT(Count(Guards(2, Guards::PRINTED), {2, 0, -2}), ElementsAre(1, 900, 7, 6, 1, 0, 0));
}

TEST(ElectionCheck, PassesDoublingAndCatchesAPlantedFault)
{
    EXPECT_THAT(Count(Doubling(3), {3, 0, -1, true}), ElementsAre(4, 864'000, 4, 0, 0, 19, 60));
    EXPECT_THAT(Count(Doubling(3), {3, 1, -1}), ElementsAre(4, 296'352, 4, 0, 0, 10, 39));

    /** Outputs its lowest level without waiting for agreement. */
    struct Hasty : Doubling
    {
        Hasty()
            : Doubling(3)
        {
            const_cast<Level&>(GetLevels()[0]).fullCalm = 0;
        }
    };

    EXPECT_GT(Explore(Hasty(), {3, 0, 0, true}).wrong, 0U);
}

TEST(ElectionGuards, PrintedFormStopsInWrongStates)
{
    using State = std::vector<std::array<int32_t, 3>>;
    const std::vector<std::pair<State, std::vector<Edge>>> cases = {
        {{{2, 6, 1}, {4, 6, 2}, {6, 6, 0}}, {{0, 1}, {1, 2}, {0, 2}}},
        {{{2, 4, -1}, {4, 4, 0}}, {{0, 1}}},
        {{{4, 7, -1}, {2, 7, -2}, {6, 7, -1}}, {{0, 1}, {1, 2}}}};
    for (const auto& [nodes, edges] : cases)
    {
        std::vector<Rank> ranks;
        for (const auto& node : nodes)
        {
            ranks.emplace_back(node[0]);
        }
        for (const auto form : {Guards::PRINTED, Guards::REPAIRED})
        {
            SharedState state(
                std::make_shared<Guards>(ranks.size(), form),
                std::make_shared<Electorate>(ranks, std::vector<bool>(ranks.size(), true), edges));
            for (uint32_t i = 0; i < nodes.size(); ++i)
            {
                state.Write(i, 0, {Rank(nodes[i][1]), nodes[i][2]});
            }
            EXPECT_EQ(state.IsSettled(), form == Guards::PRINTED);
        }
    }
}

void
CheckCorruptStart(const char* algorithm, uint32_t seed)
{
    const Draw draw = Seeded(seed);
    const auto kind = static_cast<DaemonKind>(seed % 5);
    const auto truth = DrawElectorate(draw, kind == DaemonKind::ADVERSARIAL ? 7 : 24);
    const uint32_t n = truth->ranks.size();
    const auto rule = ElectionRule::Create(algorithm, n + draw(3));
    SharedState state(rule, truth);
    for (uint32_t node = 0; node < n; ++node)
    {
        state.Corrupt(node, draw);
    }
    Daemon daemon(state, kind, static_cast<FollowChoice>(draw(3)), draw);
    do
    {
        ASSERT_LT(daemon.GetCounts().steps, 10'000'000U) << seed;
        // The tallies must agree with the guards as worked out from scratch.
        const uint32_t probe = draw(n);
        const uint32_t level = draw(rule->GetLevels().size());
        ASSERT_EQ(state.ListMoves(probe, level).empty(),
                  (state.GetEnabledLevels(probe) >> level & 1) == 0)
            << seed;
        for (uint32_t node = 0; node < n && state.IsSettled(); ++node)
        {
            ASSERT_TRUE(IsRight(*truth, node, state.GetOutput(node))) << seed;
        }
    } while (!daemon.Step().empty());
    ASSERT_TRUE(state.IsSettled()) << seed;
}

TEST(ElectionDaemons, StabilizeFromCorruptStartsAndStay)
{
    for (uint32_t seed = 0; seed < CountScenarios(1000) && !HasFailure(); ++seed)
    {
        CheckCorruptStart("guards", seed);
        CheckCorruptStart("doubling", seed);
    }
}

TEST(ElectionDaemons, CountMovesStepsAndRounds)
{
    DaemonElection plan;
    plan.daemon = DaemonKind::ADVERSARIAL;
    EXPECT_EQ(plan.Run(LoadTopology("line:12")).total.moves, 4096U - 12 - 1);
    plan.daemon = DaemonKind::SYNCHRONOUS;
    const ElectionReport line = plan.Run(LoadTopology("line:12"));
    EXPECT_EQ(line.total.rounds, line.steps);
    // On a triangle, no two nodes may move at once.
    plan.daemon = DaemonKind::LOCALLY_CENTRAL;
    plan.corrupt = true;
    const ElectionReport triangle = plan.Run(LoadTopology("ring:3"));
    EXPECT_EQ(triangle.total.moves, triangle.steps);
}

TEST(ElectionDaemons, DoublingShedsACrashedLeaderWithinSevenDiameters)
{
    const Graph graph = LoadTopology("random:1024:1");
    DaemonElection plan;
    plan.daemon = DaemonKind::SYNCHRONOUS;
    plan.faults.Crash(Seconds(1), 1023);
    const auto rounds = [&] { return plan.Run(graph).episodes.at(1).toTree.value().rounds; };
    const uint64_t guards = rounds();
    plan.algorithm = "doubling";
    const uint64_t doubling = rounds();
    EXPECT_LE(doubling, 7 * Adjacency(1024, graph.GetEdges()).GetDiameter());
    EXPECT_GE(guards, 20 * doubling);
}

/** Cores on one broadcast link each, over a medium that loses, repeats and reorders. */
void
CheckHostileMedium(const char* algorithm, uint32_t seed)
{
    const Draw draw = Seeded(seed);
    const auto truth = DrawElectorate(draw, 12);
    const uint32_t n = truth->ranks.size();
    std::vector<ElectionCore> cores;
    std::multimap<int, std::pair<uint32_t, Beacon>> inFlight;
    for (uint32_t node = 0; node < n; ++node)
    {
        cores.emplace_back(ElectionRule::Create(algorithm, n), truth->ranks[node], 1, 25s)
            .Corrupt(draw, 0s);
        inFlight.emplace(draw(5), std::pair(node, cores[node].DrawCorruptBeacon(0, draw)));
    }
    for (int now = 0; now < 300; ++now)
    {
        for (; !inFlight.empty() && inFlight.begin()->first <= now;
             inFlight.erase(inFlight.begin()))
        {
            const auto& [node, beacon] = inFlight.begin()->second;
            cores[node].Receive(0, beacon, now * 1s);
        }
        for (uint32_t node = 0; node < n; ++node)
        {
            cores[node].Tick(now * 1s);
            ASSERT_TRUE(now < 250 || IsRight(*truth, node, cores[node].GetStanding())) << seed;
            for (const uint32_t neighbour : truth->links[node])
            {
                for (uint32_t copies = draw(10) < 3 ? 0 : 1 + draw(2); copies > 0; --copies)
                {
                    inFlight.emplace(now + 1 + draw(4),
                                     std::pair(neighbour, cores[node].MakeBeacon(0)));
                }
            }
        }
    }
}

TEST(ElectionCore, BearsLossDuplicatesReorderingAndCorruption)
{
    for (uint32_t seed = 0; seed < CountScenarios(2000) / 50 && !HasFailure(); ++seed)
    {
        CheckHostileMedium("guards", seed);
        CheckHostileMedium("doubling", seed);
    }
}

TEST(ElectionCore, UsesOnlyLinksHeardBothWaysEvenOnALargeLan)
{
    const auto rule = ElectionRule::Create("guards", 300);
    ElectionCore hub(rule, Rank(299), 1, 1s);
    ElectionCore late(rule, Rank(250), 1, 1s);
    late.Receive(0, hub.MakeBeacon(0), 0s);
    EXPECT_EQ(late.GetStanding().leader, Rank(250));
    for (ElectionId id = 0; id <= 250; ++id)
    {
        hub.Receive(0, {id, {{Rank(id)}}, {}}, 0s);
    }
    for (int slice = 0; slice < 5; ++slice)
    {
        late.Receive(0, DecodeBeacon(EncodeBeacon(hub.MakeBeacon(0))).value(), 0s);
        EXPECT_EQ(late.GetStanding().parent.has_value(), slice >= 2);
    }
    late.Tick(2s);
    EXPECT_EQ(late.GetStanding().leader, Rank(250));
}

TEST(ElectionCore, RefusesABeaconThatIsCutOff)
{
    const Estimate estimate{Rank(UINT64_MAX - 1, 7), -3, 2};
    std::string bytes = EncodeBeacon({1, {estimate}, {2, 3}});
    EXPECT_EQ(DecodeBeacon(bytes).value().levels.at(0), estimate);
    while (!bytes.empty())
    {
        bytes.pop_back();
        EXPECT_FALSE(DecodeBeacon(bytes));
    }
}

TEST(ElectionMonitor, CatchesEachPlantedFault)
{
    // A triangle, and a node apart.
    Nanos now{};
    EventLog log;
    ElectionMonitor monitor({0, 1, 2, 3}, [&] { return Effort{now}; }, log);
    monitor.SetPatience(1s, 10s);
    monitor.OnFault("start");
    monitor.SetTruth(std::make_shared<Electorate>(std::vector{Rank(0), Rank(1), Rank(2), Rank(3)},
                                                  std::vector<bool>(4, true),
                                                  std::vector<Edge>{{0, 1}, {1, 2}, {0, 2}}));
    const auto failuresAfter = [&](uint32_t node, const Standing& standing) {
        monitor.OnOutput(node, standing);
        now += 2s;
        ElectionReport report;
        monitor.Judge(report);
        std::string names;
        for (const Property& property : report.properties)
        {
            names += property.verdict == Verdict::FAILED ? property.name + ' ' : "";
        }
        return names;
    };
    EXPECT_EQ(failuresAfter(0, {Rank(2), 1, 2}), "");
    failuresAfter(1, {Rank(2), 1, 2});
    failuresAfter(3, {Rank(3), 0});
    now += 10s;
    EXPECT_THAT(failuresAfter(2, {Rank(3), 0}), HasSubstr("convergence gp1"));
    EXPECT_EQ(failuresAfter(2, {Rank(2), 0}), "");
    EXPECT_EQ(failuresAfter(0, {Rank(2), 1, 1}), "spanning_tree ");
    EXPECT_EQ(failuresAfter(0, {Rank(2), 2, 2}), "convergence closure gp3 ");
    EXPECT_EQ(failuresAfter(0, {Rank(9), 1, 2}), "convergence closure gp2 ");
}

} // namespace

} // namespace ns3::ft
