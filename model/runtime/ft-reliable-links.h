// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RELIABLE_LINKS_H
#define FT_RELIABLE_LINKS_H

#include "ns3/ft-datagram-environment.h"
#include "ns3/ft-reliable-process.h"

namespace ns3::ft
{

/** The links of a ReliableProcess for any HostApplication, of which it must be a member. */
class ReliableLinks
{
  public:
    /** How the links are opened. */
    struct Options
    {
        HostRange group;
        uint16_t port = 0;
        LinkPolicy policy{};
        Nanos lag{}; //!< makes the host slow: each datagram waits this long, both in and out
    };

    ReliableLinks(HostApplication* owner, LinkListener* listener);

    /** Starts afresh; call it in OnStart, always with the same detector of the same host. */
    void Open(const Ptr<FailureDetector>& detector, const Options& options);
    /** Sends to another host of the group. Does nothing while the owner is down. */
    void Send(HostId to, std::string_view message);
    /** Sends to all the others. If this host crashes, some may get it and some not. */
    void SendToAll(const Payload& message);

  private:
    LinkListener* m_listener;
    DatagramEnvironment m_environment;
    std::unique_ptr<ReliableProcess> m_process;
};

} // namespace ns3::ft

#endif // FT_RELIABLE_LINKS_H
