// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CHECKER_H
#define FT_CHECKER_H

#include "ns3/ft-summary.h"

namespace ns3::ft
{

/** Something that happened in a run: a row of events.csv. */
struct Event
{
    Nanos time{}; //!< the simulator's, not a host's clock
    uint64_t node = 0;
    std::string name;
    std::optional<uint64_t> subject{};
    std::string value{};
    bool emitted = false; //!< by a user's Process, and not by the module
};

/** Watches a run from outside, and judges it. No protocol may learn from one. */
class Checker
{
  public:
    virtual ~Checker() = default;

    /** Takes each event in the order of time, from all MPI ranks. */
    virtual void OnEvent(const Event& /*event*/)
    {
    }

    /** Adds its properties and metrics for the run so far. */
    virtual void Judge(Summary& summary) const = 0;

    /** Writes the files that it has announced with Experiment::ReserveResult. */
    virtual void WriteTables(const std::string& /*folder*/) const
    {
    }
};

} // namespace ns3::ft

#endif // FT_CHECKER_H
