// SPDX-License-Identifier: GPL-2.0-only

#include "ft-tdma-plan.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

namespace ns3::ft
{

TdmaPlan
TdmaPlan::Derive(const Needs& needs)
{
    using namespace std::chrono_literals;
    constexpr Nanos TURNAROUND = 2us;
    constexpr uint32_t LONGEST_BURST_BYTES = 2000;
    constexpr int FRAMES_TO_JOIN = 10;

    const Synchrony& synchrony = needs.synchrony;
    const uint32_t tries = synchrony.maxLostFrames + 1;
    const double skew = 2 * synchrony.maxDrift / (1 - synchrony.maxDrift);
    TdmaPlan plan;
    plan.slots = needs.slots;
    plan.slotLength = synchrony.period / needs.slots;
    plan.sampleInterval = needs.airtime(0) - SENSING;

    // Each heartbeat sets every clock's phase, and passes on the delay that it took to arrive.
    const Nanos outOfStep = Scale(synchrony.period, tries) + plan.slotLength;
    plan.guard =
        Scale(outOfStep, skew) + Scale(needs.propagation, 1.0 * tries * needs.slots) + TURNAROUND;
    plan.heartbeatAt = 2 * plan.guard;
    plan.countdownAt = plan.heartbeatAt + plan.guard + SENSING;

    plan.bits = 1;
    while ((1U << (plan.bits - 1)) < needs.devices)
    {
        ++plan.bits;
    }
    // A listener samples the middle of each bit, so a burst must cover it from either side.
    const Nanos burst = 2 * (plan.guard + SENSING);
    while (needs.airtime(plan.burstBytes) < burst && plan.burstBytes < LONGEST_BURST_BYTES)
    {
        ++plan.burstBytes;
    }
    if (needs.airtime(plan.burstBytes) < burst)
    {
        Refuse("the radio cannot contend across a clock error of ",
               FormatTime(plan.guard),
               "; shorten the heartbeat, or lower the drift or the data rate");
    }
    plan.bitLength = Scale(needs.airtime(plan.burstBytes), 1 + skew) + TURNAROUND;
    plan.contentionEnd =
        plan.countdownAt + plan.bits * plan.bitLength + needs.airtime(needs.heartbeatBytes);

    const Nanos longest = needs.airtime(needs.heartbeatBytes + needs.newsBytes);
    const Nanos needed = std::max(plan.contentionEnd, plan.heartbeatAt + longest) + 2 * plan.guard;
    if (needed > plan.slotLength)
    {
        Refuse("the radio channel cannot carry a heartbeat every ",
               FormatTime(synchrony.period),
               ": each of ",
               needs.slots,
               " slots lasts ",
               FormatTime(plan.slotLength),
               " and needs ",
               FormatTime(needed),
               ", with guard times of ",
               FormatTime(plan.guard),
               "; lengthen the heartbeat, or use fewer hosts, less drift or a faster mode");
    }

    plan.stepLife = outOfStep;
    plan.silence = plan.stepLife + 2 * (plan.contentionEnd + plan.guard);
    plan.kickInterval = std::max(synchrony.maxStall, synchrony.period / 10);
    plan.watchdog = plan.kickInterval + Scale(synchrony.maxStall, 1 + skew) + TURNAROUND;
    plan.longestFrame = synchrony.period + 2 * plan.guard;

    // The device keeps time whatever its host does, so no stall delays a heartbeat.
    plan.bounds = HeartbeatBounds::Derive(
        {plan.longestFrame, 0s, synchrony.maxDrift, synchrony.maxLostFrames},
        longest,
        needs.propagation);
    plan.bounds.lateness += Scale(plan.watchdog, 1 + skew) + longest + synchrony.maxStall;
    plan.bounds.admission = Scale(synchrony.period, FRAMES_TO_JOIN * tries);
    return plan;
}

} // namespace ns3::ft
