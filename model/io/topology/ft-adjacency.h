// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ADJACENCY_H
#define FT_ADJACENCY_H

#include "ns3/ft-graph.h"

#include <boost/range/iterator_range_core.hpp>

#include <vector>

namespace ns3::ft
{

/** Who is next to whom, in two flat arrays. */
class Adjacency
{
  public:
    Adjacency(uint32_t vertices, const std::vector<Edge>& edges);

    uint32_t GetSize() const
    {
        return m_starts.size() - 1;
    }

    /** The neighbours of a vertex. */
    boost::iterator_range<const uint32_t*> operator[](uint32_t vertex) const
    {
        return {m_neighbours.data() + m_starts[vertex], m_neighbours.data() + m_starts[vertex + 1]};
    }

    /**
     * Searches breadth first through the vertices whose hops are Graph::UNREACHABLE, and fills
     * those in. Gives the vertices reached, nearest first.
     */
    std::vector<uint32_t> Search(uint32_t source, std::vector<uint32_t>& hops) const;
    /** The most hops between two vertices of one piece. It searches from every vertex. */
    uint32_t GetDiameter() const;

  private:
    std::vector<uint32_t> m_starts;
    std::vector<uint32_t> m_neighbours;
};

} // namespace ns3::ft

#endif // FT_ADJACENCY_H
