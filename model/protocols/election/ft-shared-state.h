// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_SHARED_STATE_H
#define FT_SHARED_STATE_H

#include "ns3/ft-election-rule.h"
#include "ns3/ft-electorate.h"
#include "ns3/ft-follow-choice.h"

#include <unordered_set>

namespace ns3::ft
{

/**
 * The paper's model of computation: every node reads its neighbours' variables directly.
 *
 * It knows at all times which nodes are enabled. A write costs O(degree) of the writer alone,
 * because each node keeps a Tally and so never looks at its other neighbours again.
 */
class SharedState
{
  public:
    /** Every node starts clean, as its own leader. */
    SharedState(std::shared_ptr<const ElectionRule> rule, std::shared_ptr<const Electorate> nodes);

    /** Takes new ranks, crashes and links, and ids that no node may follow. It costs O(size). */
    void Rewire(std::shared_ptr<const Electorate> nodes,
                std::unordered_set<ElectionId> dropped = {});
    void Write(uint32_t node, uint32_t level, const Estimate& estimate);
    /** Gives a node a clean state at every level. */
    void Reset(uint32_t node);
    /** Gives a node an arbitrary state at every level. */
    void Corrupt(uint32_t node, const Draw& draw);

    /** The moves that a node has at a level; valid until the next call. */
    const std::vector<Move>& ListMoves(uint32_t node, uint32_t level);
    /** Hands over the nodes that may have become enabled or disabled since the last call. */
    void TakeFlipped(std::vector<uint32_t>& flipped);

    /** The levels at which a node is enabled, one bit each. */
    uint32_t GetEnabledLevels(uint32_t node) const
    {
        return m_enabledLevels[node];
    }

    const Electorate& GetNodes() const
    {
        return *m_nodes;
    }

    const Estimate& Read(uint32_t node, uint32_t level) const
    {
        return m_estimates[Index(node, level)];
    }

    /** A node's leader and distance. */
    Standing GetOutput(uint32_t node) const;
    /** The one that the follower prefers of the neighbours that a node could follow. */
    std::optional<ElectionId> FindParent(uint32_t node, const Follower& follower) const;
    /** Whether no output can change again: no level that is output, or lies below one, can move. */
    bool IsSettled() const;

  private:
    std::size_t Index(uint32_t node, uint32_t level) const
    {
        return std::size_t{node} * m_levels + level;
    }

    Estimate AsSeen(const Estimate& estimate) const;
    void Recount(uint32_t node, uint32_t level);
    void Reconsider(uint32_t node, uint32_t level);

    std::shared_ptr<const ElectionRule> m_rule;
    std::shared_ptr<const Electorate> m_nodes;
    std::unordered_set<ElectionId> m_dropped;
    uint32_t m_levels;
    std::vector<Estimate> m_estimates;
    std::vector<Tally> m_tallies;
    std::vector<uint32_t> m_enabledLevels;
    std::vector<uint8_t> m_outputLevel;
    std::vector<uint32_t> m_enabledAt;    //!< by level, how many nodes
    std::vector<uint32_t> m_outputtingAt; //!< likewise, of the nodes that are up
    std::vector<uint32_t> m_flipped;
    std::vector<Estimate> m_neighbours;
    std::vector<Move> m_moves;
};

} // namespace ns3::ft

#endif // FT_SHARED_STATE_H
