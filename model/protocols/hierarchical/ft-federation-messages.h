// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FEDERATION_MESSAGES_H
#define FT_FEDERATION_MESSAGES_H

#include "ns3/ft-federation-tree.h"
#include "ns3/ft-roster.h"
#include "ns3/ft-view.h"

#include <vector>

namespace ns3::ft
{

/**
 * The key under which a view holds whether a domain is unreachable. Its status counts the past
 * mistakes as incarnations, so that it too merges by maximum. It never leaves the observing domain.
 */
inline HostId
GetReachabilityKey(const Roster& roster, DomainId domain)
{
    return HostId(roster.GetAllHosts().size + domain);
}

/** A frame from a domain's leader to its hosts, on the dedicated channel. */
struct NewsFrame
{
    /** As many as fit one broadcast. */
    static constexpr std::size_t MAX_ENTRIES = 126;

    HostId sender;
    bool snapshot = false; //!< a part of the whole view, not news
    bool last = false;     //!< the snapshot's last part
    uint32_t part = 0;
    std::vector<Entry> entries;
};

/** A datagram to a domain's active module: a report, its acknowledgement, or an inquiry. */
struct WanMessage
{
    /** As many as fit an Ethernet frame with room to spare. */
    static constexpr std::size_t MAX_ENTRIES = 160;
    /** The serial of an inquiry, which any host may send. */
    static constexpr uint64_t INQUIRY = 0;

    HostId sender;
    uint64_t term = 0;         //!< the sender's term of office; 0 for the one at the very start
    uint64_t serial = 0;       //!< rises with each of the sender's messages
    uint64_t acknowledged = 0; //!< the serial of a report; 0 if this is one
    std::vector<Entry> entries{};
    std::vector<Group> unreachable{}; //!< all that the sender cannot reach, beyond these siblings
};

/** A WAN message and its addressee. */
struct Envelope
{
    HostId to;
    WanMessage message;
};

} // namespace ns3::ft

#endif // FT_FEDERATION_MESSAGES_H
