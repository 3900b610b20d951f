// SPDX-License-Identifier: GPL-2.0-only

// How long the election takes: against n, against the diameter, and after the leader crashes.

#include "ns3/ft-election-helper.h"
#include "ns3/ft-error.h"
#include "ns3/ft-program.h"
#include "ns3/ft-text.h"
#include "ns3/ft-topology.h"
#include "ns3/string.h"

#include <iomanip>
#include <iostream>

using namespace ns3;
using namespace ns3::ft;

namespace
{

constexpr const char* FOLLOW = "ns3::ft::ElectionAgent::Follow";

/** Runs the experiments, prints a table for each, and keeps the worst exit status. */
class Study
{
  public:
    uint32_t largest = 0;
    uint32_t runs = 0;
    FollowChoice follow = FollowChoice::RANDOM;
    int status = 0;

    void Conjecture()
    {
        Head("The O(n) conjecture: the guards under the central daemon, worst of the runs",
             {"D", "clean moves", "rounds", "bad moves", "rounds", "rounds/n"});
        ForEachGraph([&](const Graph& graph, uint32_t diameter) {
            DaemonElection plan;
            const Effort clean = Measure(plan, graph);
            plan.corrupt = true;
            const Effort bad = Measure(plan, graph);
            PrintRow(std::cout,
                     graph.GetName(),
                     {Concat(diameter),
                      Concat(clean.moves),
                      Concat(clean.rounds),
                      Concat(bad.moves),
                      Concat(bad.rounds),
                      Ratio(bad.rounds, graph.GetVertices().size())});
        });
    }

    void Exponential()
    {
        Head("The exponential schedule: the adversarial daemon, from a clean start",
             {"moves", "2^n - n - 1", "rounds"});
        for (uint32_t n = 4; n <= std::min(20U, largest / 4); n += 4)
        {
            DaemonElection plan;
            plan.daemon = DaemonKind::ADVERSARIAL;
            const Graph line = LoadTopology(Concat("line:", n));
            const Effort effort = Measure(plan, line);
            PrintRow(std::cout,
                     line.GetName(),
                     {Concat(effort.moves), Concat((1U << n) - n - 1), Concat(effort.rounds)});
        }
    }

    void CountToN()
    {
        Head("The count to N: synchronous rounds after the leader crashes, worst of the runs",
             {"D", "guards", "doubling", "filtered", "doubling/D", "speed-up"});
        ForEachGraph([&](const Graph& graph, uint32_t diameter) {
            DaemonElection plan;
            plan.daemon = DaemonKind::SYNCHRONOUS;
            plan.faults.Crash(Seconds(1), graph.GetVertices().size() - 1);
            const uint64_t guards = Measure(plan, graph).rounds;
            plan.dropCrashed = true;
            const uint64_t filtered = Measure(plan, graph).rounds;
            plan.dropCrashed = false;
            plan.algorithm = "doubling";
            const uint64_t doubling = Measure(plan, graph).rounds;
            PrintRow(std::cout,
                     graph.GetName(),
                     {Concat(diameter),
                      Concat(guards),
                      Concat(doubling),
                      Concat(filtered),
                      Ratio(doubling, diameter),
                      Ratio(guards, doubling)});
        });
    }

    void OnTheNetwork()
    {
        Head("On the network: time until all leaders are right after the leader crashes",
             {"guards", "doubling", "speed-up"});
        const uint32_t n = std::min(largest, 256U);
        for (uint32_t run = 1; run <= runs; ++run)
        {
            const Graph graph = LoadTopology(Concat("random:", n, ':', run));
            std::vector<Nanos> times;
            for (const char* algorithm : {"guards", "doubling"})
            {
                ElectionHelper helper;
                helper.Set("Algorithm", StringValue(algorithm));
                const auto election = helper.Install(graph);
                election->AssignStreams(0);
                election->Inject(FaultSchedule().Crash(Seconds(2), n - 1));
                times.push_back(Take(election->Run()).toLeaders.value_or(Effort()).time);
                Simulator::Destroy();
            }
            PrintRow(std::cout,
                     graph.GetName(),
                     {FormatTime(times[0]),
                      FormatTime(times[1]),
                      Ratio(times[0].count(), times[1].count())});
        }
    }

  private:
    static void Head(const char* title, const std::vector<std::string>& columns)
    {
        PrintRow(std::cout << '\n' << title << '\n', "", columns);
    }

    static std::string Ratio(double x, double y)
    {
        return Concat(std::fixed, std::setprecision(2), x / y);
    }

    template <typename Visit>
    void ForEachGraph(Visit visit) const
    {
        for (const std::string_view shape : {"random:", "grid:", "line:"})
        {
            for (uint32_t side = 4; side * side <= largest; side *= 2)
            {
                const Graph graph = LoadTopology(shape == "grid:" ? Concat(shape, side, 'x', side)
                                                                  : Concat(shape, side * side));
                visit(graph, Adjacency(side * side, graph.GetEdges()).GetDiameter());
            }
        }
    }

    Episode Take(const ElectionReport& report)
    {
        if (report.GetVerdict() != Verdict::HELD)
        {
            std::cout << report;
            status = 2;
        }
        return report.episodes.back();
    }

    Effort Measure(DaemonElection plan, const Graph& graph)
    {
        Effort worst;
        plan.follow = follow;
        for (plan.stream = 0; plan.stream < runs; ++plan.stream)
        {
            const Effort effort = Take(plan.Run(graph)).toTree.value_or(Effort());
            worst.moves = std::max(worst.moves, effort.moves);
            worst.rounds = std::max(worst.rounds, effort.rounds);
        }
        return worst;
    }
};

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram([&] {
        Study study;
        Flags flags(__FILE__, "Tabulates moves and rounds against the size and the diameter D.");
        flags.Add("largest", "the most nodes of a graph", "1024", [&](const std::string& text) {
            study.largest = ParseCount(text, 16, 4096);
        });
        flags.Add("runs", "runs of each experiment", "3", [&](const std::string& text) {
            study.runs = ParseCount(text, 1, 1000);
        });
        flags.AddAttribute("follow",
                           "which of several neighbours a node follows: random, best or worst",
                           FOLLOW);
        flags.Parse(argc, argv);
        const std::string follow = ShowDefault(FindAttribute(FOLLOW));
        study.follow = At(flags.Describe("follow"), [&] { return ParseFollowChoice(follow); });
        // No other attribute could hold for all of the tables.
        flags.GetChoices().Check({{{FOLLOW, follow}}, {}});

        std::cout << "Seed " << Summary().seed << ", run " << Summary().run << '\n';
        study.Conjecture();
        study.Exponential();
        study.CountToN();
        study.OnTheNetwork();
        return study.status;
    });
}
