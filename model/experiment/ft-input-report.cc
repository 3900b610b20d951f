// SPDX-License-Identifier: GPL-2.0-only

#include "ft-input-report.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <algorithm>

namespace ns3::ft
{

void
InputReport::AddFacts(std::vector<Fact>& facts) const
{
    if (topology)
    {
        facts.push_back({"/topology/format", topology->format});
        for (const auto& [name, count] : {std::pair("nodes", topology->nodes),
                                          {"links", topology->links},
                                          {"default_delays", topology->defaultDelays},
                                          {"default_rates", topology->defaultRates}})
        {
            facts.push_back({Concat("/topology/", name), static_cast<int64_t>(count)});
        }
        facts.push_back({"/topology/unused_fields", EmptyList()});
        for (const std::string& field : topology->unusedFields)
        {
            facts.push_back({"/topology/unused_fields/-", field});
        }
    }
    facts.push_back({"/faults_without_leader", static_cast<int64_t>(leaderless.size())});
    facts.push_back({"/fault_hits", EmptyList()});
    for (std::size_t row = 0; row < hits.size(); ++row)
    {
        const std::string path = Concat("/fault_hits/", row);
        facts.push_back({path + "/row", hits[row].place});
        facts.push_back({path + "/action", std::string(GetName(hits[row].action))});
        const char* role = "/target";
        for (const auto& [position, vertex, isObvious] : hits[row].vertices)
        {
            facts.push_back({path + role + "/position", int64_t{position}});
            facts.push_back({path + role + "/id", vertex.id});
            facts.push_back({path + role + "/label", vertex.label});
            role = "/peer";
        }
    }
}

std::ostream&
operator<<(std::ostream& out, const InputReport& report)
{
    constexpr std::size_t MOST_SHOWN = 20;
    if (report.topology)
    {
        out << *report.topology << '\n';
    }
    std::size_t count = 0;
    for (const FaultHit& hit : report.hits)
    {
        if (!std::ranges::all_of(hit.vertices, &FaultNames::Mention::isObvious) &&
            ++count <= MOST_SHOWN)
        {
            const char* joint = " hits";
            out << hit.place << ": " << GetName(hit.action);
            for (const auto& [position, vertex, isObvious] : hit.vertices)
            {
                out << joint << " id " << Quote(vertex.id) << " ("
                    << (vertex.label.empty() ? "" : Quote(vertex.label) + ", ") << "position "
                    << position << ')';
                joint = " and";
            }
            out << '\n';
        }
    }
    if (count > MOST_SHOWN)
    {
        out << "summary.json lists these rows and " << count - MOST_SHOWN << " more.\n";
    }
    if (!report.leaderless.empty())
    {
        out << CountOf(report.leaderless.size(), "fault", "faults")
            << " found no leader and did nothing, first at " << FormatInstant(report.leaderless[0])
            << ".\n";
    }
    return out;
}

} // namespace ns3::ft
