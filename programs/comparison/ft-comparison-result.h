// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_COMPARISON_RESULT_H
#define FT_COMPARISON_RESULT_H

#include "ns3/ft-input-report.h"
#include "ns3/ft-report.h"

#include <array>
#include <optional>

namespace ns3::ft
{

/** So many times, and their sum. */
struct TimeSum
{
    uint64_t count = 0;
    double seconds = 0;

    std::optional<double> GetMean() const;
    TimeSum operator+(const TimeSum& other) const;
};

/** Bytes in each second on the dedicated channels, the LANs and the WAN. */
using ByteRates = std::array<double, 3>;

double GetTotal(const ByteRates& rates);

/** What one run of one detector measured. A worker hands it over as its bytes. */
struct Trial
{
    TimeSum detection;
    TimeSum localDetection;
    TimeSum revealed; //!< by a restart
    TimeSum mistakeDuration;
    EventCount mistakes;
    uint64_t crashes = 0;    //!< but for self-halts
    uint64_t undetected = 0; //!< pairs of a crash and a live observer that has not reported it
    HaltCost haltCost;
    ByteRates byteRates{};
    std::optional<Nanos> consensus; //!< NEVER if it was tried and did not end

    /** Mistakes and self-halts: either takes a healthy host for a dead one. */
    uint64_t CountErrors() const;
};

/** One setting of one detector, with a trial for each seed. */
struct SweepPoint
{
    std::string detector;
    std::string setting; //!< such as "Margin=2s Window=8"
    Nanos period{};      //!< 0 for a detector without one
    std::vector<Trial> trials{};
    std::optional<ByteRates> atRest{};
    std::string edge{};     //!< the attributes at an end of their search, such as "least Window"
    bool best = false;      //!< tuning chose it, or it is the best of those that were listed
    bool hindsight = false; //!< the best one, raised until the measured seeds showed no mistake

    uint64_t GetMistakes() const;
    uint64_t GetUndetected() const;
    uint64_t GetSelfHalts() const;
    uint64_t CountErrors() const;
};

/** The outcome of a Comparison. Its properties are the promised ones that failed in any run. */
struct ComparisonResult : Summary
{
    // Not an aggregate: cppyy can crash on one that has a base.
    using Summary::Summary;

    /** A row with fewer gets a warning. */
    static constexpr uint32_t ENOUGH_CRASHES = 200;

    std::string scenario;
    InputReport inputs;
    std::vector<SweepPoint> points; //!< on the measured seeds
    std::vector<SweepPoint> tuning; //!< on the others
    uint64_t firstTuningRun = 0;

    /** Writes compare.csv and tuning.csv into a folder: a row for each point. */
    void WriteTables(const std::string& folder) const;
    /** The text of summary.json, with the rows of compare.csv. */
    std::string ToJson() const;
};

/** Prints each detector at its best setting, then all that were measured. */
std::ostream& operator<<(std::ostream& out, const ComparisonResult& result);

} // namespace ns3::ft

#endif // FT_COMPARISON_RESULT_H
