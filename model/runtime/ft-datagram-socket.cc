// SPDX-License-Identifier: GPL-2.0-only

#include "ft-datagram-socket.h"

#include "ns3/ft-error.h"
#include "ns3/ft-failure-detector.h"
#include "ns3/ipv4-end-point.h"
#include "ns3/ipv4-route.h"
#include "ns3/ipv4-routing-protocol.h"
#include "ns3/udp-l4-protocol.h"

namespace ns3::ft
{

DatagramSocket::DatagramSocket(HostApplication* owner, Receiver receiver)
    : Volatile(owner),
      m_receiver(std::move(receiver))
{
}

DatagramSocket::~DatagramSocket()
{
    DatagramSocket::Release();
}

void
DatagramSocket::Open(uint16_t port, std::optional<Ipv4Address> source)
{
    Release();
    m_source = source;
    const Ptr<Node> node = GetOwner().GetNode();
    m_udp = PeekPointer(node->GetObject<UdpL4Protocol>());
    m_ip = PeekPointer(node->GetObject<Ipv4>());
    m_endPoint = m_udp != nullptr ? m_udp->Allocate(nullptr, port) : nullptr;
    if (m_endPoint == nullptr)
    {
        Refuse("node ", node->GetId(), " has no UDP, or its port ", port, " is taken");
    }
    m_endPoint->SetRxCallback(MakeCallback(&DatagramSocket::Receive, this));
    m_endPoint->SetDestroyCallback(MakeCallback(&DatagramSocket::Forget, this));
}

void
DatagramSocket::Release()
{
    if (m_endPoint != nullptr)
    {
        m_udp->DeAllocate(m_endPoint);
    }
}

void
DatagramSocket::Forget()
{
    m_endPoint = nullptr;
}

void
DatagramSocket::Send(Ptr<Packet> payload, Ipv4Address to)
{
    if (m_endPoint == nullptr)
    {
        return;
    }
    const Host& host = GetOwner().GetHost();
    MessageTap* const tap = host.GetTap();
    if (tap != nullptr)
    {
        const TypeId type = GetOwner().GetInstanceTypeId();
        const std::string name = type.GetName();
        tap->OnSend(host,
                    *payload,
                    {std::string_view(name).substr(name.rfind(':') + 1),
                     type.IsChildOf(FailureDetector::GetTypeId()),
                     to});
    }
    Ipv4Header header;
    header.SetDestination(to);
    header.SetProtocol(UdpL4Protocol::PROT_NUMBER);
    Socket::SocketErrno error = Socket::ERROR_NOTERROR;
    if (const auto route = m_ip->GetRoutingProtocol()->RouteOutput(payload, header, nullptr, error))
    {
        const uint16_t port = m_endPoint->GetLocalPort();
        m_udp->Send(payload, m_source.value_or(route->GetSource()), to, port, port, route);
    }
    else if (tap != nullptr)
    {
        tap->OnRefuse(host, *payload);
    }
}

void
DatagramSocket::Receive(Ptr<Packet> payload,
                        Ipv4Header header,
                        uint16_t /*port*/,
                        Ptr<Ipv4Interface> /*from*/)
{
    GetOwner().Await([this, payload, from = header.GetSource()] { m_receiver(payload, from); });
}

} // namespace ns3::ft
