// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_HEARTBEAT_BOUNDS_H
#define FT_HEARTBEAT_BOUNDS_H

#include "ns3/ft-nanos.h"

#include <cstdint>

namespace ns3::ft
{

/** What the hosts of a synchronous domain are assumed to keep to. */
struct Synchrony
{
    Nanos period{};
    Nanos maxStall{};           //!< J: the longest that a live host stands still
    double maxDrift = 0;        //!< rho
    uint32_t maxLostFrames = 0; //!< k: frames of one sender and kind lost in a row
};

/** The times that make a heartbeat detector perfect. The manual derives them. */
struct HeartbeatBounds
{
    Nanos grace{};     //!< how late, on the sender's clock, a heartbeat may leave before it halts
    Nanos timeout{};   //!< the shortest safe timeout, on the observer's clock
    Nanos lateness{};  //!< what detection may take beyond the timeout
    Nanos admission{}; //!< how long a starting host may wait for the channel before it halts
    double maxDrift = 0;
    bool slips = false; //!< a stall can reach the next heartbeat's time, and put that off

    /**
     * @param maxAccess the longest from handing over a heartbeat until all of it has left
     * @param propagation the longest that it then travels
     */
    static HeartbeatBounds Derive(const Synchrony& synchrony, Nanos maxAccess, Nanos propagation);

    /** The time after the start of the simulation by which every host is heard, or has halted. */
    Nanos GetWarmUp() const;
    /** The longest from a crash until every live host of the domain suspects it. */
    Nanos GetDetectionBound(Nanos timeoutInUse) const;
};

/** A shared Ethernet that carries heartbeats and news, and nothing else. */
struct EthernetBudget
{
    Nanos backoffSlot{};  //!< how often a waiting sender tries again
    Nanos newsInterval{}; //!< the least time between a host's frames of news
    Nanos maxAccess{};    //!< holds however the hosts' phases have drifted
    Nanos spacing{};      //!< between a host's heartbeats, on its clock, for maxAccess to hold

    /** Throws an InputError if the channel cannot carry the heartbeats. */
    static EthernetBudget Derive(const Synchrony& synchrony,
                                 uint32_t hosts,
                                 uint64_t bitsPerSecond,
                                 Nanos propagation,
                                 uint32_t newsBytes);
};

} // namespace ns3::ft

#endif // FT_HEARTBEAT_BOUNDS_H
