// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_DOMAIN_ROUTING_H
#define FT_DOMAIN_ROUTING_H

#include "ns3/ft-compat.h"
#include "ns3/ft-ids.h"
#include "ns3/ft-wan.h"
#include "ns3/ipv4-routing-protocol.h"
#include "ns3/mac48-address.h"

#include <memory>
#include <vector>

namespace ns3
{
class Ipv4L3Protocol;
} // namespace ns3

namespace ns3::ft
{

/** One subnet of 10.0.0.0/8 for each domain's LAN. Station 0 is the router; hosts follow. */
struct AddressPlan
{
    static constexpr uint32_t BASE = 10U << 24;

    uint32_t hostBits = 8;
    std::vector<std::vector<Mac48Address>> stations; //!< by domain
    std::vector<uint32_t> vertices;                  //!< by domain

    Ipv4Address GetAddress(DomainId domain, uint32_t station) const
    {
        return Ipv4Address(BASE + (domain << hostBits) + station + 1);
    }

    /** For an address outside the plan, a number that no domain has. */
    uint32_t GetDomain(Ipv4Address address) const
    {
        return (address.Get() - BASE) >> hostBits;
    }

    Ipv4Mask GetMask() const
    {
        return {UINT32_MAX << hostBits};
    }
};

/**
 * IP routing for the hosts and routers of a built network, in constant time for each packet.
 *
 * The packets from one address to another are a flow, and keep to one of the equal routes.
 * It fills ARP entries on first use, and keeps the TTL inside the WAN as an MPLS core does, so
 * that no path is too long. Routers forward a broadcast that is directed at another domain.
 */
class DomainRouting : public Ipv4RoutingProtocol
{
  public:
    static TypeId GetTypeId();

    /** The WAN is null for a host. */
    DomainRouting(std::shared_ptr<const AddressPlan> plan,
                  DomainId domain,
                  uint32_t station,
                  Ptr<NetDevice> lan,
                  Ptr<Wan> wan);
    /** For the router of a vertex without hosts. */
    DomainRouting(std::shared_ptr<const AddressPlan> plan, uint32_t vertex, Ptr<Wan> wan);

    Ptr<Ipv4Route> RouteOutput(Ptr<Packet> packet,
                               const Ipv4Header& header,
                               Ptr<NetDevice> wanted,
                               Socket::SocketErrno& error) override;
    bool RouteInput(Ptr<const Packet> packet,
                    const Ipv4Header& header,
                    Ptr<const NetDevice> from,
                    RouteInputParameter<3> forward,
                    RouteInputParameter<4> multicast,
                    RouteInputParameter<5> deliver,
                    RouteInputParameter<6> fail) override;
    void SetIpv4(Ptr<Ipv4> ip) override;
    void PrintRoutingTable(Ptr<OutputStreamWrapper> stream, Time::Unit unit) const override;

    // The plan is fixed, and faults reach the routes through the Wan.
    void NotifyInterfaceUp(uint32_t /*interface*/) override
    {
    }

    void NotifyInterfaceDown(uint32_t /*interface*/) override
    {
    }

    void NotifyAddAddress(uint32_t /*interface*/, Ipv4InterfaceAddress /*address*/) override
    {
    }

    void NotifyRemoveAddress(uint32_t /*interface*/, Ipv4InterfaceAddress /*address*/) override
    {
    }

  protected:
    void DoDispose() override;

  private:
    /** A packet from the WAN that has yet to go on. */
    struct Arrival
    {
        uint32_t device = 0;
        Ptr<const Packet> packet;
        Ipv4Header header;
    };

    void ForwardArrivals();
    void ForwardFromWan(const Ptr<const Packet>& packet, Ipv4Header header);
    bool IsForEveryone(Ipv4Address destination) const;
    /** Null if the packet can go no further; its loss is then reported. */
    Ptr<Ipv4Route> FindRoute(const Ptr<const Packet>& packet,
                             Ipv4Address source,
                             Ipv4Address destination);
    Ptr<Ipv4Route> MakeRoute(Ipv4Address destination,
                             Ptr<NetDevice> via,
                             Ipv4Address gateway) const;
    Ipv4Address Resolve(uint32_t station);

    std::shared_ptr<const AddressPlan> m_plan;
    DomainId m_domain{UINT32_MAX};
    uint32_t m_vertex;
    Ipv4Address m_address = Ipv4Address::GetAny();
    Ptr<NetDevice> m_lan;
    Ptr<Wan> m_wan;
    Ipv4L3Protocol* m_ip = nullptr;
    std::vector<Arrival> m_arrivals; //!< those of this instant
    UnicastForwardCallback m_forward;
};

} // namespace ns3::ft

#endif // FT_DOMAIN_ROUTING_H
