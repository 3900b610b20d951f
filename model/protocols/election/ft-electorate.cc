// SPDX-License-Identifier: GPL-2.0-only

#include "ft-electorate.h"

#include "ns3/ft-error.h"

#include <algorithm>
#include <charconv>
#include <numeric>

namespace ns3::ft
{

namespace
{

Adjacency
LinkThoseUp(const std::vector<bool>& up, std::vector<Edge> edges)
{
    const auto isDead = [&](const Edge& edge) { return !up[edge.a] || !up[edge.b]; };
    std::erase_if(edges, isDead);
    return {static_cast<uint32_t>(up.size()), edges};
}

} // namespace

Electorate::Electorate(std::vector<Rank> nodeRanks,
                       std::vector<bool> nodesUp,
                       std::vector<Edge> edges)
    : ranks(std::move(nodeRanks)),
      up(std::move(nodesUp)),
      links(LinkThoseUp(up, std::move(edges))),
      places(ranks.size(), {0, Graph::UNREACHABLE})
{
    std::vector<uint32_t> order(ranks.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](uint32_t a, uint32_t b) { return ranks[a] > ranks[b]; });
    std::vector<uint32_t> hops(ranks.size(), Graph::UNREACHABLE);
    for (const uint32_t leader : order)
    {
        if (!up[leader] || hops[leader] != Graph::UNREACHABLE)
        {
            continue;
        }
        const auto members = links.Search(leader, hops);
        for (const uint32_t member : members)
        {
            places[member] = {static_cast<uint32_t>(pieces.size()), hops[member]};
        }
        pieces.push_back({leader, static_cast<uint32_t>(members.size()), hops[members.back()]});
        depth = std::max(depth, pieces.back().depth);
    }
}

std::vector<ElectionId>
GetElectionIds(const Graph& graph)
{
    std::vector<ElectionId> ids;
    bool whole = true;
    for (const Vertex& vertex : graph.GetVertices())
    {
        const char* end = vertex.id.data() + vertex.id.size();
        const auto parsed = std::from_chars(vertex.id.data(), end, ids.emplace_back());
        whole = whole && parsed.ec == std::errc() && parsed.ptr == end;
    }
    std::vector<ElectionId> sorted = ids;
    std::ranges::sort(sorted);
    if (!whole || std::ranges::adjacent_find(sorted) != sorted.end())
    {
        std::iota(ids.begin(), ids.end(), 0);
    }
    return ids;
}

IdIndex::IdIndex(const std::vector<ElectionId>& ids)
{
    for (uint32_t position = 0; position < ids.size(); ++position)
    {
        m_sorted.emplace_back(ids[position], position);
    }
    std::ranges::sort(m_sorted);
    for (std::size_t i = 1; i < m_sorted.size(); ++i)
    {
        if (m_sorted[i].first == m_sorted[i - 1].first)
        {
            Refuse("two nodes have the id ", m_sorted[i].first);
        }
    }
}

std::optional<uint32_t>
IdIndex::Find(ElectionId id) const
{
    const auto found = std::lower_bound(m_sorted.begin(), m_sorted.end(), std::pair(id, 0U));
    return found != m_sorted.end() && found->first == id ? std::optional(found->second)
                                                         : std::nullopt;
}

uint32_t
IdIndex::Get(ElectionId id) const
{
    const auto position = Find(id);
    if (!position)
    {
        Refuse("no node has the id ",
               id,
               "; the ids lie from ",
               m_sorted.front().first,
               " to ",
               m_sorted.back().first);
    }
    return *position;
}

} // namespace ns3::ft
