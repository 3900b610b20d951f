// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TDMA_PLAN_H
#define FT_TDMA_PLAN_H

#include "ns3/ft-heartbeat-bounds.h"

#include <functional>

namespace ns3::ft
{

/** The timing of a TDMA frame, on a device's clock. The manual derives it. */
struct TdmaPlan
{
    /** How long a radio may take to notice a transmission. */
    static constexpr Nanos SENSING = std::chrono::microseconds(10);

    /** What the plan is made for. */
    struct Needs
    {
        Synchrony synchrony;
        uint32_t devices = 0;
        uint32_t slots = 0;
        Nanos propagation{};
        uint32_t heartbeatBytes = 0;
        uint32_t newsBytes = 0;
        std::function<Nanos(uint32_t payloadBytes)> airtime;
    };

    /** Throws an InputError if a slot cannot hold a contention, or a heartbeat with news. */
    static TdmaPlan Derive(const Needs& needs);

    uint32_t slots = 0;
    Nanos slotLength{};
    Nanos guard{};          //!< the most by which two devices in step disagree
    Nanos sampleInterval{}; //!< of carrier sense; no frame fits between two samples

    // Within a slot. A contender listens where a member would send, and only then counts down.
    Nanos heartbeatAt{};
    Nanos countdownAt{};
    uint32_t bits = 0; //!< a start bit, then the id
    Nanos bitLength{};
    uint32_t burstBytes = 0;
    Nanos contentionEnd{}; //!< of the winner's first heartbeat

    Nanos stepLife{}; //!< how long a heard heartbeat keeps a contender in step
    Nanos silence{};  //!< after which a device may found a new frame

    Nanos kickInterval{};
    Nanos watchdog{};     //!< how long the device sends after its host's last kick
    Nanos longestFrame{}; //!< from one of a member's heartbeats to its next
    HeartbeatBounds bounds;

    Nanos GetFrameLength() const
    {
        return slots * slotLength;
    }
};

} // namespace ns3::ft

#endif // FT_TDMA_PLAN_H
