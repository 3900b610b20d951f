// SPDX-License-Identifier: GPL-2.0-only

#include "ft-guards.h"

namespace ns3::ft
{

namespace
{

// The four things that the paper's quantifiers ask of a neighbour.
constexpr Relations FOLLOWED = 1; // G4
constexpr Relations LARGER = 2;   // G5
constexpr Relations ABOVE = 4;    // G6's "for all", negated
constexpr Relations CLOSER = 8;   // G6's "exists"

} // namespace

Guards::Guards(uint32_t n, Form form)
    : ElectionRule({{static_cast<int32_t>(n) - 1}}),
      m_n(n),
      m_repaired(form == REPAIRED)
{
}

Relations
Guards::Relate(uint32_t /*level*/, const Estimate& i, const Estimate& j) const
{
    const Relations followed = i.Follows(j) ? FOLLOWED : 0;
    if (m_repaired && j.dist < 0)
    {
        return followed;
    }
    const bool larger = j.max > i.max && j.dist < m_n - 1;
    const bool above = m_repaired ? j.max > i.max : !(j.max < i.max);
    const bool closer = j.max == i.max && j.dist < int64_t{i.dist} - 1;
    return followed | (larger ? LARGER : 0) | (above ? ABOVE : 0) | (closer ? CLOSER : 0);
}

uint32_t
Guards::GetEnabled(uint32_t /*level*/, Rank id, const Estimate& i, Relations some) const
{
    const auto exists = [some](Relations relation) { return (some & relation) != 0; };
    const auto guard = [](Name name, bool holds) { return holds ? 1U << name : 0U; };
    // clang-format off
    return guard(G0, i.dist == 0 && i.max != id) |
           guard(G1, i.dist != 0 && i.max == id) |
           guard(G2, i.dist > m_n - 1 || (m_repaired && i.dist < 0)) |
           guard(G3, i.max < id) |
           guard(G4, i.dist > 0 && !exists(FOLLOWED)) |
           guard(G5, exists(LARGER)) |
           guard(G6, !exists(ABOVE) && exists(CLOSER));
    // clang-format on
}

void
Guards::ListMoves(uint32_t level,
                  Rank id,
                  const Estimate& i,
                  const std::vector<Estimate>& neighbours,
                  std::vector<Move>& moves) const
{
    Relations some = 0;
    for (const Estimate& j : neighbours)
    {
        some |= Guards::Relate(level, i, j);
    }
    const uint32_t enabled = GetEnabled(level, id, i, some);
    // Under their guards, the actions of all five correction steps come to the same.
    for (const Name correction : {G0, G1, G2, G3, G4})
    {
        if ((enabled >> correction & 1) != 0)
        {
            moves.push_back({correction, {id, 0}});
        }
    }
    for (const auto& [follow, relation] : {std::pair(G5, LARGER), std::pair(G6, CLOSER)})
    {
        if ((enabled >> follow & 1) == 0)
        {
            continue;
        }
        for (const Estimate& j : neighbours)
        {
            if ((Guards::Relate(level, i, j) & relation) != 0)
            {
                moves.push_back({follow, {j.max, j.dist + 1}});
            }
        }
    }
}

std::vector<std::string>
Guards::GetGuardNames() const
{
    return {"G0", "G1", "G2", "G3", "G4", "G5", "G6"};
}

} // namespace ns3::ft
