// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_SWIM_MESSAGES_H
#define FT_SWIM_MESSAGES_H

#include "ns3/ft-ids.h"

#include <utility>
#include <vector>

namespace ns3::ft
{

/** What SWIM holds of a member. */
enum class Liveness : uint8_t
{
    ALIVE,
    SUSPECT,
    DEAD,
};

/**
 * The age of a rumour: the host's incarnation, then how often that has refuted one.
 *
 * The first comes from stable storage, so that no rumour from before a restart can outrank it.
 */
using RumourStamp = std::pair<Incarnation, uint32_t>;

/** A claim about a member. */
struct Rumour
{
    HostId host;
    RumourStamp stamp{};
    Liveness liveness = Liveness::ALIVE;
    HostId accuser{}; //!< of a suspect
};

/** A datagram of SWIM. Every kind has room for rumours. */
struct SwimMessage
{
    /** As many as fit in 1,400 bytes. */
    static constexpr uint32_t MAX_RUMOURS = 81;

    /** What it asks for or answers. */
    enum Kind : uint8_t
    {
        PING,
        ACK,
        PING_REQUEST, //!< asks the receiver to ping the target
        NACK,         //!< the target has not answered, but the one who was asked is there
        GOSSIP,
        SYNC,         //!< a part of the sender's whole state
        SYNC_REQUEST, //!< the last part, which asks for the receiver's
    };

    Kind kind = GOSSIP;
    HostId sender{};
    uint32_t sequence = 0;
    HostId target{};
    std::vector<Rumour> rumours{};
};

} // namespace ns3::ft

#endif // FT_SWIM_MESSAGES_H
