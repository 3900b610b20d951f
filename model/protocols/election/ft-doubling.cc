// SPDX-License-Identifier: GPL-2.0-only

#include "ft-doubling.h"

#include <algorithm>

namespace ns3::ft
{

namespace
{

// Both variables are the best of what the neighbours offer. So each is right if no offer beats
// it, and one offer, or the node's own, matches it.
constexpr Relations OFFERS_BETTER = 1;
constexpr Relations OFFERS_SAME = 2;
constexpr Relations ALLOWS_LESS_CALM = 4;
constexpr Relations ALLOWS_SAME_CALM = 8;

std::vector<ElectionRule::Level>
PlanLevels(int32_t n)
{
    std::vector<ElectionRule::Level> levels;
    for (int32_t bound = 1; bound < n - 1; bound *= 2)
    {
        levels.push_back({bound, 2 * bound + 1});
    }
    // The top level is the output of last resort, so it has no use for calm.
    levels.push_back({n - 1, 0});
    return levels;
}

std::optional<Estimate>
GetOffer(const ElectionRule::Level& level, const Estimate& j)
{
    return j.dist >= 0 && j.dist < level.bound ? std::optional<Estimate>({j.max, j.dist + 1})
                                               : std::nullopt;
}

int32_t
GetCalmAllowed(const ElectionRule::Level& level, const Estimate& i, const Estimate& j)
{
    return j.max != i.max ? 0 : std::min(level.fullCalm, 1 + std::clamp(j.calm, 0, level.fullCalm));
}

} // namespace

Doubling::Doubling(uint32_t n)
    : ElectionRule(PlanLevels(n))
{
}

Relations
Doubling::Relate(uint32_t level, const Estimate& i, const Estimate& j) const
{
    const auto offer = GetOffer(GetLevels()[level], j);
    const int32_t calm = GetCalmAllowed(GetLevels()[level], i, j);
    return (offer && offer->Beats(i) ? OFFERS_BETTER : 0) |
           (offer && i.Follows(j) ? OFFERS_SAME : 0) | (calm < i.calm ? ALLOWS_LESS_CALM : 0) |
           (calm == i.calm ? ALLOWS_SAME_CALM : 0);
}

uint32_t
Doubling::GetEnabled(uint32_t level, Rank id, const Estimate& i, Relations some) const
{
    const auto exists = [some](Relations relation) { return (some & relation) != 0; };
    const bool isOwn = i.max == id && i.dist == 0;
    if (exists(OFFERS_BETTER) || Estimate{id}.Beats(i) || !(isOwn || exists(OFFERS_SAME)))
    {
        return 1U << ADOPT;
    }
    const bool isFull = i.calm == GetLevels()[level].fullCalm;
    return exists(ALLOWS_LESS_CALM) || !(isFull || exists(ALLOWS_SAME_CALM)) ? 1U << CALM : 0;
}

void
Doubling::ListMoves(uint32_t level,
                    Rank id,
                    const Estimate& i,
                    const std::vector<Estimate>& neighbours,
                    std::vector<Move>& moves) const
{
    const Level& limits = GetLevels()[level];
    Estimate next{id};
    int32_t calm = limits.fullCalm;
    for (const Estimate& j : neighbours)
    {
        if (const auto offer = GetOffer(limits, j); offer && offer->Beats(next))
        {
            next = *offer;
        }
        calm = std::min(calm, GetCalmAllowed(limits, i, j));
    }
    next.calm = next.max == i.max ? calm : 0;
    if (next != i)
    {
        moves.push_back({next.max == i.max && next.dist == i.dist ? CALM : ADOPT, next});
    }
}

std::vector<std::string>
Doubling::GetGuardNames() const
{
    return {"adopt", "calm"};
}

} // namespace ns3::ft
