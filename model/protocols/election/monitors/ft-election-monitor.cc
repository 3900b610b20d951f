// SPDX-License-Identifier: GPL-2.0-only

#include "ft-election-monitor.h"

#include "ns3/ft-error.h"
#include "ns3/ft-result-tables.h"
#include "ns3/ft-text.h"

#include <algorithm>
#include <unordered_map>

namespace ns3::ft
{

namespace
{

void
Blame(Property& property, Verdict verdict, const std::function<std::string()>& witness)
{
    if (verdict > property.verdict)
    {
        property.verdict = verdict;
        property.witness = witness();
    }
}

} // namespace

ElectionMonitor::ElectionMonitor(std::vector<ElectionId> ids,
                                 std::function<Effort()> meter,
                                 EventLog& log)
    : m_ids(std::move(ids)),
      m_meter(std::move(meter)),
      m_outputs(m_ids.size()),
      m_log(log)
{
}

void
ElectionMonitor::StartTables(ResultFolder& folder, const Graph& graph)
{
    folder.Reserve({"convergence.csv", "tree.dot"});
    m_progress.emplace(folder.GetStagingPath() + "/convergence.csv");
    WriteTopology(folder.GetStagingPath(), graph, m_ids);
}

void
ElectionMonitor::SetPatience(Nanos quiet, Nanos allowance)
{
    m_quiet = quiet;
    m_allowance = allowance;
}

void
ElectionMonitor::OnFault(const std::string& cause)
{
    const Effort now = m_meter();
    if (m_episodes.empty() || m_episodes.back().start.time != now.time)
    {
        // An episode that the next fault cuts short says nothing.
        if (const Property last = JudgeConvergence(); last.verdict == Verdict::FAILED)
        {
            m_convergence = last;
        }
        m_episodes.push_back({cause, now});
    }
    else if (std::string& first = m_episodes.back().cause; first != cause && first.back() != '+')
    {
        first += " +";
    }
    m_truth = nullptr;
}

ElectionMonitor::Tally
ElectionMonitor::GetTally() const
{
    Tally tally = m_tally;
    tally.until = m_meter().time;
    const auto passed = static_cast<double>((tally.until - m_tally.until).count());
    if (m_nodesUp > 0)
    {
        tally.time += passed;
        tally.timeAllRight += m_wrongLeaders == 0 ? passed : 0;
        tally.nodeTime += passed * m_nodesUp;
        tally.nodeTimeRight += passed * (m_nodesUp - m_wrongLeaders);
    }
    return tally;
}

bool
ElectionMonitor::HasRightLeader(uint32_t node) const
{
    return m_outputs[node].leader ==
           m_truth->ranks[m_truth->pieces[m_truth->places[node].piece].leader];
}

bool
ElectionMonitor::IsRight(uint32_t node) const
{
    return HasRightLeader(node) && m_outputs[node].distance == int64_t{m_truth->places[node].hops};
}

void
ElectionMonitor::SetTruth(std::shared_ptr<const Electorate> truth)
{
    m_tally = GetTally();
    m_truth = std::move(truth);
    m_nodesUp = std::ranges::count(m_truth->up, true);
    Episode& episode = m_episodes.back();
    m_pieces.assign(m_truth->pieces.size(), {0, episode.start.time});
    m_wrong = 0;
    m_wrongLeaders = 0;
    for (uint32_t node = 0; node < m_ids.size(); ++node)
    {
        if (m_truth->up[node] && !IsRight(node))
        {
            ++m_pieces[m_truth->places[node].piece].wrong;
            ++m_wrong;
            m_wrongLeaders += HasRightLeader(node) ? 0 : 1;
        }
    }
    episode.toLeaders = m_wrongLeaders == 0 ? std::optional(Effort()) : std::nullopt;
    episode.toTree = m_wrong == 0 ? std::optional(Effort()) : std::nullopt;
    if (m_progress)
    {
        m_progress->StartEpisode({episode.start.time, m_wrongLeaders, m_wrong});
    }
}

void
ElectionMonitor::OnOutput(uint32_t node, const Standing& standing, bool start)
{
    if (m_log.IsHeard() && (start || !standing.IsLevelWith(m_outputs[node])))
    {
        m_log.Publish({m_meter().time,
                       m_ids[node],
                       "leader",
                       standing.leader.GetId(),
                       std::to_string(standing.distance)});
    }
    const bool judged = m_truth && m_truth->up[node];
    const bool hadRightLeader = judged && HasRightLeader(node);
    const bool wasRight = judged && IsRight(node);
    m_outputs[node] = standing;
    if (judged)
    {
        Count(node, hadRightLeader, wasRight);
    }
    if (judged && m_progress &&
        (wasRight != IsRight(node) || hadRightLeader != HasRightLeader(node)))
    {
        m_progress->Update({m_meter().time, m_wrongLeaders, m_wrong});
    }
}

void
ElectionMonitor::Count(uint32_t node, bool hadRightLeader, bool wasRight)
{
    Episode& episode = m_episodes.back();
    const auto spentIfNone = [&](uint32_t wrong) {
        return wrong == 0 ? std::optional(m_meter() - episode.start) : std::nullopt;
    };
    if (hadRightLeader != HasRightLeader(node))
    {
        m_tally = GetTally();
        episode.toLeaders = spentIfNone(hadRightLeader ? ++m_wrongLeaders : --m_wrongLeaders);
    }
    if (wasRight == IsRight(node))
    {
        return;
    }
    episode.toTree = spentIfNone(wasRight ? ++m_wrong : --m_wrong);
    PieceState& piece = m_pieces[m_truth->places[node].piece];
    if (!wasRight && --piece.wrong == 0)
    {
        piece.rightSince = m_meter().time;
    }
    else if (wasRight && piece.wrong++ == 0 && m_meter().time - piece.rightSince > m_quiet)
    {
        Blame(m_closure, Verdict::FAILED, [&] {
            return Concat("at ",
                          FormatInstant(m_meter().time),
                          ", with no fault, ",
                          Describe(node),
                          "; its piece had been right since ",
                          FormatInstant(piece.rightSince));
        });
    }
}

std::optional<uint32_t>
ElectionMonitor::FindLeader(const std::vector<bool>& up) const
{
    std::unordered_map<ElectionId, uint32_t> followers;
    for (uint32_t node = 0; node < m_ids.size(); ++node)
    {
        followers[m_outputs[node].leader.GetId()] += up[node] ? 1 : 0;
    }
    const auto weigh = [&](uint32_t node) {
        return std::pair(followers[m_ids[node]], m_outputs[node].leader);
    };
    std::optional<uint32_t> leader;
    for (uint32_t node = 0; node < m_ids.size(); ++node)
    {
        if (up[node] && m_outputs[node].leader.GetId() == m_ids[node] &&
            (!leader || weigh(*leader) < weigh(node)))
        {
            leader = node;
        }
    }
    return leader;
}

Nanos
ElectionMonitor::GetTimeRight() const
{
    if (!m_truth || !m_episodes.back().toTree)
    {
        return Nanos(-1);
    }
    return m_meter().time - m_episodes.back().start.time -
           m_episodes.back().toTree.value_or(Effort()).time;
}

bool
ElectionMonitor::IsOverdue() const
{
    return !m_episodes.empty() && m_meter().time - m_episodes.back().start.time >= m_allowance;
}

std::string
ElectionMonitor::Describe(uint32_t node) const
{
    const auto [piece, hops] = m_truth->places[node];
    return Concat("node ",
                  m_ids[node],
                  " has leader ",
                  m_outputs[node].leader,
                  " at distance ",
                  m_outputs[node].distance,
                  ", where ",
                  m_truth->ranks[m_truth->pieces[piece].leader],
                  " at ",
                  hops,
                  " is right");
}

Property
ElectionMonitor::JudgeConvergence() const
{
    Property convergence = m_convergence;
    for (uint32_t node = 0; m_truth && m_wrong > 0 && node < m_ids.size(); ++node)
    {
        if (m_truth->up[node] && !IsRight(node))
        {
            Blame(convergence, IsOverdue() ? Verdict::FAILED : Verdict::UNDECIDED, [&] {
                return Concat("after '", m_episodes.back().cause, "', ", Describe(node));
            });
            break;
        }
    }
    return convergence;
}

void
ElectionMonitor::JudgePredicates(ElectionReport& report) const
{
    std::array<Property, 4> found = {{{"gp1"}, {"gp2"}, {"gp3"}, {"spanning_tree"}}};
    const Verdict broken = IsOverdue() ? Verdict::FAILED : Verdict::UNDECIDED;
    for (uint32_t node = 0; node < m_ids.size(); ++node)
    {
        if (!m_truth->up[node])
        {
            continue;
        }
        const Standing& mine = m_outputs[node];
        const bool leads = m_truth->places[node].hops == 0;
        bool followsOne = false;
        bool couldBeCloser = false;
        bool parentIsRight = leads && !mine.parent;
        for (const uint32_t other : m_truth->links[node])
        {
            const int64_t through = int64_t{m_outputs[other].distance} + 1;
            followsOne = followsOne || through == mine.distance;
            couldBeCloser = couldBeCloser || through < mine.distance;
            parentIsRight =
                parentIsRight || (mine.parent == m_ids[other] &&
                                  m_truth->places[other].hops + 1 == m_truth->places[node].hops);
        }
        const auto check = [&](Property& property, bool holds) {
            Blame(property, holds ? Verdict::HELD : broken, [&] { return Describe(node); });
        };
        check(found[0], !leads || IsRight(node));
        check(found[1], leads || (HasRightLeader(node) && followsOne));
        check(found[2], leads || !couldBeCloser);
        if (!parentIsRight)
        {
            Blame(found[3], GetTimeRight() > m_quiet ? Verdict::FAILED : broken, [&] {
                return Concat("node ",
                              m_ids[node],
                              mine.parent ? Concat(" has the parent ",
                                                   *mine.parent,
                                                   ", which is not one hop nearer the leader")
                                          : " has no parent");
            });
        }
        report.members.push_back({m_ids[node], mine});
    }
    report.properties.insert(report.properties.end(), found.begin(), found.end());
}

void
ElectionMonitor::Judge(ElectionReport& report) const
{
    report.total = m_meter();
    report.duration = report.total.time;
    report.nodes = m_ids.size();
    report.episodes = m_episodes;
    if (const Tally tally = GetTally(); tally.time > 0)
    {
        report.rightLeader = {tally.timeAllRight / tally.time,
                              tally.nodeTimeRight / tally.nodeTime};
    }
    Property closure = m_closure;
    if (GetTimeRight() <= m_quiet)
    {
        Blame(closure, Verdict::UNDECIDED, [] {
            return "the run ended before all had stayed right";
        });
    }
    report.properties = {JudgeConvergence(), closure};
    if (!m_truth)
    {
        return;
    }
    JudgePredicates(report);
    for (std::size_t i = 0; i < m_pieces.size(); ++i)
    {
        const Electorate::Piece& piece = m_truth->pieces[i];
        report.pieces.push_back(
            {m_truth->ranks[piece.leader], piece.size, piece.depth, m_pieces[i].wrong});
    }
    std::ranges::stable_sort(report.pieces,
                             [](const auto& x, const auto& y) { return x.size > y.size; });
}

void
ElectionMonitor::FinishTables(const ResultFolder& folder, const ElectionReport& report)
{
    std::exchange(m_progress, std::nullopt).value().Close();
    const std::string path = folder.GetStagingPath() + "/tree.dot";
    std::ofstream dot(path);
    report.WriteDot(dot);
    dot.close();
    if (!dot)
    {
        Refuse(path, ": could not be written in full; is the disk full?");
    }
}

} // namespace ns3::ft
