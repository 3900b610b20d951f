// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ELECTION_MONITOR_H
#define FT_ELECTION_MONITOR_H

#include "ns3/ft-convergence-log.h"
#include "ns3/ft-election-report.h"
#include "ns3/ft-event-log.h"
#include "ns3/ft-graph.h"
#include "ns3/ft-result-folder.h"

namespace ns3::ft
{

/**
 * Checks the nodes' outputs against the truth, piece by piece.
 *
 * Convergence: after each fault, every leader and distance becomes right within the allowance.
 * Closure: a piece that has been right for longer than the quiet time stays right until a fault.
 */
class ElectionMonitor
{
  public:
    /** The meter gives the effort so far, and the log gets each new leader. */
    ElectionMonitor(std::vector<ElectionId> ids, std::function<Effort()> meter, EventLog& log);

    /** Starts its tables, with this topology. Call it before any output. */
    void StartTables(ResultFolder& folder, const Graph& graph);
    /** The quiet time must outlast whatever caches and packets in flight can hide. */
    void SetPatience(Nanos quiet, Nanos allowance);

    /** Starts an episode, before the fault shows. Nothing is judged until SetTruth. */
    void OnFault(const std::string& cause);
    void SetTruth(std::shared_ptr<const Electorate> truth);
    /** Takes a node's output. That of a start is logged even if it is the same as before. */
    void OnOutput(uint32_t node, const Standing& standing, bool start = false);

    /** Of the live nodes that hold themselves to lead, the one that most live nodes follow. */
    std::optional<uint32_t> FindLeader(const std::vector<bool>& up) const;
    /** For how long every node has been right; negative if one is wrong. */
    Nanos GetTimeRight() const;
    /** Whether the present episode has outlasted the allowance. */
    bool IsOverdue() const;
    /** Adds the verdicts, shares, episodes, pieces and tree to a report. */
    void Judge(ElectionReport& report) const;
    void FinishTables(const ResultFolder& folder, const ElectionReport& report);

  private:
    struct PieceState
    {
        uint32_t wrong = 0;
        Nanos rightSince{};
    };

    /** Sums over the time in which a node was up, in nanoseconds. */
    struct Tally
    {
        Nanos until{};
        double time = 0;
        double timeAllRight = 0;
        double nodeTime = 0;
        double nodeTimeRight = 0;
    };

    /** The tally up to now; take it before the counts of nodes change. */
    Tally GetTally() const;
    bool HasRightLeader(uint32_t node) const;
    bool IsRight(uint32_t node) const;
    void Count(uint32_t node, bool hadRightLeader, bool wasRight);
    std::string Describe(uint32_t node) const;
    Property JudgeConvergence() const;
    void JudgePredicates(ElectionReport& report) const;

    std::vector<ElectionId> m_ids;
    std::function<Effort()> m_meter;
    Nanos m_quiet = NEVER;
    Nanos m_allowance = NEVER;

    std::vector<Standing> m_outputs;
    std::shared_ptr<const Electorate> m_truth; //!< null between a fault and its truth
    std::vector<PieceState> m_pieces;
    Tally m_tally;
    uint32_t m_nodesUp = 0;
    uint32_t m_wrongLeaders = 0;
    uint32_t m_wrong = 0;
    std::vector<Episode> m_episodes;
    Property m_convergence{"convergence"};
    Property m_closure{"closure"};

    EventLog& m_log;
    std::optional<ConvergenceLog> m_progress;
};

} // namespace ns3::ft

#endif // FT_ELECTION_MONITOR_H
