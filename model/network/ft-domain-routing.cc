// SPDX-License-Identifier: GPL-2.0-only

#include "ft-domain-routing.h"

#include "ns3/arp-cache.h"
#include "ns3/ipv4-interface.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/ipv4-route.h"
#include "ns3/output-stream-wrapper.h"

#include <algorithm>

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(DomainRouting);

namespace
{

uint64_t
GetFlow(Ipv4Address source, Ipv4Address destination)
{
    return uint64_t{source.Get()} << 32 | destination.Get();
}

} // namespace

TypeId
DomainRouting::GetTypeId()
{
    static TypeId tid = TypeId("ns3::ft::DomainRouting")
                            .SetParent<Ipv4RoutingProtocol>()
                            .SetGroupName("FaultTolerance");
    return tid;
}

DomainRouting::DomainRouting(std::shared_ptr<const AddressPlan> plan,
                             DomainId domain,
                             uint32_t station,
                             Ptr<NetDevice> lan,
                             Ptr<Wan> wan)
    : m_plan(std::move(plan)),
      m_domain(domain),
      m_vertex(m_plan->vertices.at(domain)),
      m_address(m_plan->GetAddress(domain, station)),
      m_lan(lan),
      m_wan(wan)
{
}

DomainRouting::DomainRouting(std::shared_ptr<const AddressPlan> plan, uint32_t vertex, Ptr<Wan> wan)
    : m_plan(std::move(plan)),
      m_vertex(vertex),
      m_wan(wan)
{
}

void
DomainRouting::SetIpv4(Ptr<Ipv4> ip)
{
    m_ip = PeekPointer(DynamicCast<Ipv4L3Protocol>(ip));
}

void
DomainRouting::DoDispose()
{
    m_lan = nullptr;
    m_wan = nullptr;
    m_arrivals.clear();
    m_forward.Nullify();
    Ipv4RoutingProtocol::DoDispose();
}

bool
DomainRouting::IsForEveryone(Ipv4Address destination) const
{
    return destination.IsBroadcast() || destination.IsMulticast() ||
           destination == m_address.GetSubnetDirectedBroadcast(m_plan->GetMask());
}

Ipv4Address
DomainRouting::Resolve(uint32_t station)
{
    // ARP would delay and drop packets, and remember a crashed neighbour as dead for 100 s.
    const Ipv4Address address = m_plan->GetAddress(m_domain, station);
    const Ptr<ArpCache> cache =
        m_ip->GetInterface(m_ip->GetInterfaceForDevice(m_lan))->GetArpCache();
    if (cache && cache->Lookup(address) == nullptr)
    {
        ArpCache::Entry* entry = cache->Add(address);
        entry->SetMacAddress(m_plan->stations[m_domain][station]);
        entry->MarkPermanent();
    }
    return address;
}

Ptr<Ipv4Route>
DomainRouting::MakeRoute(Ipv4Address destination, Ptr<NetDevice> via, Ipv4Address gateway) const
{
    auto route = Create<Ipv4Route>();
    route->SetSource(m_address);
    route->SetDestination(destination);
    route->SetGateway(gateway);
    route->SetOutputDevice(via);
    return route;
}

Ptr<Ipv4Route>
DomainRouting::FindRoute(const Ptr<const Packet>& packet,
                         Ipv4Address source,
                         Ipv4Address destination)
{
    const uint32_t offset = destination.Get() - AddressPlan::BASE;
    const uint32_t domain = m_plan->GetDomain(destination);
    const uint32_t station = (offset & ~m_plan->GetMask().Get()) - 1;
    const bool broadcast = destination.IsSubnetDirectedBroadcast(m_plan->GetMask());
    if (domain >= m_plan->stations.size() ||
        (!broadcast && station >= m_plan->stations[domain].size()))
    {
        if (m_wan)
        {
            m_wan->Lose(packet, m_vertex, DropCause::NO_ROUTE);
        }
        return nullptr;
    }
    if (domain == m_domain && broadcast)
    {
        return MakeRoute(destination, m_lan, Ipv4Address::GetAny());
    }
    if (domain == m_domain || !m_wan)
    {
        return MakeRoute(destination, m_lan, Resolve(domain == m_domain ? station : 0));
    }
    const Ptr<Port> port =
        m_wan->GetNextPort(m_vertex, m_plan->vertices[domain], GetFlow(source, destination));
    if (!port)
    {
        m_wan->Lose(packet, m_vertex, DropCause::NO_ROUTE);
        return nullptr;
    }
    // The routes have yet to follow the fault. IP would drop the packet without a trace.
    if (!port->IsOn() && packet)
    {
        port->Lose(packet, DropCause::LINK_DOWN);
        return nullptr;
    }
    return MakeRoute(destination, port->GetDevice(), Ipv4Address::GetAny());
}

Ptr<Ipv4Route>
DomainRouting::RouteOutput(Ptr<Packet> packet,
                           const Ipv4Header& header,
                           Ptr<NetDevice> /*wanted*/,
                           Socket::SocketErrno& error)
{
    const Ipv4Address destination = header.GetDestination();
    const Ipv4Address direct = Ipv4Address::GetAny();
    Ptr<Ipv4Route> route;
    if (destination == m_address || destination == Ipv4Address::GetLoopback())
    {
        route = MakeRoute(destination, m_ip->GetNetDevice(0), direct);
    }
    else
    {
        route = m_lan && IsForEveryone(destination) ? MakeRoute(destination, m_lan, direct)
                                                    : FindRoute(packet, m_address, destination);
    }
    error = route ? Socket::ERROR_NOTERROR : Socket::ERROR_NOROUTETOHOST;
    return route;
}

bool
DomainRouting::RouteInput(Ptr<const Packet> packet,
                          const Ipv4Header& header,
                          Ptr<const NetDevice> from,
                          RouteInputParameter<3> forward,
                          RouteInputParameter<4> /*multicast*/,
                          RouteInputParameter<5> deliver,
                          RouteInputParameter<6> /*fail*/)
{
    const Ipv4Address destination = header.GetDestination();
    if (destination == m_address || destination == Ipv4Address::GetLoopback() ||
        (IsForEveryone(destination) &&
         (from == m_lan || m_plan->GetDomain(destination) != m_domain)))
    {
        deliver(packet, header, m_ip->GetInterfaceForDevice(from));
        return true;
    }
    if (m_wan && from != m_lan)
    {
        // The order of simultaneous arrivals would depend on which rank has sent each.
        if (m_arrivals.empty())
        {
            Simulator::ScheduleNow(&DomainRouting::ForwardArrivals, this);
        }
        m_forward = forward;
        const Arrival arrival{from->GetIfIndex(), packet, header};
        const auto byDevice = [](const Arrival& x, const Arrival& y) {
            return x.device < y.device;
        };
        m_arrivals.insert(std::upper_bound(m_arrivals.begin(), m_arrivals.end(), arrival, byDevice),
                          arrival);
        return true;
    }
    const Ptr<Ipv4Route> route =
        m_wan ? FindRoute(packet, header.GetSource(), destination) : nullptr;
    if (!route)
    {
        return false;
    }
    forward(route, packet, header);
    return true;
}

void
DomainRouting::ForwardArrivals()
{
    for (const Arrival& arrival : m_arrivals)
    {
        ForwardFromWan(arrival.packet, arrival.header);
    }
    m_arrivals.clear();
}

void
DomainRouting::ForwardFromWan(const Ptr<const Packet>& packet, Ipv4Header header)
{
    const Ptr<Ipv4Route> route = FindRoute(packet, header.GetSource(), header.GetDestination());
    if (!route)
    {
        return;
    }
    if (route->GetOutputDevice() != m_lan)
    {
        header.SetTtl(header.GetTtl() + 1);
        return m_forward(route, packet, header);
    }
    const uint32_t origin = m_plan->GetDomain(header.GetSource());
    const auto jitter =
        m_wan->DrawCrossing(origin < m_plan->vertices.size() ? m_plan->vertices[origin] : m_vertex,
                            m_vertex,
                            GetFlow(header.GetSource(), header.GetDestination()),
                            packet);
    if (jitter && jitter->IsZero())
    {
        m_forward(route, packet, header);
    }
    else if (jitter)
    {
        RunAfter(*jitter, [this, route, packet, header] { m_forward(route, packet, header); });
    }
}

void
DomainRouting::PrintRoutingTable(Ptr<OutputStreamWrapper> stream, Time::Unit /*unit*/) const
{
    std::ostream& out = *stream->GetStream();
    out << m_address << " at vertex " << m_vertex << '\n';
    for (DomainId domain; m_wan && domain < m_plan->stations.size(); ++domain)
    {
        if (const Ptr<NetDevice> link = m_wan->GetNextHop(m_vertex, m_plan->vertices[domain]))
        {
            out << "  domain " << domain << " through device " << link->GetIfIndex() << '\n';
        }
    }
}

} // namespace ns3::ft
