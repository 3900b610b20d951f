// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_SLOW_COORDINATOR_H
#define FT_SLOW_COORDINATOR_H

#include "ns3/ft-consensus-helper.h"

namespace ns3::ft
{

/**
 * The setting of Table 1 in the failure-detection paper, on a simulated network.
 *
 * There are three hosts. The links of host 0, the first coordinator, take a chosen delay each way,
 * and the third link 1 ms. Everything else takes well under a microsecond.
 */
struct SlowCoordinator
{
    /** What the detector gets wrong. Each mistake lasts 1 ms, and recurs every 50 ms. */
    enum class Mistakes : uint8_t
    {
        NONE,
        OF_COORDINATOR, //!< the other two suspect host 0 as they propose
        RANDOM_PHASE,   //!< each host suspects each other, with a phase for each pair
    };

    /** What a run gives. */
    struct Result
    {
        InstanceTimes times;
        Report report;
    };

    ConsensusHelper consensus;
    Mistakes mistakes = Mistakes::NONE;
    /** Instances that run to their end before the one that is timed. */
    uint32_t warmUp = 0;

    /**
     * Runs a whole simulation, and destroys it.
     *
     * @param delay of the links of host 0
     * @param trial selects the random phases
     * @param prepare may connect to trace sources before the run
     */
    Result Run(Nanos delay,
               uint32_t trial = 0,
               const std::function<void(ConsensusGroup&)>& prepare = {}) const;
};

} // namespace ns3::ft

#endif // FT_SLOW_COORDINATOR_H
