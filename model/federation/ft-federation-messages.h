// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FEDERATION_MESSAGES_H
#define FT_FEDERATION_MESSAGES_H

#include "ns3/ft-view.h"

#include <vector>

namespace ns3::ft
{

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

/** A datagram between the active modules of two domains. */
struct WanMessage
{
    HostId sender;
    Incarnation incarnation = 0;
    bool acknowledgement = false;
    uint64_t sequence = 0; //!< of this report, or of the one acknowledged
    /** All that the sender knows of its own domain, and whom it believes up in the receiver's. */
    std::vector<Entry> entries;
};

/** A WAN message and its addressee. */
struct Envelope
{
    HostId to;
    WanMessage message;
};

} // namespace ns3::ft

#endif // FT_FEDERATION_MESSAGES_H
