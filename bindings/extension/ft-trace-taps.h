// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TRACE_TAPS_H
#define FT_TRACE_TAPS_H

#include <functional>
#include <string>
#include <vector>

namespace ns3::ft
{
class FaultSchedule;
}

namespace ns3::ft::python
{

/** A trace source whose arguments can be sent to Python. */
struct TraceSource
{
    std::string type;
    std::string name;
    std::string help;
    std::vector<std::string> fields;
};

/** Those of the module's objects, and of the wired devices. */
std::vector<TraceSource> ListTraceSources();

/** A trace source that Python listens to. */
struct Tap
{
    std::string type;
    std::string name;
    bool reacts = false; //!< whether the simulation waits for an answer, which may hold faults
};

/**
 * Connects each tap to every object of its type on the nodes. An event goes to the parent as a JSON
 * array of the tap's position and the fields. Throws an InputError if a tap finds no object.
 */
void ConnectTaps(const std::vector<Tap>& taps,
                 const std::function<void(const FaultSchedule&)>& inject);

} // namespace ns3::ft::python

#endif // FT_TRACE_TAPS_H
