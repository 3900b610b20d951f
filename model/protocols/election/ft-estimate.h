// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ESTIMATE_H
#define FT_ESTIMATE_H

#include <cstdint>
#include <optional>
#include <ostream>

namespace ns3::ft
{

/** A node's unique number in an election. It cannot be corrupted. */
using ElectionId = uint64_t;

/** What nodes are compared by: a value, with ties broken by id. */
class Rank
{
  public:
    Rank() = default;

    explicit Rank(ElectionId id, uint32_t value = 0)
        : m_idLow(static_cast<uint32_t>(id)),
          m_idHigh(static_cast<uint32_t>(id >> 32)),
          m_value(value)
    {
    }

    ElectionId GetId() const
    {
        return ElectionId{m_idHigh} << 32 | m_idLow;
    }

    uint32_t GetValue() const
    {
        return m_value;
    }

    bool operator==(const Rank& other) const
    {
        return GetId() == other.GetId() && m_value == other.m_value;
    }

    bool operator!=(const Rank& other) const
    {
        return !(*this == other);
    }

    bool operator<(const Rank& other) const
    {
        return m_value != other.m_value ? m_value < other.m_value : GetId() < other.GetId();
    }

    bool operator>(const Rank& other) const
    {
        return other < *this;
    }

  private:
    // Halves, so that an Estimate has no padding.
    uint32_t m_idLow = 0;
    uint32_t m_idHigh = 0;
    uint32_t m_value = 0;
};

/** A node's variables, at one level of its rule. A fault may set them to anything. */
struct Estimate
{
    Rank max;         //!< the largest rank that the node knows of
    int32_t dist = 0; //!< its distance from the node of that rank
    int32_t calm = 0; //!< how far around it all agree; only doubling uses it

    bool operator==(const Estimate& other) const
    {
        return max == other.max && dist == other.dist && calm == other.calm;
    }

    bool operator!=(const Estimate& other) const
    {
        return !(*this == other);
    }

    /** The paper's order of max-dist tuples: the larger max, then the lesser dist. */
    bool Beats(const Estimate& other) const
    {
        return max != other.max ? max > other.max : dist < other.dist;
    }

    /** The paper's follow relation. */
    bool Follows(const Estimate& other) const
    {
        return max == other.max && dist == int64_t{other.dist} + 1;
    }

    /** How the estimate looks to a node that holds its max to have crashed: too far to follow. */
    Estimate OutOfReach() const
    {
        return {max, INT32_MAX, calm};
    }
};

/** What a node tells its users: its place in the spanning tree. */
struct Standing
{
    Rank leader;
    int32_t distance = 0;
    std::optional<ElectionId> parent{}; //!< the neighbour that it follows; none at the leader

    /** Whether the leader and the distance are the same. */
    bool IsLevelWith(const Standing& other) const
    {
        return leader == other.leader && distance == other.distance;
    }
};

/** Prints the id, and the value if there is one. */
inline std::ostream&
operator<<(std::ostream& out, const Rank& rank)
{
    out << rank.GetId();
    return rank.GetValue() == 0 ? out : out << '=' << rank.GetValue();
}

/** Prints (max,dist), and calm if there is any. */
inline std::ostream&
operator<<(std::ostream& out, const Estimate& estimate)
{
    out << '(' << estimate.max << ',' << estimate.dist;
    return estimate.calm == 0 ? out << ')' : out << ',' << estimate.calm << ')';
}

} // namespace ns3::ft

#endif // FT_ESTIMATE_H
