// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RANDOM_FAULTS_H
#define FT_RANDOM_FAULTS_H

#include "ns3/ft-fault-schedule.h"
#include "ns3/ft-roster.h"
#include "ns3/random-variable-stream.h"

#include <optional>

namespace ns3::ft
{

/** The faults that ft-compare draws for each seed, on top of the scenario's. */
struct RandomFaults
{
    uint32_t crashes = 0;
    std::optional<Nanos> outage{}; //!< after which a crashed host restarts
    uint32_t pauses = 0;
    Nanos longestPause{};

    /** The hosts that may crash. */
    static std::vector<HostId> ListMortals(const Roster& roster);

    /** Throws an InputError if the crashes are too many, or the outage too long. */
    FaultSchedule Draw(const Roster& roster, Nanos duration, UniformRandomVariable& random) const;
};

} // namespace ns3::ft

#endif // FT_RANDOM_FAULTS_H
