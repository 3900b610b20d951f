// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ELECTION_RULE_H
#define FT_ELECTION_RULE_H

#include "ns3/ft-estimate.h"

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace ns3::ft
{

/** Draws a whole number below its argument, which is from 1 to 2^32. */
using Draw = std::function<uint32_t(uint64_t end)>;

/** A set of up to four ways, one bit each, in which a neighbour can matter to a rule. */
using Relations = uint8_t;

/** Counts the neighbours in each relation, so that one's move costs the others O(1) each. */
class Tally
{
  public:
    void Replace(Relations before, Relations after)
    {
        for (std::size_t bit = 0; bit < m_counts.size(); ++bit)
        {
            m_counts[bit] += (after >> bit & 1U) - (before >> bit & 1U);
        }
    }

    /** The relations in which some neighbour stands. */
    Relations GetPresent() const
    {
        return (m_counts[0] > 0 ? 1 : 0) | (m_counts[1] > 0 ? 2 : 0) | (m_counts[2] > 0 ? 4 : 0) |
               (m_counts[3] > 0 ? 8 : 0);
    }

  private:
    std::array<uint32_t, 4> m_counts{};
};

/** One thing that a node may do next. */
struct Move
{
    uint32_t guard = 0;
    Estimate next;
};

/**
 * A self-stabilizing election as guarded actions on a node's own and its neighbours' variables.
 *
 * A rule has one or more levels, which run side by side and never read each other. Daemons, the
 * exhaustive check and the network agents all run these same objects.
 */
class ElectionRule
{
  public:
    /** The largest N that a rule takes. */
    static constexpr uint32_t MAX_NODES = 1U << 24;
    /** No rule has more guards. */
    static constexpr uint32_t MAX_GUARDS = 7;

    /** What one level can hold. */
    struct Level
    {
        int32_t bound = 0;    //!< the largest valid dist
        int32_t fullCalm = 0; //!< the calm at which the level is the output; 0 at the top
    };

    /** Makes "guards", "printed" or "doubling" for at most N nodes. Throws an InputError. */
    static std::shared_ptr<const ElectionRule> Create(const std::string& name, uint32_t n);
    virtual ~ElectionRule() = default;

    /** How neighbour j matters to node i. */
    virtual Relations Relate(uint32_t level, const Estimate& i, const Estimate& j) const = 0;
    /** The enabled guards, one bit each, given the relations in which some neighbour stands. */
    virtual uint32_t GetEnabled(uint32_t level,
                                Rank id,
                                const Estimate& i,
                                Relations some) const = 0;
    /** Appends a move for each enabled guard and each neighbour it may follow, by guard. */
    virtual void ListMoves(uint32_t level,
                           Rank id,
                           const Estimate& i,
                           const std::vector<Estimate>& neighbours,
                           std::vector<Move>& moves) const = 0;
    virtual std::vector<std::string> GetGuardNames() const = 0;

    const std::vector<Level>& GetLevels() const
    {
        return m_levels;
    }

    /** Whether a node would output this level if it output no lower one. */
    bool IsRipe(uint32_t level, const Estimate& estimate) const
    {
        return level + 1 == m_levels.size() || estimate.calm >= m_levels[level].fullCalm;
    }

    /** The level that a node outputs, given its estimates at all levels. */
    uint32_t FindOutput(const Estimate* levels) const;
    /** What a transient fault leaves: false and true ids, and numbers in and out of range. */
    Estimate DrawCorrupt(uint32_t level, Rank id, const Draw& draw) const;

  protected:
    explicit ElectionRule(std::vector<Level> levels);

  private:
    std::vector<Level> m_levels;
};

} // namespace ns3::ft

#endif // FT_ELECTION_RULE_H
