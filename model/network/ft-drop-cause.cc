// SPDX-License-Identifier: GPL-2.0-only

#include "ft-drop-cause.h"

#include <utility>

namespace ns3::ft
{

const char*
GetName(DropCause cause)
{
    switch (cause)
    {
    case DropCause::SENDER_OFF:
        return "sender-off";
    case DropCause::RECEIVER_OFF:
        return "receiver-off";
    case DropCause::LINK_DOWN:
        return "link-down";
    case DropCause::CHANCE:
        return "chance";
    case DropCause::QUEUE_FULL:
        return "queue-full";
    case DropCause::QUEUE_FLUSHED:
        return "queue-flushed";
    case DropCause::CHANNEL_BUSY:
        return "channel-busy";
    case DropCause::NOT_HEARD:
        return "not-heard";
    case DropCause::NO_ROUTE:
        return "no-route";
    case DropCause::CROSSING:
        return "crossing";
    case DropCause::BURST:
        return "burst";
    }
    std::unreachable();
}

} // namespace ns3::ft
