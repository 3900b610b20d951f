// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_SWIM_POLICY_H
#define FT_SWIM_POLICY_H

#include "ns3/ft-nanos.h"

#include <cstdint>

namespace ns3::ft
{

/** The settings of SWIM, and the formulas that scale them. The defaults are memberlist's LAN's. */
struct SwimPolicy
{
    Nanos probeInterval = std::chrono::seconds(1);
    Nanos probeTimeout = std::chrono::milliseconds(500);
    uint32_t indirectProbes = 3;
    double suspicionMultiplier = 4;
    double longestSuspicion = 6; //!< as a multiple of the shortest
    uint32_t retransmitMultiplier = 4;
    uint32_t healthLimit = 8; //!< the health score stays below it
    Nanos gossipInterval = std::chrono::milliseconds(200);
    uint32_t gossipFanout = 3;
    Nanos gossipToTheDead = std::chrono::seconds(30);
    Nanos syncInterval = std::chrono::seconds(30);      //!< 0 for never
    Nanos reconnectInterval = std::chrono::seconds(30); //!< 0 for never

    /** How long a suspicion lasts that has all its confirmations. */
    Nanos GetShortestSuspicion(uint32_t hosts) const;
    /** How many other hosts' suspicions shorten one's own. */
    uint32_t GetConfirmationsWanted(uint32_t hosts) const;
    /** How often a host sends each piece of news. */
    uint32_t GetRetransmitLimit(uint32_t hosts) const;
    /** The time between full syncs, which grows by a step for each doubling past 32 hosts. */
    Nanos GetSyncInterval(uint32_t hosts) const;
};

/** Lifeguard's timer, which falls from the longest to the shortest as confirmations come. */
Nanos GetSuspicionTime(uint32_t confirmations, uint32_t wanted, Nanos shortest, Nanos longest);

} // namespace ns3::ft

#endif // FT_SWIM_POLICY_H
