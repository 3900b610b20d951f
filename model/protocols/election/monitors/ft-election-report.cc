// SPDX-License-Identifier: GPL-2.0-only

#include "ft-election-report.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <cmath>

namespace ns3::ft
{

namespace
{

/** The measures that apply, as summary.json names them. */
std::array<std::pair<const char*, int64_t>, 3>
ListMeasures(const Effort& effort, bool daemon)
{
    if (daemon)
    {
        return {
            {{"rounds", effort.rounds}, {"steps", effort.time.count()}, {"moves", effort.moves}}};
    }
    return {
        {{"time_ns", effort.time.count()}, {"messages", effort.messages}, {"bytes", effort.bytes}}};
}

void
AddEffort(std::vector<Fact>& facts,
          const std::string& path,
          const std::optional<Effort>& effort,
          bool daemon)
{
    if (!effort)
    {
        return facts.push_back({path, {}});
    }
    for (const auto& [name, count] : ListMeasures(*effort, daemon))
    {
        facts.push_back({path + '/' + name, count});
    }
}

std::vector<std::string>
ShowEfforts(const std::optional<Effort>& leaders, const std::optional<Effort>& tree, bool daemon)
{
    const auto length = [daemon](const Effort& effort) {
        return daemon ? std::to_string(effort.rounds) : FormatTime(effort.time);
    };
    const auto measures = ListMeasures(tree.value_or(Effort()), daemon);
    return {leaders ? length(*leaders) : "-",
            tree ? length(*tree) : "-",
            tree ? std::to_string(measures[1].second) : "-",
            tree ? std::to_string(measures[2].second) : "-"};
}

/** Rounds down, so that 100% means always. */
std::string
ShowShare(double share)
{
    return Concat(std::floor(share * 1e4) / 100, '%');
}

void
PrintEpisodes(std::ostream& out, const ElectionReport& report)
{
    constexpr std::size_t SHOWN = 20;
    const bool daemon = !report.daemon.empty();
    PrintRow(out << '\n',
             daemon ? "rounds to stabilize" : "time to stabilize",
             {"leaders", "tree", daemon ? "steps" : "messages", daemon ? "moves" : "bytes"});
    for (std::size_t i = 0; i < std::min(report.episodes.size(), SHOWN); ++i)
    {
        const Episode& episode = report.episodes[i];
        PrintRow(out,
                 (daemon ? "" : FormatTime(episode.start.time) + ": ") + episode.cause,
                 ShowEfforts(episode.toLeaders, episode.toTree, daemon));
    }
    if (report.episodes.size() > SHOWN)
    {
        out << "and " << report.episodes.size() - SHOWN << " more, in summary.json\n";
    }
    auto whole = ShowEfforts({}, report.total, daemon);
    whole[0].clear();
    whole[2] = daemon ? std::to_string(report.steps) : whole[2];
    PrintRow(out, "whole run", whole);
    for (const auto& [guard, count] : report.firings)
    {
        out << (guard == report.firings[0].first ? "\nFirings: " : ", ") << guard << ' ' << count;
    }
    out << (daemon ? "\n" : "");
}

} // namespace

std::string
ElectionReport::ToJson() const
{
    Summary summary = static_cast<const Summary&>(*this);
    auto& list = summary.facts;
    const auto count = [&](const std::string& path, std::size_t number) {
        list.push_back({path, static_cast<int64_t>(number)});
    };
    const bool isDaemon = !daemon.empty();
    inputs.AddFacts(list);
    list.push_back({"/topology/name", topology});
    count("/topology/nodes", nodes);
    count("/topology/links", links);
    list.push_back({"/election/algorithm", algorithm});
    list.push_back({"/election/daemon", isDaemon ? Fact::Value(daemon) : Fact::Value()});
    list.push_back({"/election/period_ns", isDaemon ? Fact::Value() : period});
    list.push_back({"/election/hold_time_ns", isDaemon ? Fact::Value() : holdTime});
    count("/faults_past_the_end", faultsPastTheEnd);
    Effort whole = total;
    whole.time = isDaemon ? Nanos(steps) : total.time;
    AddEffort(list, "/metrics/total", whole, isDaemon);
    list.push_back({"/metrics/right_leader/time_share",
                    rightLeader ? Fact::Value(rightLeader->ofTime) : Fact::Value()});
    list.push_back({"/metrics/right_leader/node_time_share",
                    rightLeader ? Fact::Value(rightLeader->ofNodeTime) : Fact::Value()});
    for (const auto& [guard, fired] : firings)
    {
        count("/metrics/firings/" + guard, fired);
    }
    for (std::size_t i = 0; i < episodes.size(); ++i)
    {
        const std::string path = Concat("/episodes/", i);
        list.push_back({path + "/time_ns", episodes[i].start.time});
        list.push_back({path + "/cause", episodes[i].cause});
        AddEffort(list, path + "/to_leaders", episodes[i].toLeaders, isDaemon);
        AddEffort(list, path + "/to_tree", episodes[i].toTree, isDaemon);
    }
    list.push_back({"/pieces", EmptyList()});
    for (std::size_t i = 0; i < pieces.size(); ++i)
    {
        const std::string path = Concat("/pieces/", i);
        const ElectionId id = pieces[i].leader.GetId();
        list.push_back(
            {path + "/leader",
             id > INT64_MAX ? Fact::Value(std::to_string(id)) : static_cast<int64_t>(id)});
        count(path + "/nodes", pieces[i].size);
        count(path + "/depth", pieces[i].depth);
        count(path + "/wrong_nodes", pieces[i].wrongNodes);
    }
    return summary.ToJson();
}

void
ElectionReport::WriteDot(std::ostream& out) const
{
    out << "digraph tree {\n  rankdir=BT;\n";
    for (const auto& [id, standing] : members)
    {
        out << "  " << id << " [leader=" << standing.leader.GetId()
            << ", hops=" << standing.distance
            << (standing.leader.GetId() == id ? ", shape=doublecircle];\n" : "];\n");
        if (standing.parent)
        {
            out << "  " << id << " -> " << *standing.parent << ";\n";
        }
    }
    out << "}\n";
}

std::ostream&
operator<<(std::ostream& out, const ElectionReport& report)
{
    constexpr std::size_t PIECES_SHOWN = 3;
    out << report.DescribeInterruption() << report.inputs << report.topology << ": "
        << CountOf(report.nodes, "node", "nodes") << ", " << CountOf(report.links, "link", "links")
        << "; seed " << report.seed << ", run " << report.run << "\nAlgorithm " << report.algorithm;
    if (report.daemon.empty())
    {
        out << ", by beacons: period " << FormatTime(report.period) << ", hold time "
            << FormatTime(report.holdTime) << '\n';
    }
    else
    {
        out << ", under the " << report.daemon << " daemon\n";
    }
    for (std::size_t i = 0; i < std::min(report.pieces.size(), PIECES_SHOWN); ++i)
    {
        const auto& piece = report.pieces[i];
        out << "Leader " << piece.leader << " of " << CountOf(piece.size, "node", "nodes")
            << ", depth " << piece.depth
            << (piece.wrongNodes > 0 ? Concat("; ", piece.wrongNodes, " still wrong\n") : "\n");
    }
    if (report.pieces.size() > PIECES_SHOWN)
    {
        out << "and "
            << CountOf(report.pieces.size() - PIECES_SHOWN, "more piece\n", "more pieces\n");
    }
    if (report.rightLeader)
    {
        out << "Right leader: at all nodes " << ShowShare(report.rightLeader->ofTime)
            << " of the time, at the average node " << ShowShare(report.rightLeader->ofNodeTime)
            << '\n';
    }
    if (report.faultsPastTheEnd > 0)
    {
        out << "Faults that the run did not reach: " << report.faultsPastTheEnd << '\n';
    }
    out << '\n';
    for (const Property& property : report.properties)
    {
        out << property;
    }
    PrintEpisodes(out, report);
    return out << report.appendix;
}

} // namespace ns3::ft
