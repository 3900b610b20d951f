// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RELIABLE_BROADCAST_H
#define FT_RELIABLE_BROADCAST_H

#include "ns3/ft-broadcast-core.h"
#include "ns3/ft-reliable-links.h"

namespace ns3::ft
{

/**
 * Reliable broadcast in a group: if a host that stays up delivers a message, all such hosts do,
 * once, and in the order in which its origin sent. It must be a member of its owner.
 */
class ReliableBroadcast : private LinkListener
{
  public:
    using Receiver = std::function<void(HostId origin, std::string_view message)>;

    ReliableBroadcast(HostApplication* owner, Receiver receiver);

    /** Starts afresh, on links of its own; see ReliableLinks::Open. */
    void Open(const Ptr<FailureDetector>& detector, const ReliableLinks::Options& options);
    /** Sends to the group. This host delivers it too, at once. Does nothing while it is down. */
    void Broadcast(std::string_view message);

  private:
    void OnMessage(HostId from, std::string_view bytes) override;

    HostApplication* m_owner;
    Receiver m_receiver;
    ReliableLinks m_links;
    std::optional<BroadcastCore> m_core;
};

} // namespace ns3::ft

#endif // FT_RELIABLE_BROADCAST_H
