// SPDX-License-Identifier: GPL-2.0-only

#include "ft-graph-builder.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <cmath>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

/** The first of the named fields that has a value. */
std::optional<std::string>
Find(const GraphRecord& record, std::initializer_list<const char*> names)
{
    for (const char* name : names)
    {
        const auto field = record.fields.find(name);
        if (field != record.fields.end() && !Trim(field->second).empty())
        {
            return std::string(Trim(field->second));
        }
    }
    return std::nullopt;
}

/** Like Find, but the words that Python writes for a missing number count as no value. */
std::optional<std::string>
FindQuantity(const GraphRecord& record, std::initializer_list<const char*> names)
{
    auto value = Find(record, names);
    return value && (Lower(*value) == "none" || Lower(*value) == "nan") ? std::nullopt : value;
}

std::string
Require(const GraphRecord& record, const char* kind, const char* name)
{
    auto value = Find(record, {name});
    if (!value)
    {
        Refuse("the ", kind, " has no ", name);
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

} // namespace

GraphBuilder::GraphBuilder(std::string fileName)
    : m_fileName(std::move(fileName))
{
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
        Vertex vertex{Require(node, "node", "id"), Find(node, {"label", "name"}).value_or(""), {}};
        if (!m_positions.emplace(vertex.id, m_vertices.size()).second)
        {
            Refuse("a second node with the id ", Quote(vertex.id));
        }
        const auto latitude = FindQuantity(node, {"latitude", "lat"});
        const auto longitude = FindQuantity(node, {"longitude", "lon", "long", "lng"});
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
        if (m_edges.size() == MAX_EDGES)
        {
            Refuse("more than the limit of ", MAX_EDGES, " edges");
        }
        NamedEdge named{edge.line,
                        Require(edge, "edge", "source"),
                        Require(edge, "edge", "target"),
                        {}};
        if (const auto delay = FindQuantity(edge, {"delay", "latency"}))
        {
            named.edge.delay = At("delay", [&] { return ParseTime(*delay, 1ms); });
            if (named.edge.delay > 24h)
            {
                Refuse("delay: ", Quote(*delay), " is past the limit of one day");
            }
        }
        else if (const auto length = FindQuantity(edge, {"dist", "distance", "length"}))
        {
            named.edge.delay =
                FibreDelay(At("length", [&] { return ParseNumber(*length, 0, 1e9); }));
        }
        if (const auto rate = FindQuantity(edge, {"linkspeedraw"}))
        {
            named.edge.bitsPerSecond =
                std::llround(At("LinkSpeedRaw", [&] { return ParseNumber(*rate, 0, 1e13); }));
        }
        m_edges.push_back(std::move(named));
    });
}

void
GraphBuilder::AddEdgeAndEnds(const GraphRecord& edge)
{
    AddEdge(edge);
    for (const std::string* id : {&m_edges.back().source, &m_edges.back().target})
    {
        if (m_positions.count(*id) == 0)
        {
            AddNode({edge.line, {{"id", *id}}});
        }
    }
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

Edge
GraphBuilder::Resolve(const NamedEdge& named) const
{
    Edge edge = named.edge;
    edge.a = FindNode(named.source);
    edge.b = FindNode(named.target);
    const auto& from = m_vertices[edge.a].coordinates;
    const auto& to = m_vertices[edge.b].coordinates;
    if (!edge.delay && from && to)
    {
        edge.delay = FibreDelay(GreatCircleKilometres(*from, *to));
    }
    return edge;
}

Graph
GraphBuilder::Build()
{
    std::vector<Edge> edges;
    edges.reserve(m_edges.size());
    for (const NamedEdge& named : m_edges)
    {
        edges.push_back(At(GetPlace(named.line), [&] { return Resolve(named); }));
    }
    return {m_fileName, std::move(m_vertices), std::move(edges)};
}

} // namespace ns3::ft
