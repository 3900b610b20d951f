// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_MESSAGE_TAP_H
#define FT_MESSAGE_TAP_H

#include "ns3/ipv4-address.h"
#include "ns3/packet.h"

#include <string_view>

namespace ns3::ft
{

class Host;

/** Sees the messages of a host's protocols, for a record of their fates. It tells them nothing. */
class MessageTap
{
  public:
    /** What the sender knows of a message. */
    struct Label
    {
        std::string_view kind;
        bool isOfDetector = false;
        Ipv4Address to = Ipv4Address::GetBroadcast();
    };

    virtual ~MessageTap() = default;
    virtual void OnSend(const Host& host, Packet& message, const Label& label) = 0;
    /** A frame has arrived on the dedicated channel. */
    virtual void OnHear(const Host& host, const Packet& message) = 0;
    /** The sender has no route for a message that OnSend has seen. */
    virtual void OnRefuse(const Host& host, const Packet& message) = 0;
};

} // namespace ns3::ft

#endif // FT_MESSAGE_TAP_H
