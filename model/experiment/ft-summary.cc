// SPDX-License-Identifier: GPL-2.0-only

#include "ft-summary.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"
#include "ns3/rng-seed-manager.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <iomanip>
#include <utility>

namespace ns3::ft
{

namespace
{

using Json = nlohmann::ordered_json;

/** Raised when a field of summary.json or events.csv changes its meaning or goes away. */
constexpr int RESULT_FORMAT = 2;
constexpr int LABEL_WIDTH = 26;
constexpr int CELL_WIDTH = 12;

struct ToJsonValue
{
    template <typename Plain>
    Json operator()(const Plain& value) const
    {
        return value;
    }

    Json operator()(std::monostate /*nothing*/) const
    {
        return {};
    }

    Json operator()(EmptyList /*list*/) const
    {
        return Json::array();
    }

    Json operator()(Nanos time) const
    {
        return time.count();
    }

    Json operator()(const Statistics& statistics) const
    {
        Json json = {{"count", statistics.count}};
        for (const auto& [name, value] : {std::pair("min_ns", statistics.min),
                                          std::pair("mean_ns", statistics.mean),
                                          std::pair("p50_ns", statistics.p50),
                                          std::pair("p90_ns", statistics.p90),
                                          std::pair("p99_ns", statistics.p99),
                                          std::pair("max_ns", statistics.max)})
        {
            json[name] = statistics.count > 0 ? Json(value.count()) : Json();
        }
        for (const Nanos percentile : statistics.percentiles)
        {
            json["percentiles_ns"].push_back(percentile.count());
        }
        return json;
    }
};

Json
TextOrNull(const std::string& text)
{
    return text.empty() ? Json() : Json(text);
}

} // namespace

Summary::Summary()
    : seed(RngSeedManager::GetSeed()),
      run(RngSeedManager::GetRun())
{
}

Verdict
Summary::GetVerdict() const
{
    Verdict worst = Verdict::HELD;
    for (const Property& property : properties)
    {
        worst = property.promised ? std::max(worst, property.verdict) : worst;
    }
    return worst;
}

const Property*
Summary::FindProperty(const std::string& name) const
{
    const auto found = std::ranges::find_if(properties, [&](const auto& property) {
        return property.name == name;
    });
    return found != properties.end() ? &*found : nullptr;
}

const Property&
Summary::GetProperty(const std::string& name) const
{
    const Property* found = FindProperty(name);
    if (found == nullptr)
    {
        Refuse("the report has no property ", Quote(name));
    }
    return *found;
}

int
Summary::GetExitStatus() const
{
    return GetVerdict() == Verdict::FAILED ? 2 : complete ? 0 : 130;
}

std::string
Summary::DescribeInterruption() const
{
    return complete ? "" : "INCOMPLETE: the run was interrupted.\n";
}

std::string
Summary::ToJson() const
{
    Json json = {{"format", RESULT_FORMAT},
                 {"versions", {{"fault-tolerance", FT_VERSION}, {"ns-3", FT_NS3_VERSION}}},
                 {"verdict", GetName(GetVerdict())},
                 {"complete", complete},
                 {"seed", seed},
                 {"run", run},
                 {"duration_ns", duration.count()},
                 {"properties", Json::object()},
                 {"metrics", Json::object()},
                 {"settings", settings}};
    for (const Property& property : properties)
    {
        json["properties"][property.name] = {
            {"verdict", GetName(property.verdict)},
            {"promised", property.promised},
            {"witness", TextOrNull(property.witness)},
            {"broken_assumption", TextOrNull(property.brokenAssumption)}};
        if (!property.place.empty())
        {
            json["properties"][property.name]["place"] = property.place;
        }
    }
    for (const Fact& fact : facts)
    {
        json[Json::json_pointer(fact.path)] = std::visit(ToJsonValue(), fact.value);
    }
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::ostream&
operator<<(std::ostream& out, const Property& property)
{
    std::string label = property.name;
    std::ranges::replace(label, '_', ' ');
    const bool alarm = property.promised && property.verdict == Verdict::FAILED;
    out << std::left << std::setw(LABEL_WIDTH) << label + ' ' << std::right
        << (alarm ? "FAILED" : GetName(property.verdict))
        << (property.promised ? "\n" : " (not promised)\n");
    if (!property.witness.empty())
    {
        out << "  witness: " << property.witness << '\n';
    }
    if (!property.place.empty())
    {
        out << "  found " << property.place << '\n';
    }
    if (!property.brokenAssumption.empty())
    {
        out << "  broken assumption: " << property.brokenAssumption << '\n';
    }
    return out;
}

void
PrintRow(std::ostream& out, const std::string& label, const std::vector<std::string>& cells)
{
    out << std::left << std::setw(LABEL_WIDTH) << label << std::right;
    for (const std::string& cell : cells)
    {
        out << ' ' << std::setw(CELL_WIDTH - 1) << cell;
    }
    out << '\n';
}

void
PrintStatistics(std::ostream& out, const std::vector<std::pair<std::string, Statistics>>& rows)
{
    bool headed = false;
    for (const auto& [label, statistics] : rows)
    {
        if (statistics.count == 0)
        {
            continue;
        }
        if (!std::exchange(headed, true))
        {
            PrintRow(out << '\n', "", {"samples", "mean", "median", "99%", "max"});
        }
        PrintRow(out,
                 label,
                 {std::to_string(statistics.count),
                  FormatTime(statistics.mean),
                  FormatTime(statistics.p50),
                  FormatTime(statistics.p99),
                  FormatTime(statistics.max)});
    }
}

} // namespace ns3::ft
