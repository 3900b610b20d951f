// SPDX-License-Identifier: GPL-2.0-only

#include "ft-graph-builder.h"

#include "ns3/ft-text.h"

#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace ns3::ft
{

namespace
{

/** The names of a node's label, latitude and longitude. Earlier ones go first. */
constexpr std::array NODE_FIELDS = {"label name", "latitude lat", "longitude lon long lng"};

double
GreatCircleKilometres(const Coordinates& from, const Coordinates& to)
{
    for (const Coordinates& end : {from, to})
    {
        if (std::abs(end.latitude) > 90 || std::abs(end.longitude) > 360)
        {
            const auto place = Concat("latitude ", end.latitude, ", longitude ", end.longitude);
            Refuse("the edge has no delay, and its end at ", place, " is not on the Earth");
        }
    }
    constexpr double EARTH_RADIUS = 6371;
    constexpr double RADIAN = std::numbers::pi / 180;
    const auto haversine = [](double degrees) { return (1 - std::cos(degrees * RADIAN)) / 2; };
    const double central = haversine(to.latitude - from.latitude) +
                           std::cos(from.latitude * RADIAN) * std::cos(to.latitude * RADIAN) *
                               haversine(to.longitude - from.longitude);
    return 2 * EARTH_RADIUS * std::asin(std::sqrt(std::min(central, 1.0)));
}

/** Results repeat names, and must be UTF-8. */
void
CheckUtf8(const std::string& name)
{
    if (boost::locale::conv::utf_to_utf<char>(name) != name)
    {
        Refuse("the name ", Quote(name), " is not UTF-8 text; save the file in UTF-8");
    }
}

} // namespace

GraphBuilder::GraphBuilder(std::string name, const TopologyOptions& given)
    : fileName(std::move(name)),
      options(given),
      linkFields(given)
{
}

void
GraphBuilder::SetField(Fields& fields, bool ofNode, const std::string& name, std::string value)
{
    const auto isNamed = [&](const char* names) { return IsOneOf(Lower(name), names); };
    const auto [known, isNew] =
        ofNode ? m_nodeFields.try_emplace(name) : std::pair(m_nodeFields.end(), false);
    if (isNew)
    {
        known->second = std::ranges::any_of(NODE_FIELDS, isNamed);
    }
    if (ofNode ? known->second : linkFields.Note(name) <= Meaning::LOSS)
    {
        TakeField(fields, Lower(name));
        fields.emplace_back(name, std::move(value));
    }
    if (constexpr std::size_t MOST = 100; fields.size() > MOST)
    {
        Refuse("past the limit of ", MOST, " fields that give a link's quantities");
    }
}

void
GraphBuilder::CheckRepeated(const Fields& fields)
{
    std::size_t bytes = 0;
    for (const auto& [name, value] : fields)
    {
        if ((bytes += name.size() + value.size()) > MAX_REPEATED_BYTES)
        {
            Refuse("fields that many records share are past the limit of ",
                   MAX_REPEATED_BYTES,
                   " bytes");
        }
    }
}

void
GraphBuilder::CheckRoom(uint64_t nodes, uint64_t links) const
{
    if (nodes > options.maxVertices || links > MAX_EDGES)
    {
        Refuse("past the limits of ", options.maxVertices, " nodes and ", MAX_EDGES, " edges");
    }
}

uint32_t
GraphBuilder::AddNode(std::string_view id, const Fields& fields)
{
    CheckRoom(m_vertices.size() + 1, 0);
    Fields known;
    for (const auto& [name, value] : fields)
    {
        SetField(known, true, name, value);
    }
    std::array<std::string, 3> values;
    for (std::size_t i = 0; i < values.size() && !known.empty(); ++i)
    {
        for (const std::string& name : SplitWords(NODE_FIELDS.at(i)))
        {
            values.at(i) = values.at(i).empty() ? TakeField(known, name) : values.at(i);
        }
    }
    Vertex& vertex = m_vertices.emplace_back(Vertex{std::string(Trim(id)), values[0], {}});
    if (vertex.id.empty() || id.size() > MAX_REPEATED_BYTES)
    {
        Refuse("the node has no id, or one past the limit of ", MAX_REPEATED_BYTES, " bytes");
    }
    CheckUtf8(vertex.id);
    CheckUtf8(vertex.label);
    if (!m_positions.emplace(vertex.id, m_vertices.size() - 1).second)
    {
        Refuse("a second node with the id ", Quote(id));
    }
    if (!IsBlank(values[1]) && !IsBlank(values[2]))
    {
        vertex.coordinates = {At("latitude", [&] { return ParseNumber(values[1]); }),
                              At("longitude", [&] { return ParseNumber(values[2]); })};
    }
    return m_vertices.size() - 1;
}

std::optional<uint32_t>
GraphBuilder::FindNode(const std::string& id) const
{
    const auto found = m_positions.find(id);
    return found == m_positions.end() ? std::nullopt : std::optional(found->second);
}

void
GraphBuilder::AddLink(uint32_t a, uint32_t b, Edge link)
{
    CheckRoom(0, m_edges.size() + 1);
    const auto& from = m_vertices[a].coordinates;
    const auto& to = m_vertices[b].coordinates;
    if (!link.delay && !options.roundTrips && from && to)
    {
        link.delay =
            Nanos(std::llround(GreatCircleKilometres(*from, *to) * NANOSECONDS_PER_KILOMETRE));
    }
    std::tie(link.a, link.b) = std::minmax(a, b);
    m_edges.push_back(link);
}

void
GraphBuilder::AddLink(const std::string& source, const std::string& target, const Fields& fields)
{
    const auto a = FindNode(source);
    const auto b = FindNode(target);
    const Edge link = linkFields.Read(line, fields, nullptr);
    if (a && b)
    {
        return AddLink(*a, *b, link);
    }
    m_early.emplace_back(line, source, target, link);
}

void
GraphBuilder::Add(bool isNode, Fields& fields)
{
    const std::string id = TakeField(fields, isNode ? "id" : "source");
    if (isNode)
    {
        AddNode(id, fields);
        return;
    }
    const std::string target = TakeField(fields, "target");
    if (!TakeField(fields, "source").empty() || !TakeField(fields, "target").empty())
    {
        Refuse("the edge has two sources or two targets");
    }
    AddLink(id, target, fields);
}

void
GraphBuilder::AverageRoundTrips()
{
    std::map<std::pair<uint32_t, uint32_t>, std::tuple<Edge, double, int>> byPair;
    for (const Edge& edge : m_edges)
    {
        if (edge.delay && edge.delay->count() > 0 && edge.a != edge.b)
        {
            auto& [mean, sum, count] = byPair[{edge.a, edge.b}];
            sum += static_cast<double>(edge.delay->count());
            mean = {edge.a,
                    edge.b,
                    Nanos(std::llround(sum / ++count)),
                    edge.bitsPerSecond,
                    edge.loss,
                    true};
        }
    }
    m_edges.clear();
    for (const auto& [ends, samples] : byPair)
    {
        m_edges.push_back(std::get<Edge>(samples));
    }
}

Graph
GraphBuilder::Build(const std::string& format, bool isTable)
{
    for (const auto& [earlyLine, source, target, quantities] : m_early)
    {
        line = earlyLine;
        const auto a = FindNode(source);
        const auto b = FindNode(target);
        if (!a || !b)
        {
            Refuse("the edge ends at ", Quote(a ? target : source), ", and no node has that id");
        }
        AddLink(*a, *b, quantities);
    }
    GraphSource source{format, At(fileName, [&] { return linkFields.ListUnused(); })};
    for (const auto& [name, isUsed] : m_nodeFields)
    {
        if (!isUsed)
        {
            source.unusedFields.push_back("node " + name);
        }
    }
    std::ranges::for_each(source.unusedFields, CheckUtf8);
    if (options.roundTrips)
    {
        AverageRoundTrips();
    }
    const bool isUnmeasured = options.roundTrips && m_edges.empty() && m_vertices.size() > 1;
    const auto lacksDelay = [](const Edge& edge) { return !edge.delay && edge.a != edge.b; };
    const std::string question =
        linkFields.Ask(isUnmeasured || std::ranges::any_of(m_edges, lacksDelay));
    if (isUnmeasured)
    {
        Refuse(fileName, question.empty() ? ": no round trip between any two sites" : question);
    }
    source.question = isTable && !question.empty() ? fileName + question : "";
    return {fileName, std::move(m_vertices), std::move(m_edges), std::move(source)};
}

} // namespace ns3::ft
