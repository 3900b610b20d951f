// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_COMPARISON_RESULT_H
#define FT_COMPARISON_RESULT_H

#include "ns3/ft-input-report.h"
#include "ns3/ft-report.h"

#include <optional>

namespace ns3::ft
{

/** What one run of one detector measured. */
struct Trial
{
    Qos local;
    Qos remote;
    uint64_t undetected = 0; //!< pairs of a crash and a live observer that has not reported it
    HaltCost haltCost{};
    Nanos duration{};
    std::vector<Traffic> traffic{};
    std::optional<Nanos> consensus{}; //!< NEVER if it was tried and did not end

    /** The mistakes, and the time at risk. */
    EventCount GetMistakes() const;
    /** Bytes in each second on all networks together. */
    double GetByteRate() const;
};

/** One setting of one detector, with a trial for each seed. */
struct SweepPoint
{
    std::string detector;
    std::string setting; //!< such as "Timeout=2s"
    Nanos period{};      //!< 0 unless it is a rival
    std::vector<Trial> trials{};
    /** It has the fewest mistakes and self-halts, then undetected crashes, then the shortest T_D.
     */
    bool best = false;

    uint64_t GetMistakes() const;
    uint64_t GetUndetected() const;
    uint64_t GetSelfHalts() const;
    /** T_D in seconds. */
    Interval GetDetectionTime() const;
};

/** The outcome of a Comparison. Its properties are the promised ones that failed in any run. */
struct ComparisonResult : Summary
{
    // Not an aggregate: cppyy can crash on one that has a base.
    using Summary::Summary;

    std::string scenario;
    InputReport inputs;
    std::vector<SweepPoint> points;

    /** Writes compare.csv: a row for each point. */
    void WriteCsv(const std::string& path) const;
    /** The text of summary.json, with the same rows. */
    std::string ToJson() const;
};

/** Prints each detector at its best setting, then the sweeps. */
std::ostream& operator<<(std::ostream& out, const ComparisonResult& result);

} // namespace ns3::ft

#endif // FT_COMPARISON_RESULT_H
