// SPDX-License-Identifier: GPL-2.0-only

#include "ft-heartbeat-bounds.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

/** Makes the inequalities strict, and covers the rounding of clocks. */
constexpr Nanos MARGIN = 1us;

} // namespace

HeartbeatBounds
HeartbeatBounds::Derive(const Synchrony& synchrony, Nanos maxAccess, Nanos propagation)
{
    const double fast = 1 + synchrony.maxDrift;
    const double slow = 1 - synchrony.maxDrift;
    HeartbeatBounds bounds;
    bounds.grace = Scale(synchrony.maxStall + maxAccess, fast) + MARGIN;
    bounds.slips = bounds.grace - MARGIN >= synchrony.period;
    // Where the schedule slips, the lateness of lost heartbeats adds up.
    const double frames = synchrony.maxLostFrames + 1.0;
    const Nanos silence =
        Scale(synchrony.period, frames) + Scale(bounds.grace, bounds.slips ? frames : 1);
    bounds.timeout = Scale(Scale(silence, 1 / slow) + propagation, fast) + MARGIN;
    bounds.lateness = propagation + synchrony.maxStall + MARGIN;
    bounds.maxDrift = synchrony.maxDrift;
    return bounds;
}

Nanos
HeartbeatBounds::GetWarmUp() const
{
    return Scale(admission, (1 + maxDrift) / (1 - maxDrift));
}

Nanos
HeartbeatBounds::GetDetectionBound(Nanos timeoutInUse) const
{
    return Scale(timeoutInUse, 1 / (1 - maxDrift)) + lateness;
}

EthernetBudget
EthernetBudget::Derive(const Synchrony& synchrony,
                       uint32_t hosts,
                       uint64_t bitsPerSecond,
                       Nanos propagation,
                       uint32_t newsBytes)
{
    constexpr uint32_t SHORTEST_FRAME = 64;
    constexpr uint32_t FRAMING = 26;
    constexpr uint32_t GAP = 12;
    // The old and the new leader overlap for a moment.
    constexpr int NEWS_SENDERS = 2;

    if (bitsPerSecond == 0)
    {
        Refuse("the dedicated channel has a data rate of 0");
    }
    const auto airtime = [&](uint32_t bytes) {
        return Scale(1s, 8.0 * bytes / static_cast<double>(bitsPerSecond));
    };
    EthernetBudget budget;
    budget.backoffSlot = airtime(SHORTEST_FRAME);
    // While a frame waits, the channel is never idle for longer than a gap and a backoff slot.
    const Nanos turnover = propagation + airtime(GAP) + budget.backoffSlot;
    const Nanos heartbeat = airtime(SHORTEST_FRAME) + turnover;
    const Nanos news = NEWS_SENDERS * (airtime(newsBytes + FRAMING) + turnover);
    budget.newsInterval = std::max(synchrony.period / 20, 4 * news);

    const double newsShare = (1 + synchrony.maxDrift) * news / budget.newsInterval;
    budget.maxAccess = Scale(Scale(heartbeat, hosts) + news, 1 / (1 - newsShare));
    budget.spacing = Scale(budget.maxAccess, 1 + synchrony.maxDrift) + MARGIN;
    if (budget.spacing >= synchrony.period)
    {
        Refuse("the dedicated channel cannot carry a heartbeat every ",
               FormatTime(synchrony.period),
               ": at ",
               static_cast<double>(bitsPerSecond) / 1e6,
               " Mb/s, ",
               hosts,
               " hosts and their news need ",
               FormatTime(budget.maxAccess),
               "; lengthen the heartbeat, or use fewer hosts or a faster channel");
    }
    return budget;
}

} // namespace ns3::ft
