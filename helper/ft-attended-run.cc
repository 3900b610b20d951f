// SPDX-License-Identifier: GPL-2.0-only

#include "ft-attended-run.h"

#include "ns3/ft-error.h"
#include "ns3/ft-huge-pages.h"
#include "ns3/ft-ranks.h"
#include "ns3/ft-text.h"
#include "ns3/ft-time.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <iostream>
#include <utility>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;
using WallClock = std::chrono::steady_clock;

constexpr const char* CLEAR_LINE = "\r\033[K";

volatile std::sig_atomic_t g_interrupted = 0;

/** The line of progress. */
struct Display
{
    WallClock::time_point nextShowing = WallClock::time_point::max();
    std::string stage;
    bool shown = false;
} g_display;

void
Interrupt(int signal)
{
    g_interrupted = 1;
    std::signal(signal, SIG_DFL);
}

} // namespace

Attendant::Attendant()
    : m_oldInterrupt(std::signal(SIGINT, Interrupt)),
      m_oldTerminate(std::signal(SIGTERM, Interrupt))
{
    if (Ranks::IsFirst() && isatty(STDERR_FILENO) != 0)
    {
        g_display.nextShowing = WallClock::now() + 2s;
    }
}

Attendant::~Attendant()
{
    std::signal(SIGINT, m_oldInterrupt);
    std::signal(SIGTERM, m_oldTerminate);
    g_interrupted = 0;
    std::cerr << (std::exchange(g_display, {}).shown ? CLEAR_LINE : "");
}

void
Attendant::SetStage(const std::string& stage)
{
    g_display.stage = stage + ": ";
}

bool
Attendant::CarryOn(const std::function<std::string()>& describeProgress)
{
    if (const auto now = WallClock::now(); now >= g_display.nextShowing)
    {
        std::cerr << CLEAR_LINE + g_display.stage + describeProgress() << std::flush;
        g_display.shown = true;
        g_display.nextShowing = now + 200ms;
    }
    return g_interrupted == 0;
}

bool
RunInSlices(const Time& duration, const std::function<void()>& atPause)
{
    const Nanos length = ToNanos(duration);
    const auto describe = [length, from = TrueNow(), start = WallClock::now()] {
        const Nanos done = TrueNow() - from;
        const double share = 1.0 * done / length;
        const double left = (WallClock::now() - start) / 1.0s * (1 / share - 1);
        const auto percent = static_cast<int>(100 * share);
        // Until then the start of the nodes outweighs the run.
        const bool steady = percent > 0 || done > 1s;
        return Concat(percent,
                      "%, ",
                      FormatTime(done),
                      " of ",
                      FormatTime(length),
                      steady ? Concat(", about ", FormatTime(Scale(1s, std::ceil(left))), " left")
                             : "");
    };
    const Nanos longestStep = std::max(length / 100, Nanos(1));
    Simulator::Stop(duration);
    for (Nanos step = std::min(Nanos(1us), longestStep);;)
    {
        const auto start = WallClock::now();
        EventId pause =
            Simulator::Schedule(ToTime(step), static_cast<void (*)()>(&Simulator::Stop));
        Ranks::RunSimulator();
        const auto stops = Ranks::Share(Concat(TrueNow().count(), ' ', pause.IsExpired()));
        if (std::adjacent_find(stops.begin(), stops.end(), std::not_equal_to()) != stops.end())
        {
            Refuse("Simulator::Stop must be called on every rank, for the same time");
        }
        if (!pause.IsExpired())
        {
            pause.Cancel();
            return true;
        }
        atPause();
        PreferHugePages();
        const bool slow = WallClock::now() - start > 100ms;
        const auto votes = Ranks::Sum({Attendant::CarryOn(describe) ? 0U : 1U, slow ? 1U : 0U});
        if (votes[0] > 0)
        {
            return false;
        }
        step = std::clamp(votes[1] > 0 ? step / 2 : step * 2, Nanos(1), longestStep);
    }
}

} // namespace ns3::ft
