// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ELECTORATE_H
#define FT_ELECTORATE_H

#include "ns3/ft-adjacency.h"
#include "ns3/ft-estimate.h"

#include <vector>

namespace ns3::ft
{

/** Where one node stands once the election has stabilized. */
struct RightPlace
{
    uint32_t piece = 0;
    uint32_t hops = 0; //!< from the leader; Graph::UNREACHABLE if the node is down
};

/** The nodes and links that work at one moment, by position, and the answer that is right. */
struct Electorate
{
    /** A connected piece. */
    struct Piece
    {
        uint32_t leader = 0;
        uint32_t size = 0;
        uint32_t depth = 0;
    };

    /** Leaves out the edges at nodes that are down. */
    Electorate(std::vector<Rank> nodeRanks, std::vector<bool> nodesUp, std::vector<Edge> edges);

    std::vector<Rank> ranks;
    std::vector<bool> up;
    Adjacency links;
    std::vector<Piece> pieces; //!< by falling rank of the leader
    std::vector<RightPlace> places;
    uint32_t depth = 0; //!< of the deepest piece
};

/** The vertices' own ids if all are distinct whole numbers below 2^64, else their positions. */
std::vector<ElectionId> GetElectionIds(const Graph& graph);

/** Finds nodes by the ids that users name them by. */
class IdIndex
{
  public:
    /** Throws an InputError if two ids are the same. */
    explicit IdIndex(const std::vector<ElectionId>& ids);

    std::optional<uint32_t> Find(ElectionId id) const;
    /** Throws an InputError if no node has the id. */
    uint32_t Get(ElectionId id) const;

  private:
    std::vector<std::pair<ElectionId, uint32_t>> m_sorted;
};

} // namespace ns3::ft

#endif // FT_ELECTORATE_H
