// SPDX-License-Identifier: GPL-2.0-only

#include "ft-attended-run.h"

#include "ns3/ft-ranks.h"
#include "ns3/ft-text.h"
#include "ns3/ft-time.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;
using WallClock = std::chrono::steady_clock;

constexpr const char* CLEAR_LINE = "\r\033[K";

volatile std::sig_atomic_t g_interrupted = 0;

void
Interrupt(int signal)
{
    g_interrupted = 1;
    std::signal(signal, SIG_DFL);
}

} // namespace

bool
RunInSlices(const Time& duration, const std::function<bool()>& carryOn)
{
    const Nanos longestStep = std::max(ToNanos(duration) / 100, Nanos(1));
    Simulator::Stop(duration);
    for (Nanos step = std::min(Nanos(1us), longestStep);;)
    {
        const auto start = WallClock::now();
        EventId pause =
            Simulator::Schedule(ToTime(step), static_cast<void (*)()>(&Simulator::Stop));
        Ranks::RunSimulator();
        if (!pause.IsExpired())
        {
            pause.Cancel();
            return true;
        }
        if (Ranks::Max(carryOn() ? 0 : 1) != 0)
        {
            return false;
        }
        const bool slow = Ranks::Max(WallClock::now() - start > 100ms ? 1 : 0) != 0;
        step = std::clamp(slow ? step / 2 : step * 2, Nanos(1), longestStep);
    }
}

Attendant::Attendant(const Time& duration)
    : m_duration(ToNanos(duration)),
      m_simulatedStart(TrueNow()),
      m_oldInterrupt(std::signal(SIGINT, Interrupt)),
      m_oldTerminate(std::signal(SIGTERM, Interrupt))
{
}

Attendant::~Attendant()
{
    std::signal(SIGINT, m_oldInterrupt);
    std::signal(SIGTERM, m_oldTerminate);
    g_interrupted = 0;
    std::cerr << (m_shown ? CLEAR_LINE : "");
}

bool
Attendant::CarryOn()
{
    const auto now = WallClock::now();
    const Nanos done = TrueNow() - m_simulatedStart;
    if (now >= m_nextShowing && done > 0s && Ranks::IsFirst() && isatty(STDERR_FILENO) != 0)
    {
        const double share = 1.0 * done / m_duration;
        const auto left =
            std::chrono::ceil<std::chrono::seconds>((now - m_start) * (1 / share - 1));
        std::cerr << CLEAR_LINE << static_cast<int>(100 * share) << "%: " << FormatTime(done)
                  << " of " << FormatTime(m_duration) << ", about " << left.count() << " s left"
                  << std::flush;
        m_shown = true;
        m_nextShowing = now + 200ms;
    }
    return g_interrupted == 0;
}

} // namespace ns3::ft
