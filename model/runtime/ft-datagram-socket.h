// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_DATAGRAM_SOCKET_H
#define FT_DATAGRAM_SOCKET_H

#include "ns3/ft-host-application.h"
#include "ns3/ipv4-header.h"
#include "ns3/packet.h"

#include <functional>
#include <optional>

namespace ns3
{
class Ipv4;
class Ipv4EndPoint;
class Ipv4Interface;
class UdpL4Protocol;
} // namespace ns3

namespace ns3::ft
{

/**
 * A UDP port of a HostApplication. A crash closes it; a pause holds back what arrives.
 *
 * It binds UDP directly, because some ns-3 versions never free a closed Socket.
 */
class DatagramSocket : public Volatile
{
  public:
    using Receiver = std::function<void(Ptr<Packet> payload, Ipv4Address from)>;

    DatagramSocket(HostApplication* owner, Receiver receiver);
    ~DatagramSocket() override;

    /** Binds the port; call it in OnStart. Without a source address, each route gives its own. */
    void Open(uint16_t port, std::optional<Ipv4Address> source = {});
    /** Sends to the same port at another address. Does nothing while closed. */
    void Send(Ptr<Packet> payload, Ipv4Address to);
    void Release() override;

  private:
    void Receive(Ptr<Packet> payload, Ipv4Header header, uint16_t port, Ptr<Ipv4Interface> from);
    void Forget();

    Receiver m_receiver;
    std::optional<Ipv4Address> m_source;
    UdpL4Protocol* m_udp = nullptr;
    Ipv4* m_ip = nullptr;
    Ipv4EndPoint* m_endPoint = nullptr;
};

} // namespace ns3::ft

#endif // FT_DATAGRAM_SOCKET_H
