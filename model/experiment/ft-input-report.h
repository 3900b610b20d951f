// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_INPUT_REPORT_H
#define FT_INPUT_REPORT_H

#include "ns3/ft-fault-plan.h"
#include "ns3/ft-summary.h"

namespace ns3::ft
{

/** What a run made of its topology, and of the vertices that its schedule names. */
struct InputReport
{
    std::optional<GraphSummary> topology; //!< none for a network of the user's own
    std::vector<FaultHit> hits;
    std::vector<Nanos> leaderless; //!< when faults for the leader found none, and did nothing

    void AddFacts(std::vector<Fact>& facts) const;
};

/** What every Experiment reports. */
struct ExperimentSummary : Summary
{
    // Not an aggregate: cppyy can crash on one that has a base.
    using Summary::Summary;

    std::string topology;
    InputReport inputs;
    std::size_t faultsPastTheEnd = 0;
};

/** A line on the topology, and one for each of the first rows whose vertices are not obvious. */
std::ostream& operator<<(std::ostream& out, const InputReport& report);

} // namespace ns3::ft

#endif // FT_INPUT_REPORT_H
