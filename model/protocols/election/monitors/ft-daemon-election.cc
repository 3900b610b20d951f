// SPDX-License-Identifier: GPL-2.0-only

#include "ft-daemon-election.h"

#include "ns3/ft-attended-run.h"
#include "ns3/ft-cells.h"
#include "ns3/ft-election-agent.h"
#include "ns3/ft-election-monitor.h"
#include "ns3/ft-error.h"
#include "ns3/ft-experiment.h"
#include "ns3/ft-text.h"

#include <algorithm>
#include <map>
#include <set>

namespace ns3::ft
{

namespace
{

/** One run of a DaemonElection. */
class DaemonRun : public Experiment, private FaultState
{
  public:
    DaemonRun(const DaemonElection& plan, const Graph& graph)
        : m_plan(plan),
          m_graph(graph),
          m_ids(GetElectionIds(graph)),
          m_rule(ElectionRule::Create(plan.algorithm, ChooseMaxNodes(plan.maxNodes, m_ids.size()))),
          m_ranks(RankAll(m_ids, plan.value)),
          m_up(m_ids.size(), true),
          m_incarnations(m_ids.size()),
          m_draw(MakeDraw(plan.stream)),
          m_index(m_ids),
          m_state(m_rule, Survey()),
          m_daemon(m_state, plan.daemon, plan.follow, m_draw),
          m_monitor(m_ids, [this] { return GetEffort(); }, m_events)
    {
        m_topology = graph.GetName();
        m_inputs.topology = graph.Summarize();
        m_targets.names = NameNodes(graph.GetVertices(), m_ids, m_index);
        GroupByTime();
        Note(plan.notes);
    }

    ElectionReport Run()
    {
        if (!m_plan.out.empty())
        {
            WriteTo(m_plan.out);
            m_monitor.StartTables(*GetFolder(), m_graph);
        }
        m_monitor.OnFault("start");
        for (uint32_t node = 0; node < m_ids.size(); ++node)
        {
            if (m_plan.corrupt)
            {
                m_state.Corrupt(node, m_draw);
            }
            m_monitor.OnOutput(node, m_state.GetOutput(node), true);
        }
        std::size_t unreached = 0;
        bool goesOn = true;
        for (const auto& [time, instant] : m_instants)
        {
            if (goesOn && time <= m_plan.until)
            {
                m_waited += std::max(Nanos(0), time - GetEffort().time);
                Strike(instant);
                goesOn = Settle();
            }
            else
            {
                unreached += instant.faults.size() + instant.values.size();
            }
        }
        if (goesOn && m_plan.until != NEVER)
        {
            m_waited += m_plan.until - GetEffort().time;
        }
        return Conclude(unreached);
    }

  private:
    struct Instant
    {
        std::vector<PlannedFault*> ending;
        std::vector<PlannedFault*> faults;
        std::vector<std::pair<uint32_t, uint32_t>> values;
    };

    static std::vector<Rank> RankAll(const std::vector<ElectionId>& ids, uint32_t value)
    {
        std::vector<Rank> ranks;
        ranks.reserve(ids.size());
        for (const ElectionId id : ids)
        {
            ranks.emplace_back(id, value);
        }
        return ranks;
    }

    static Draw MakeDraw(int64_t stream)
    {
        const auto random = CreateObject<UniformRandomVariable>();
        random->SetStream(stream);
        return DrawFrom(random);
    }

    void Check(const PlannedFault& fault, const Fault& /*row*/) const
    {
        if (!IsOneOf(GetName(fault.action),
                     "crash recover router-crash router-recover link-down link-up partition heal "
                     "corrupt cut mend"))
        {
            Refuse(GetName(fault.action), " has no meaning under a daemon");
        }
        if (GetForm(fault.action).scope == ActionForm::LINK &&
            !std::ranges::binary_search(m_graph.GetEdges(),
                                        Order(fault.GetVertex(), fault.GetPeerVertex()),
                                        {},
                                        [](const Edge& edge) { return std::pair(edge.a, edge.b); }))
        {
            fault.RefuseMissingLink(m_targets.names);
        }
    }

    static std::pair<uint32_t, uint32_t> Order(uint32_t a, uint32_t b)
    {
        return std::minmax(a, b);
    }

    void GroupByTime()
    {
        m_faults = PlanFaults(m_plan.faults,
                              m_targets.names,
                              std::bind_front(&DaemonRun::Check, this),
                              m_inputs.hits);
        std::ranges::stable_sort(m_faults, {}, &PlannedFault::time);
        for (PlannedFault& fault : m_faults)
        {
            m_instants[fault.time].faults.push_back(&fault);
            if (fault.lasts > Nanos(0))
            {
                m_instants[fault.GetEnd()].ending.push_back(&fault);
            }
        }
        for (const ValueChange& change : m_plan.values)
        {
            const uint32_t node = At(change.place, [&] { return m_index.Get(change.node); });
            m_instants[change.time].values.emplace_back(node, change.value);
        }
    }

    Nanos GetTime() const override
    {
        return GetEffort().time;
    }

    Effort GetEffort() const
    {
        const Daemon::Counts& counts = m_daemon.GetCounts();
        return {m_waited + Nanos(counts.steps), 0, 0, counts.moves, counts.rounds};
    }

    std::shared_ptr<const Electorate> Survey()
    {
        std::vector<Edge> edges = m_graph.GetEdges();
        const auto isCut = [&](const Edge& edge) {
            return m_cut.count({edge.a, edge.b}) + m_partitioned.count(edge.a) +
                           m_partitioned.count(edge.b) >
                       0 ||
                   GetPairs().Get(edge.a, edge.b).isCut;
        };
        std::erase_if(edges, isCut);
        m_electorate = std::make_shared<Electorate>(m_ranks, m_up, std::move(edges));
        return m_electorate;
    }

    bool IsHostUp(uint32_t node) const override
    {
        return m_up[node];
    }

    void SetHostUp(uint32_t node, bool up) override
    {
        if (m_up[node] == up)
        {
            return;
        }
        m_up[node] = up;
        const Incarnation incarnation = up ? ++m_incarnations[node] : m_incarnations[node];
        m_events.Publish(
            {GetTime(), m_ids[node], up ? "recover" : "crash", {}, Concat(incarnation)});
        if (up)
        {
            m_state.Reset(node);
            m_monitor.OnOutput(node, m_state.GetOutput(node), true);
        }
    }

    /** A node is its own router. */
    void SetRouterUp(uint32_t node, bool up) override
    {
        SetHostUp(node, up);
    }

    void SetLinkUp(uint32_t a, uint32_t b, bool up) override
    {
        up ? void(m_cut.erase(Order(a, b))) : void(m_cut.insert(Order(a, b)));
    }

    void SetPartitioned(uint32_t node, bool partitioned) override
    {
        partitioned ? void(m_partitioned.insert(node)) : void(m_partitioned.erase(node));
    }

    void Corrupt(uint32_t node) override
    {
        if (m_up[node])
        {
            m_state.Corrupt(node, m_draw);
            m_monitor.OnOutput(node, m_state.GetOutput(node));
        }
    }

    void Strike(const Instant& instant)
    {
        for (const PlannedFault* fault : instant.ending)
        {
            if (const auto lasting = m_lasting.extract(fault))
            {
                m_monitor.OnFault(NameCause(*fault, true, m_targets.names));
                Undo(*fault, lasting.mapped());
            }
        }
        for (PlannedFault* fault : instant.faults)
        {
            const auto leader = fault->NamesLeader() ? m_monitor.FindLeader(m_up) : std::nullopt;
            if (!fault->Resolve(leader, m_ids.size()))
            {
                m_inputs.leaderless.push_back(fault->time);
            }
            else if (!fault->IsVoid())
            {
                m_faultLog.Add(fault->time, FaultLog::ToRow(*fault, m_targets.names));
                m_monitor.OnFault(NameCause(*fault, false, m_targets.names));
                m_lasting.emplace(fault, Apply(*fault));
            }
        }
        for (const auto& [node, value] : instant.values)
        {
            m_monitor.OnFault(Concat("value ", m_ids[node]));
            m_ranks[node] = Rank(m_ids[node], value);
        }
        if (!instant.ending.empty() || !instant.faults.empty() || !instant.values.empty())
        {
            std::unordered_set<ElectionId> dropped;
            for (uint32_t node = 0; m_plan.dropCrashed && node < m_ids.size(); ++node)
            {
                if (!m_up[node])
                {
                    dropped.insert(m_ids[node]);
                }
            }
            m_state.Rewire(Survey(), std::move(dropped));
        }
        m_monitor.SetTruth(m_electorate);
        m_daemon.Restart();
    }

    bool Step()
    {
        constexpr uint64_t MOVES_BETWEEN_LOOKS = 256;
        if (const uint64_t moves = m_daemon.GetCounts().moves; m_complete && moves >= m_nextLook)
        {
            m_nextLook = moves + MOVES_BETWEEN_LOOKS;
            m_complete = Attendant::CarryOn(
                [&] { return Concat(moves, " moves; it runs until it is stable"); });
        }
        if (!m_complete || GetEffort().time >= m_plan.until)
        {
            return false;
        }
        const auto& moved = m_daemon.Step();
        for (const uint32_t node : moved)
        {
            m_monitor.OnOutput(node, m_state.GetOutput(node));
        }
        return !moved.empty();
    }

    /** Gives false if the moves or the time run out first, or the user interrupts. */
    bool Settle()
    {
        // Counting a false id out takes a few n^2 moves; the adversary can take 2^n.
        const uint64_t n = m_rule->GetLevels().back().bound + 1;
        const uint64_t counting = m_plan.daemon == DaemonKind::ADVERSARIAL
                                      ? 0
                                      : std::min<uint64_t>(20 * n * n, 2'000'000'000);
        const uint64_t limit =
            m_plan.maxMoves > 0 ? m_plan.maxMoves : GetEffort().moves + 10'000'000 + counting;
        // With one level the output is the whole state, so closure holds from the first step.
        m_monitor.SetPatience(m_rule->GetLevels().size() == 1 ? Nanos(0) : NEVER, NEVER);
        while (!m_state.IsSettled())
        {
            if (GetEffort().moves >= limit || !Step())
            {
                return false;
            }
        }
        // Levels above the output go on for O(n) rounds. A few show that it stays as it is.
        m_monitor.SetPatience(Nanos(0), Nanos(0));
        const uint64_t lastRound = GetEffort().rounds + 3;
        while (GetEffort().rounds < lastRound && GetEffort().moves < limit && Step())
        {
        }
        m_waited += Nanos(GetEffort().time < m_plan.until ? 1 : 0);
        return m_complete;
    }

    ElectionReport Conclude(std::size_t unreached)
    {
        for (uint32_t node = 0; node < m_ids.size(); ++node)
        {
            Standing standing = m_state.GetOutput(node);
            standing.parent = m_daemon.FindParent(node);
            if (m_up[node])
            {
                m_monitor.OnOutput(node, standing);
            }
        }
        ElectionReport report;
        Describe(report);
        report.faultsPastTheEnd = unreached;
        report.links = m_graph.GetEdges().size();
        report.algorithm = m_plan.algorithm;
        report.daemon = GetName(m_plan.daemon);
        report.steps = m_daemon.GetCounts().steps;
        for (const std::string& guard : m_rule->GetGuardNames())
        {
            report.firings.emplace_back(guard,
                                        m_daemon.GetCounts().firings.at(report.firings.size()));
        }
        m_monitor.Judge(report);
        if (const ResultFolder* folder = GetFolder())
        {
            m_monitor.FinishTables(*folder, report);
            Commit(report.ToJson());
        }
        return report;
    }

    const DaemonElection& m_plan;
    const Graph& m_graph;
    std::vector<ElectionId> m_ids;
    std::shared_ptr<const ElectionRule> m_rule;
    std::vector<Rank> m_ranks;
    std::vector<bool> m_up;
    std::vector<uint32_t> m_incarnations;
    std::set<std::pair<uint32_t, uint32_t>> m_cut;
    std::set<uint32_t> m_partitioned;
    std::shared_ptr<const Electorate> m_electorate;
    Nanos m_waited{};
    uint64_t m_nextLook = 0;
    Draw m_draw;
    IdIndex m_index;
    std::vector<PlannedFault> m_faults;
    std::map<const PlannedFault*, uint64_t> m_lasting; //!< with the numbers to undo them by
    std::map<Nanos, Instant> m_instants{{Nanos(0), {}}};
    SharedState m_state;
    Daemon m_daemon;
    ElectionMonitor m_monitor;
};

} // namespace

ElectionReport
DaemonElection::Run(const Graph& graph) const
{
    return CreateObject<DaemonRun>(*this, graph)->Run();
}

uint32_t
ChooseMaxNodes(uint32_t given, std::size_t nodes)
{
    if (given != 0 && given < nodes)
    {
        Refuse("a bound of ",
               given,
               " nodes is below the ",
               nodes,
               " that there are; it could elect several leaders");
    }
    return given != 0 ? given : nodes;
}

FaultNames
NameNodes(const std::vector<Vertex>& vertices,
          const std::vector<ElectionId>& ids,
          const IdIndex& index)
{
    return {vertices, {ids.begin(), ids.end()}, [&index](uint32_t id) { return index.Get(id); }};
}

std::string
NameCause(const PlannedFault& fault, bool ends, const FaultNames& names)
{
    return Concat(ends ? "end of " : "",
                  GetName(fault.action),
                  ' ',
                  names.Write(fault.target.hosts));
}

} // namespace ns3::ft
