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

/** One end of a consensus message's way. The two ends may be seen by different processes. */
struct MessageSighting
{
    Nanos time{};
    bool received = false; //!< if not, it was sent
    uint32_t sender = 0;
    uint32_t receiver = 0;
    std::string kind;
    std::optional<uint32_t> round; //!< a decision has none
};

/** What it has cost that healthy hosts halted themselves, to keep a detector perfect. */
struct HaltCost
{
    uint64_t count = 0;
    double secondsLost = 0; //!< from each halt until the host's recovery, or the end of the run
};

/** The outcome of a federation's run. */
struct Report : Summary
{
    // Not an aggregate: cppyy can crash on one that has a base.
    using Summary::Summary;

    /** A domain's name and hosts. */
    struct DomainFacts
    {
        std::string name;
        HostRange hosts;
    };

    std::string topology;
    InputReport inputs;
    std::vector<DomainFacts> domains;
    std::size_t wanLinks = 0;
    std::string detector;
    Nanos timeout{};    //!< the longest of any domain; 0 if the detector is not hierarchical
    Nanos localBound{}; //!< likewise
    std::size_t faultsPastTheEnd = 0;

    Qos local;
    Qos remote;
    std::vector<CrashOutcome> crashes;
    std::map<std::pair<HostId, Incarnation>, CrashCause> selfHalts;
    HaltCost haltCost;
    std::vector<Traffic> traffic;
    /** Those of one consensus instance, in order of time, if the run writes files. */
    std::optional<std::vector<MessageSighting>> messages;
    /** What the protocols on top of the detector print after the rest. */
    std::string appendix;

    uint32_t GetHostCount() const;
    /** The text of summary.json, with the fields above. */
    std::string ToJson() const;
};

/** A time for people, which may be too long for Nanos. */
std::string FormatSeconds(double seconds);

/** Prints the report for people. */
std::ostream& operator<<(std::ostream& out, const Report& report);

} // namespace ns3::ft

#endif // FT_REPORT_H
