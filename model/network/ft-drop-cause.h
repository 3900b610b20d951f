// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_DROP_CAUSE_H
#define FT_DROP_CAUSE_H

#include <cstdint>

namespace ns3::ft
{

/** Why the network has lost a packet. A Port reports the first eight, and the Wan the others. */
enum class DropCause : uint8_t
{
    SENDER_OFF,    //!< the sender was off, or went off before the frame had left
    RECEIVER_OFF,  //!< the receiver was off
    LINK_DOWN,     //!< the link was cut, or a router at one of its ends was down
    CHANCE,        //!< the loss of a link or a channel, or the device's own error model
    QUEUE_FULL,    //!< the sender's queue, or the switch's queue towards the receiver
    QUEUE_FLUSHED, //!< the frame was waiting when its port went off
    CHANNEL_BUSY,  //!< a CSMA device gave up after its last backoff
    NOT_HEARD,     //!< a TDMA radio was out of range, or met a collision
    NO_ROUTE,      //!< a router knew no way to the destination
    CROSSING,      //!< the Loss or the OneWayLoss of the WAN
    BURST,         //!< a burst of loss on a link of the route
};

/** The cause in lower case with dashes, such as "queue-full". */
const char* GetName(DropCause cause);

} // namespace ns3::ft

#endif // FT_DROP_CAUSE_H
