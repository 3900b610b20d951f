// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ATTENDED_RUN_H
#define FT_ATTENDED_RUN_H

#include "ns3/ft-nanos.h"
#include "ns3/nstime.h"

#include <functional>

namespace ns3::ft
{

/**
 * Runs the simulator for a time, and pauses several times a second. The pauses change no event.
 *
 * @param carryOn called at each pause; if it gives false on any MPI rank, the run ends there
 * @return false if it ended so
 */
bool RunInSlices(const Time& duration, const std::function<bool()>& carryOn);

/**
 * While it lives, Ctrl-C asks a run to end rather than killing it, and a long run in a terminal
 * shows its progress and the time left. A second Ctrl-C kills the program.
 */
class Attendant
{
  public:
    /** For a run that starts now, and takes at most this much simulated time. */
    explicit Attendant(const Time& duration);
    ~Attendant();
    Attendant(const Attendant&) = delete;
    Attendant& operator=(const Attendant&) = delete;

    /** Shows the progress. False once the user has interrupted. */
    bool CarryOn();

  private:
    Nanos m_duration;
    Nanos m_simulatedStart;
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
    std::chrono::steady_clock::time_point m_nextShowing = m_start + std::chrono::seconds(2);
    void (*m_oldInterrupt)(int);
    void (*m_oldTerminate)(int);
    bool m_shown = false;
};

} // namespace ns3::ft

#endif // FT_ATTENDED_RUN_H
