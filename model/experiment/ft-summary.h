// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_SUMMARY_H
#define FT_SUMMARY_H

#include "ns3/ft-attributes.h"
#include "ns3/ft-statistics.h"
#include "ns3/ft-text.h"
#include "ns3/ft-verdict.h"

#include <optional>
#include <ostream>
#include <string>
#include <variant>
#include <vector>

namespace ns3::ft
{

/** A list that facts with a number in their path may go on to fill. */
struct EmptyList
{
};

/** One value of summary.json. */
struct Fact
{
    /** Nothing is written as null, and a time in nanoseconds. */
    using Value = std::
        variant<std::monostate, bool, int64_t, double, std::string, Nanos, Statistics, EmptyList>;

    std::string path; //!< a JSON pointer, such as "/metrics/traffic/wan/bytes" or "/crashes/0/host"
    Value value;

    /** The number, or null. */
    static Value Maybe(const std::optional<double>& number)
    {
        return number ? Value(*number) : Value();
    }
};

/** What every kind of run reports. It holds no simulator object, so it outlives the simulator. */
struct Summary
{
    /** Takes the seed and the run number that are in force. */
    Summary();

    uint32_t seed;
    uint64_t run;
    Nanos duration{};
    bool complete = true; //!< false if the user interrupted the run
    Settings settings;
    std::vector<Property> properties;
    std::vector<Fact> facts;
    /** What the checkers print after the rest. */
    std::string appendix;

    /** The worst verdict on any promised property. */
    Verdict GetVerdict() const;
    /** Null if there is none of that name. */
    const Property* FindProperty(const std::string& name) const;
    /** The property of that name. Throws an InputError if there is none. */
    const Property& GetProperty(const std::string& name) const;
    /** 2 if a promised property failed, else 130 if the run was interrupted, else 0. */
    int GetExitStatus() const;
    /** A line that says that the run was interrupted; empty if it was not. */
    std::string DescribeInterruption() const;
    /** The text of summary.json. */
    std::string ToJson() const;
};

/** Prints a verdict, and its witness and broken assumption. */
std::ostream& operator<<(std::ostream& out, const Property& property);

/** Prints a label and cells in aligned columns. */
void PrintRow(std::ostream& out, const std::string& label, const std::vector<std::string>& cells);

/** Prints a table of those statistics that have samples. */
void PrintStatistics(std::ostream& out,
                     const std::vector<std::pair<std::string, Statistics>>& rows);

} // namespace ns3::ft

#endif // FT_SUMMARY_H
