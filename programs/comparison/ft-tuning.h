// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TUNING_H
#define FT_TUNING_H

#include "ns3/ft-trial-runner.h"

#include <set>

namespace ns3::ft
{

/** An item of --detectors. */
struct Entrant
{
    Contender contender;
    std::string attribute{};           //!< the only one to vary, if it is named
    std::vector<std::string> values{}; //!< of that, to measure as they are
    std::set<std::string> held{};      //!< attributes that the user has set, and that are not tuned

    /** What is tuned, at the contender's present period. The first is the threshold. */
    std::vector<Knob> ListKnobs(const Contender& at) const;
};

/** How each entrant is tuned and measured. */
struct Method
{
    uint32_t seeds = 0;
    uint32_t tuningSeeds = 0;
    uint32_t consensusSeeds = 0;
    bool equalBytes = false;
    Nanos duration{};
};

/** The first tuning seed, counted from the RngRun. Those that are measured come before it. */
constexpr uint32_t FIRST_TUNING_SEED = 1000;

/**
 * Tunes all entrants side by side, measures each on other seeds, and adds the rows to the result.
 * After an interrupt the result is marked incomplete, and has the entrants that were done.
 */
void TuneAndMeasure(const std::vector<Entrant>& entrants,
                    const Method& method,
                    TrialRunner& runner,
                    ComparisonResult& result);

} // namespace ns3::ft

#endif // FT_TUNING_H
