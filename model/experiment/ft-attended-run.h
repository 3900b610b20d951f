// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ATTENDED_RUN_H
#define FT_ATTENDED_RUN_H

#include "ns3/nstime.h"

#include <functional>
#include <string>

namespace ns3::ft
{

/**
 * Says that somebody waits for the runs that are made while it lives. A long one shows a line of
 * progress in a terminal, and Ctrl-C or SIGTERM ends it early, with its results marked incomplete.
 * If it is not stopped within 0.6 s, such as while it is set up, the program ends without results.
 * A further signal after that time kills it.
 */
class Attendant
{
  public:
    Attendant();
    ~Attendant();
    Attendant(const Attendant&) = delete;
    Attendant& operator=(const Attendant&) = delete;

    /** For runs to call now and then: shows the progress, and gives false once interrupted. */
    static bool CarryOn(const std::function<std::string()>& describeProgress);
    /** Puts a text in front of the progress, for a program that makes many runs. */
    static void SetStage(const std::string& stage);
    /** Runs the simulator until it stops by itself, or until the user interrupts it. */
    static void RunSimulator();
    /** Whether a user has interrupted any run of this program. */
    static bool WasInterrupted();
    /** Has Ctrl-C and SIGTERM end the program with status 130 whenever there is no Attendant. */
    static void ExitOnInterrupt();

  private:
    void (*m_oldInterrupt)(int);
    void (*m_oldTerminate)(int);
};

/** Gives what a run gives, with an Attendant for as long as it lasts. */
template <typename Run>
auto
Attend(Run run)
{
    const Attendant attendant;
    return run();
}

/**
 * Runs the simulator for a time, and pauses several times a second. The pauses change no event.
 *
 * @param atPause called on every MPI rank at the same simulated times
 * @return false if an Attendant's user has interrupted it
 */
bool RunInSlices(const Time& duration, const std::function<void()>& atPause = [] {});

} // namespace ns3::ft

#endif // FT_ATTENDED_RUN_H
