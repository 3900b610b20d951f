// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ROSTER_H
#define FT_ROSTER_H

#include "ns3/ft-ids.h"
#include "ns3/ipv4-address.h"

#include <optional>
#include <unordered_map>
#include <vector>

namespace ns3::ft
{

/** What every host is configured with: who exists, in which domain, at which address. */
class Roster
{
  public:
    /** Adds a domain, whose hosts take the next numbers. */
    DomainId AddDomain(const std::vector<Ipv4Address>& addresses)
    {
        const DomainId domain(m_domains.size());
        m_domains.push_back({HostId(m_hosts.size()), static_cast<uint32_t>(addresses.size())});
        m_order.push_back(domain);
        m_places.push_back(domain);
        for (const Ipv4Address address : addresses)
        {
            m_byAddress.emplace(address.Get(), m_hosts.size());
            m_hosts.push_back({domain, address});
        }
        return domain;
    }

    /** Lists the domains so that near ones are close together; higher levels group them so. */
    void SetOrder(const std::vector<DomainId>& order)
    {
        m_order = order;
        for (uint32_t place = 0; place < order.size(); ++place)
        {
            m_places.at(order[place]) = place;
        }
    }

    uint32_t GetPlace(DomainId domain) const
    {
        return m_places.at(domain);
    }

    DomainId GetDomainAt(uint32_t place) const
    {
        return m_order.at(place);
    }

    uint32_t GetDomainCount() const
    {
        return m_domains.size();
    }

    HostRange GetAllHosts() const
    {
        return {HostId(0), static_cast<uint32_t>(m_hosts.size())};
    }

    HostRange GetHosts(DomainId domain) const
    {
        return m_domains.at(domain);
    }

    DomainId GetDomain(HostId host) const
    {
        return m_hosts.at(host).domain;
    }

    /** The hosts of a host's domain, itself included. */
    HostRange GetNeighbours(HostId host) const
    {
        return GetHosts(GetDomain(host));
    }

    /** A host's address on the data network. */
    Ipv4Address GetAddress(HostId host) const
    {
        return m_hosts.at(host).address;
    }

    std::optional<HostId> FindHost(Ipv4Address address) const
    {
        const auto found = m_byAddress.find(address.Get());
        return found != m_byAddress.end() ? std::optional(found->second) : std::nullopt;
    }

  private:
    struct Member
    {
        DomainId domain;
        Ipv4Address address;
    };

    std::vector<HostRange> m_domains;
    std::vector<Member> m_hosts;
    std::unordered_map<uint32_t, HostId> m_byAddress;
    std::vector<DomainId> m_order;
    std::vector<uint32_t> m_places;
};

} // namespace ns3::ft

#endif // FT_ROSTER_H
