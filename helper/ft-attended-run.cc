// SPDX-License-Identifier: GPL-2.0-only

#include "ft-attended-run.h"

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

volatile std::sig_atomic_t g_interrupted = 0;

void
Interrupt(int signal)
{
    g_interrupted = 1;
    std::signal(signal, SIG_DFL);
}

/** Looks up from the simulation about 20 times a second. Its events change no others. */
class Attendant
{
  public:
    explicit Attendant(Nanos duration)
        : m_duration(duration),
          m_oldInterrupt(std::signal(SIGINT, Interrupt)),
          m_oldTerminate(std::signal(SIGTERM, Interrupt))
    {
        g_interrupted = 0;
        Look();
    }

    ~Attendant()
    {
        m_nextLook.Cancel();
        std::signal(SIGINT, m_oldInterrupt);
        std::signal(SIGTERM, m_oldTerminate);
        std::cerr << (m_shown ? "\r\033[K" : "");
    }

    Attendant(const Attendant&) = delete;
    Attendant& operator=(const Attendant&) = delete;

  private:
    void Look()
    {
        if (g_interrupted != 0)
        {
            return Simulator::Stop();
        }
        const auto now = WallClock::now();
        m_step = std::clamp(now - m_lastLook < 50ms ? m_step * 2 : m_step / 2,
                            Nanos(1),
                            std::max(m_duration / 100, Nanos(1)));
        m_lastLook = now;
        m_nextLook = Simulator::Schedule(ToTime(m_step), &Attendant::Look, this);

        const Nanos done = TrueNow() - m_simulatedStart;
        if (m_terminal && now - m_start > 2s && done > 0s)
        {
            const double share = 1.0 * done / m_duration;
            const auto left =
                std::chrono::ceil<std::chrono::seconds>((now - m_start) * (1 / share - 1));
            std::cerr << "\r\033[K" << static_cast<int>(100 * share) << "%: " << FormatTime(done)
                      << " of " << FormatTime(m_duration) << ", about " << left.count() << " s left"
                      << std::flush;
            m_shown = true;
        }
    }

    Nanos m_duration;
    void (*m_oldInterrupt)(int);
    void (*m_oldTerminate)(int);
    Nanos m_simulatedStart = TrueNow();
    WallClock::time_point m_start = WallClock::now();
    WallClock::time_point m_lastLook = m_start;
    Nanos m_step = 1us;
    EventId m_nextLook;
    bool m_terminal = isatty(STDERR_FILENO) != 0;
    bool m_shown = false;
};

} // namespace

bool
RunAttended(const Time& duration)
{
    const Time end = Simulator::Now() + duration;
    const Attendant attendant(ToNanos(duration));
    Simulator::Stop(duration);
    Simulator::Run();
    return g_interrupted == 0 || Simulator::Now() >= end;
}

} // namespace ns3::ft
