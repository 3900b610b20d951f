// SPDX-License-Identifier: GPL-2.0-only

#include "ft-adjacency.h"

#include <algorithm>
#include <numeric>

namespace ns3::ft
{

Adjacency::Adjacency(uint32_t vertices, const std::vector<Edge>& edges)
    : m_starts(vertices + 1),
      m_neighbours(2 * edges.size())
{
    for (const Edge& edge : edges)
    {
        ++m_starts[edge.a];
        ++m_starts[edge.b];
    }
    std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
    for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge)
    {
        m_neighbours[--m_starts[edge->a]] = edge->b;
        m_neighbours[--m_starts[edge->b]] = edge->a;
    }
}

std::vector<uint32_t>
Adjacency::Search(uint32_t source, std::vector<uint32_t>& hops) const
{
    std::vector<uint32_t> reached{source};
    hops.at(source) = 0;
    for (std::size_t next = 0; next < reached.size(); ++next)
    {
        const uint32_t vertex = reached[next];
        for (const uint32_t neighbour : (*this)[vertex])
        {
            if (hops[neighbour] == Graph::UNREACHABLE)
            {
                hops[neighbour] = hops[vertex] + 1;
                reached.push_back(neighbour);
            }
        }
    }
    return reached;
}

uint32_t
Adjacency::GetDiameter() const
{
    uint32_t diameter = 0;
    for (uint32_t source = 0; source < GetSize(); ++source)
    {
        std::vector<uint32_t> hops(GetSize(), Graph::UNREACHABLE);
        diameter = std::max(diameter, hops[Search(source, hops).back()]);
    }
    return diameter;
}

} // namespace ns3::ft
