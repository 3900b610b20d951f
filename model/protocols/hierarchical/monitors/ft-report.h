// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_REPORT_H
#define FT_REPORT_H

#include "ns3/ft-detector-checker.h"
#include "ns3/ft-host.h"
#include "ns3/ft-input-report.h"
#include "ns3/ft-traffic-monitor.h"

#include <map>
#include <optional>

namespace ns3::ft
{

/** What it has cost that healthy hosts halted themselves, to keep a detector perfect. */
struct HaltCost
{
    uint64_t count = 0;
    double secondsLost = 0; //!< from each halt until the host's recovery, or the end of the run
};

/** The outcome of a federation's run. */
struct Report : ExperimentSummary
{
    // Not an aggregate: cppyy can crash on one that has a base.
    using ExperimentSummary::ExperimentSummary;

    /** A domain's name, hosts and place in the topology. */
    struct DomainFacts
    {
        std::string name;
        HostRange hosts;
        uint32_t vertex = 0;
    };

    std::vector<DomainFacts> domains;
    std::size_t wanLinks = 0;
    std::string detector;
    Nanos timeout{};    //!< the longest of any domain; 0 if the detector is not hierarchical
    Nanos localBound{}; //!< likewise

    Qos local;
    Qos remote;
    std::vector<CrashOutcome> crashes;
    std::map<std::pair<HostId, Incarnation>, CrashCause> selfHalts;
    HaltCost haltCost;
    std::vector<Traffic> traffic;

    uint32_t GetHostCount() const;
    /** If not, nothing is said of accuracy, completeness or the quality of service. */
    bool HasDetector() const;
    /** The text of summary.json, with the fields above. */
    std::string ToJson() const;
};

/** A time for people, which may be too long for Nanos. */
std::string FormatSeconds(double seconds);

/** Prints the report for people. */
std::ostream& operator<<(std::ostream& out, const Report& report);

} // namespace ns3::ft

#endif // FT_REPORT_H
