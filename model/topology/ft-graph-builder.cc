// SPDX-License-Identifier: GPL-2.0-only

#include "ft-graph-builder.h"

#include "ns3/ft-cells.h"
#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <algorithm>
#include <cmath>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

using Names = std::vector<std::string>;

const Names LABEL = {"label", "name"};
const Names LATITUDE = {"latitude", "lat"};
const Names LONGITUDE = {"longitude", "lon", "long", "lng"};
const Names DELAY = {"delay", "latency"};
const Names LENGTH = {"dist", "distance", "length"};
const Names RATE = {"linkspeedraw"};

/** The first of the named fields that has a value. */
std::optional<std::string>
Find(const GraphRecord& record, const Names& names)
{
    for (const std::string& name : names)
    {
        const auto field = record.fields.find(name);
        if (field != record.fields.end() && !Trim(field->second).empty())
        {
            return std::string(Trim(field->second));
        }
    }
    return std::nullopt;
}

/** Like Find, but the marks that tools write for a missing number count as no value. */
std::optional<std::string>
FindQuantity(const GraphRecord& record, const Names& names)
{
    auto value = Find(record, names);
    return value && IsBlank(*value) ? std::nullopt : value;
}

std::string
Require(const GraphRecord& record, const char* kind, const char* name)
{
    auto value = Find(record, {name});
    if (!value)
    {
        Refuse("the ", kind, " has no ", name);
    }
    if (value->size() > GraphBuilder::MAX_REPEATED_BYTES)
    {
        Refuse(Quote(*value), " is past the limit of ", GraphBuilder::MAX_REPEATED_BYTES, " bytes");
    }
    return *value;
}

/** Light covers 200 km of fibre in a millisecond. */
Nanos
FibreDelay(double kilometres)
{
    return Nanos(std::llround(kilometres * 5000));
}

double
GreatCircleKilometres(const Coordinates& from, const Coordinates& to)
{
    for (const Coordinates& end : {from, to})
    {
        if (std::abs(end.latitude) > 90 || std::abs(end.longitude) > 360)
        {
            Refuse("the edge has no delay, and its end at latitude ",
                   end.latitude,
                   ", longitude ",
                   end.longitude,
                   " is not on the Earth");
        }
    }
    constexpr double EARTH_RADIUS = 6371;
    constexpr double RADIAN = M_PI / 180;
    const auto haversine = [](double degrees) { return (1 - std::cos(degrees * RADIAN)) / 2; };
    const double central = haversine(to.latitude - from.latitude) +
                           std::cos(from.latitude * RADIAN) * std::cos(to.latitude * RADIAN) *
                               haversine(to.longitude - from.longitude);
    return 2 * EARTH_RADIUS * std::asin(std::sqrt(std::min(central, 1.0)));
}

double
ParseKilometres(std::string_view text)
{
    static const std::map<std::string, double> units = {{"", 1},
                                                        {"km", 1},
                                                        {"m", 0.001},
                                                        {"mi", 1.609344},
                                                        {"miles", 1.609344}};
    const std::size_t end = text.find_last_of("0123456789.") + 1;
    const auto unit = units.find(Lower(Trim(text.substr(end))));
    return unit == units.end() ? ParseNumber(text)
                               : ParseNumber(text.substr(0, end), 0, 1e9) * unit->second;
}

/** An edge with its delay and rate, but no ends. */
Edge
ReadQuantities(const GraphRecord& record)
{
    Edge edge;
    if (const auto delay = FindQuantity(record, DELAY))
    {
        edge.delay = At("delay", [&] { return ParseTime(*delay, 1ms); });
        if (edge.delay > 24h)
        {
            Refuse("delay: ", Quote(*delay), " is past the limit of one day");
        }
    }
    else if (const auto length = FindQuantity(record, LENGTH))
    {
        edge.delay = FibreDelay(At("length", [&] { return ParseKilometres(*length); }));
    }
    if (const auto rate = FindQuantity(record, RATE))
    {
        edge.bitsPerSecond =
            std::llround(At("LinkSpeedRaw", [&] { return ParseNumber(*rate, 0, 1e13); }));
    }
    return edge;
}

} // namespace

GraphBuilder::GraphBuilder(std::string fileName)
    : m_fileName(std::move(fileName))
{
}

bool
GraphBuilder::IsKnownField(std::string_view name)
{
    const auto kinds = {&LABEL, &LATITUDE, &LONGITUDE, &DELAY, &LENGTH, &RATE};
    return std::any_of(kinds.begin(), kinds.end(), [&](const Names* names) {
        return std::find(names->begin(), names->end(), name) != names->end();
    });
}

void
GraphBuilder::CheckRepeated(const GraphRecord& record) const
{
    std::size_t bytes = 0;
    for (const auto& [name, value] : record.fields)
    {
        bytes += value.size();
    }
    if (bytes > MAX_REPEATED_BYTES)
    {
        Refuse(GetPlace(record.line),
               ": fields that many nodes or edges share are past the limit of ",
               MAX_REPEATED_BYTES,
               " bytes");
    }
}

void
GraphBuilder::CheckRoom(uint64_t edges) const
{
    if (m_edges.size() + edges > MAX_EDGES)
    {
        Refuse("more than the limit of ", MAX_EDGES, " edges");
    }
}

std::string
GraphBuilder::GetPlace(std::size_t line) const
{
    return m_fileName + ':' + std::to_string(line);
}

void
GraphBuilder::AddNode(const GraphRecord& node)
{
    At(GetPlace(node.line), [&] {
        if (m_vertices.size() == Graph::MAX_VERTICES)
        {
            Refuse("more than the limit of ", Graph::MAX_VERTICES, " nodes");
        }
        Vertex vertex{Require(node, "node", "id"), Find(node, LABEL).value_or(""), {}};
        if (!m_positions.emplace(vertex.id, m_vertices.size()).second)
        {
            Refuse("a second node with the id ", Quote(vertex.id));
        }
        const auto latitude = FindQuantity(node, LATITUDE);
        const auto longitude = FindQuantity(node, LONGITUDE);
        if (latitude && longitude)
        {
            vertex.coordinates = {At("latitude", [&] { return ParseNumber(*latitude); }),
                                  At("longitude", [&] { return ParseNumber(*longitude); })};
        }
        m_vertices.push_back(std::move(vertex));
    });
}

void
GraphBuilder::AddEdge(const GraphRecord& edge)
{
    At(GetPlace(edge.line), [&] {
        CheckRoom(1);
        EarlyEdge named{m_edges.size(),
                        Require(edge, "edge", "source"),
                        Require(edge, "edge", "target")};
        Edge& added = m_edges.emplace_back(ReadQuantities(edge));
        m_edgeLines.push_back(edge.line);
        const auto source = m_positions.find(named.source);
        const auto target = m_positions.find(named.target);
        if (source == m_positions.end() || target == m_positions.end())
        {
            m_early.push_back(std::move(named));
            return;
        }
        added.a = source->second;
        added.b = target->second;
    });
}

void
GraphBuilder::AddEdgeAndEnds(const GraphRecord& edge)
{
    for (const char* end : {"source", "target"})
    {
        if (const auto id = Find(edge, {end}); id && m_positions.count(*id) == 0)
        {
            AddNode({edge.line, {{"id", *id}}});
        }
    }
    AddEdge(edge);
}

void
GraphBuilder::AddEdges(const GraphRecord& edge,
                       const std::vector<uint32_t>& sources,
                       const std::vector<uint32_t>& targets)
{
    const Edge plan = At(GetPlace(edge.line), [&] {
        CheckRoom(uint64_t{sources.size()} * targets.size());
        return ReadQuantities(edge);
    });
    for (const uint32_t source : sources)
    {
        for (const uint32_t target : targets)
        {
            m_edges.push_back({source, target, plan.delay, plan.bitsPerSecond});
        }
    }
    m_edgeLines.resize(m_edges.size(), edge.line);
}

uint32_t
GraphBuilder::FindNode(const std::string& id) const
{
    const auto found = m_positions.find(id);
    if (found == m_positions.end())
    {
        Refuse("the edge ends at ", Quote(id), ", and no node has that id");
    }
    return found->second;
}

Graph
GraphBuilder::Build()
{
    for (const EarlyEdge& early : m_early)
    {
        At(GetPlace(m_edgeLines[early.position]), [&] {
            m_edges[early.position].a = FindNode(early.source);
            m_edges[early.position].b = FindNode(early.target);
        });
    }
    for (std::size_t i = 0; i < m_edges.size(); ++i)
    {
        Edge& edge = m_edges[i];
        const auto& from = m_vertices[edge.a].coordinates;
        const auto& to = m_vertices[edge.b].coordinates;
        if (!edge.delay && from && to)
        {
            edge.delay = FibreDelay(
                At(GetPlace(m_edgeLines[i]), [&] { return GreatCircleKilometres(*from, *to); }));
        }
    }
    return {m_fileName, std::move(m_vertices), std::move(m_edges)};
}

} // namespace ns3::ft
