// SPDX-License-Identifier: GPL-2.0-only

#include "ft-attended-run.h"

#include "ns3/ft-error.h"
#include "ns3/ft-ranks.h"
#include "ns3/ft-resolution.h"
#include "ns3/ft-text.h"
#include "ns3/ft-time.h"
#include "ns3/simulator-impl.h"

#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <iostream>
#include <string_view>
#include <utility>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;
using WallClock = std::chrono::steady_clock;

constexpr const char* CLEAR_LINE = "\r\033[K";

constexpr int INTERRUPTED = 130;
/** After an interrupt, an alarm ticks this often, and the run has so many ticks to notice. */
constexpr int TICK_MICROSECONDS = 50'000;
constexpr int TICKS_OF_PATIENCE = 12;

volatile std::sig_atomic_t g_interrupted = 0;
volatile std::sig_atomic_t g_noticed = 0;
volatile std::sig_atomic_t g_ticks = 0;
volatile std::sig_atomic_t g_simulating = 0;
volatile std::sig_atomic_t g_alone = 0; //!< MPI ranks must stop together, so only at a pause
std::atomic<void (*)(int)> g_oldAlarm{nullptr};
bool g_wasInterrupted = false;

/** The line of progress. */
struct Display
{
    WallClock::time_point nextShowing = WallClock::time_point::max();
    std::string stage;
    bool shown = false;
} g_display;

void
Exit(int /*signal*/)
{
    constexpr std::string_view MESSAGE = "\nInterrupted; there are no results.\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, MESSAGE.data(), MESSAGE.size());
    _exit(INTERRUPTED);
}

void
SetAlarm(int microseconds)
{
    const itimerval ticking = {{0, microseconds}, {0, microseconds}};
    setitimer(ITIMER_REAL, &ticking, nullptr);
}

void
Tick(int signal)
{
    if (g_simulating != 0)
    {
        // This only sets a flag, which the simulator reads after each event, so it also works
        // while simulated time stands still.
        Simulator::Stop();
    }
    g_ticks = g_ticks + 1;
    if (g_ticks >= TICKS_OF_PATIENCE && g_noticed == 0 && g_alone != 0)
    {
        Exit(signal);
    }
}

void
Interrupt(int signal)
{
    // Tools such as timeout send their signal twice, so an early repeat means nothing.
    if (g_ticks >= TICKS_OF_PATIENCE)
    {
        Exit(signal);
    }
    if (g_interrupted == 0)
    {
        g_interrupted = 1;
        g_oldAlarm = std::signal(SIGALRM, Tick);
        SetAlarm(TICK_MICROSECONDS);
    }
}

} // namespace

Attendant::Attendant()
    : m_oldInterrupt(std::signal(SIGINT, Interrupt)),
      m_oldTerminate(std::signal(SIGTERM, Interrupt))
{
    g_alone = Ranks::GetCount() == 1 ? 1 : 0;
    if (Ranks::IsFirst() && isatty(STDERR_FILENO) != 0)
    {
        g_display.nextShowing = WallClock::now() + 2s;
    }
}

Attendant::~Attendant()
{
    std::signal(SIGINT, m_oldInterrupt);
    std::signal(SIGTERM, m_oldTerminate);
    if (g_interrupted != 0)
    {
        SetAlarm(0);
        std::signal(SIGALRM, g_oldAlarm);
        g_wasInterrupted = true;
    }
    g_interrupted = 0;
    g_noticed = 0;
    g_ticks = 0;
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
    // A Sweep's worker inherits the display, but not the terminal.
    if (const auto now = WallClock::now();
        now >= g_display.nextShowing && isatty(STDERR_FILENO) != 0)
    {
        std::cerr << CLEAR_LINE + g_display.stage + describeProgress() << std::flush;
        g_display.shown = true;
        g_display.nextShowing = now + 200ms;
    }
    g_noticed = g_interrupted;
    return g_noticed == 0;
}

void
Attendant::RunSimulator()
{
    struct Simulating
    {
        Simulating()
        {
            // The signal handler must not be the one to create the simulator.
            Simulator::GetImplementation();
            g_simulating = g_alone;
        }

        ~Simulating()
        {
            g_simulating = 0;
        }
    } simulating;

    Ranks::RunSimulator();
}

bool
Attendant::WasInterrupted()
{
    return g_wasInterrupted;
}

void
Attendant::ExitOnInterrupt()
{
    std::signal(SIGINT, Exit);
    std::signal(SIGTERM, Exit);
}

bool
RunInSlices(const Time& duration, const std::function<void()>& atPause)
{
    RequireNanoseconds();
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
        EventId pause = Simulator::Schedule(ToTime(step), +[] { Simulator::Stop(); });
        Attendant::RunSimulator();
        const auto stops = Ranks::Share(Concat(TrueNow().count(), ' ', pause.IsExpired()));
        if (std::ranges::adjacent_find(stops, std::not_equal_to()) != stops.end())
        {
            Refuse("Simulator::Stop must be called on every rank, for the same time");
        }
        if (!pause.IsExpired())
        {
            pause.Cancel();
            return g_alone == 0 || Attendant::CarryOn(describe);
        }
        atPause();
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
