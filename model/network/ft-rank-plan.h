// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RANK_PLAN_H
#define FT_RANK_PLAN_H

#include "ns3/ft-nanos.h"

#include <cstdint>
#include <vector>

namespace ns3::ft
{

/** A WAN link, as the plan sees it. */
struct PlannedLink
{
    uint32_t a = 0;
    uint32_t b = 0;
    Nanos delay{};
};

/**
 * Gives each domain a rank.
 *
 * Ranks wait for each other as often as the shortest link between them takes to cross. So short
 * links stay uncut, as far as the busiest rank then has at most 5% more work than it need have.
 *
 * @param work what each domain costs to simulate, in any unit
 */
std::vector<uint32_t> PlanRanks(const std::vector<uint64_t>& work,
                                std::vector<PlannedLink> links,
                                uint32_t ranks);

} // namespace ns3::ft

#endif // FT_RANK_PLAN_H
