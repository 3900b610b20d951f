// SPDX-License-Identifier: GPL-2.0-only

#include "ft-graph.h"

#include "ns3/ft-adjacency.h"
#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <algorithm>
#include <tuple>

namespace ns3::ft
{

Graph::Graph(std::string name,
             std::vector<Vertex> vertices,
             std::vector<Edge> edges,
             GraphSource source)
    : m_name(std::move(name)),
      m_vertices(std::move(vertices)),
      m_source(std::move(source))
{
    if (m_vertices.empty())
    {
        Refuse(m_name, ": the topology has no nodes");
    }
    for (Edge& edge : edges)
    {
        if (edge.a > edge.b)
        {
            std::swap(edge.a, edge.b);
        }
        if (edge.b >= m_vertices.size())
        {
            Refuse(m_name, ": a link ends at vertex ", edge.b, ", which does not exist");
        }
    }
    const auto key = [](const Edge& e) { return std::tuple(e.a, e.b, e.delay.value_or(NEVER)); };
    std::ranges::sort(edges, [&](const Edge& x, const Edge& y) { return key(x) < key(y); });
    m_edges.reserve(edges.size());
    for (const Edge& edge : edges)
    {
        if (!m_edges.empty() && m_edges.back().a == edge.a && m_edges.back().b == edge.b)
        {
            m_edges.back().bitsPerSecond =
                std::max(m_edges.back().bitsPerSecond, edge.bitsPerSecond);
            m_edges.back().loss = std::min(m_edges.back().loss, edge.loss);
        }
        else if (edge.a != edge.b)
        {
            m_edges.push_back(edge);
        }
    }
}

const std::string&
Graph::GetName() const
{
    return m_name;
}

const std::vector<Vertex>&
Graph::GetVertices() const
{
    return m_vertices;
}

const std::vector<Edge>&
Graph::GetEdges() const
{
    return m_edges;
}

GraphSummary
Graph::Summarize() const
{
    GraphSummary summary{m_name, m_source.format, m_vertices.size(), m_edges.size()};
    for (const Edge& edge : m_edges)
    {
        summary.defaultDelays += edge.delay ? 0 : 1;
        summary.defaultRates += edge.bitsPerSecond > 0 ? 0 : 1;
    }
    summary.unusedFields = m_source.unusedFields;
    return summary;
}

void
Graph::CheckDefaults() const
{
    if (!m_source.question.empty())
    {
        Refuse(m_source.question);
    }
}

std::ostream&
operator<<(std::ostream& stream, const GraphSummary& summary)
{
    stream << "Topology " << summary.name << " (" << summary.format << "): " << summary.nodes
           << (summary.nodes == 1 ? " node, " : " nodes, ") << summary.links
           << (summary.links == 1 ? " link; " : " links; ") << summary.defaultDelays
           << " with the default delay, " << summary.defaultRates << " with the default rate";
    constexpr std::size_t MOST_SHOWN = 12;
    const auto& unused = summary.unusedFields;
    for (std::size_t i = 0; i < std::min(unused.size(), MOST_SHOWN); ++i)
    {
        stream << (i == 0 ? "; not used: " : ", ") << Quote(unused[i]);
    }
    return stream << (unused.size() > MOST_SHOWN
                          ? Concat(" and ", unused.size() - MOST_SHOWN, " more")
                          : "");
}

std::vector<uint32_t>
Graph::GetHopsFrom(uint32_t source) const
{
    std::vector<uint32_t> hops(m_vertices.size(), UNREACHABLE);
    Adjacency(m_vertices.size(), m_edges).Search(source, hops);
    return hops;
}

std::vector<std::vector<uint32_t>>
Graph::GetPieces() const
{
    const Adjacency links(m_vertices.size(), m_edges);
    std::vector<uint32_t> hops(m_vertices.size(), UNREACHABLE);
    std::vector<std::vector<uint32_t>> pieces;
    for (uint32_t vertex = 0; vertex < m_vertices.size(); ++vertex)
    {
        if (hops[vertex] == UNREACHABLE)
        {
            auto& piece = pieces.emplace_back(links.Search(vertex, hops));
            std::ranges::sort(piece);
        }
    }
    std::ranges::stable_sort(pieces,
                             [](const auto& x, const auto& y) { return x.size() > y.size(); });
    return pieces;
}

Graph
Graph::GetLargestPiece() const
{
    const auto pieces = GetPieces();
    std::vector<uint32_t> position(m_vertices.size(), UNREACHABLE);
    std::vector<Vertex> vertices;
    for (const uint32_t vertex : pieces.front())
    {
        position[vertex] = vertices.size();
        vertices.push_back(m_vertices[vertex]);
    }
    std::vector<Edge> edges;
    for (const Edge& edge : m_edges)
    {
        if (position[edge.a] != UNREACHABLE)
        {
            edges.push_back(edge);
            edges.back().a = position[edge.a];
            edges.back().b = position[edge.b];
        }
    }
    return {m_name, std::move(vertices), std::move(edges), m_source};
}

std::string
Graph::DescribePieces() const
{
    constexpr std::size_t PIECES_SHOWN = 100;
    constexpr std::size_t VERTICES_SHOWN = 4;
    const auto pieces = GetPieces();
    std::ostringstream text;
    for (std::size_t p = 0; p < std::min(pieces.size(), PIECES_SHOWN); ++p)
    {
        const auto& piece = pieces[p];
        text << "\n  piece " << p + 1 << ", " << piece.size()
             << (piece.size() == 1 ? " vertex:" : " vertices:");
        for (std::size_t v = 0; v < std::min(piece.size(), VERTICES_SHOWN); ++v)
        {
            const Vertex& vertex = m_vertices[piece[v]];
            text << (v == 0 ? " " : ", ") << piece[v] << ' '
                 << Quote(vertex.label.empty() ? vertex.id : vertex.label);
        }
        text << (piece.size() > VERTICES_SHOWN ? ", ..." : "");
    }
    if (pieces.size() > PIECES_SHOWN)
    {
        text << "\n  and " << pieces.size() - PIECES_SHOWN << " more";
    }
    return text.str();
}

} // namespace ns3::ft
