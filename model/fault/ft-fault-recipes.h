// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FAULT_RECIPES_H
#define FT_FAULT_RECIPES_H

#include "ns3/ft-fault-plan.h"

namespace ns3::ft
{

/** So many faults the recipes of one schedule may stand for. */
constexpr std::size_t MOST_RECIPE_FAULTS = 1'000'000;

/**
 * The faults that a recipe stands for; any other fault stands for itself. Throws an InputError if
 * the recipe does not fit its hosts.
 *
 * @param draw gives a number between 0 and 1
 */
std::vector<PlannedFault> SpellOut(const PlannedFault& recipe,
                                   const FaultNames& names,
                                   const std::function<double()>& draw);

} // namespace ns3::ft

#endif // FT_FAULT_RECIPES_H
