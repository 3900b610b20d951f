// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_NETWORK_HELPER_H
#define FT_NETWORK_HELPER_H

#include "ns3/ft-federated-network.h"
#include "ns3/ft-graph.h"
#include "ns3/object-factory.h"

#include <vector>

namespace ns3::ft
{

/**
 * Builds a network from a graph. Each vertex becomes a router, and each edge a point-to-point link.
 * A vertex with hosts is a domain, with a data LAN and a dedicated channel; one without only
 * forwards. Every node gets an IPv4 stack.
 * Under MPI, the domains are spread over the ranks; nodes of your own keep their system ids.
 */
class NetworkHelper
{
  public:
    NetworkHelper();

    /** Sets an attribute of the FederatedNetwork. */
    void Set(const std::string& name, const AttributeValue& value);
    /** Sets an attribute of the Wan. */
    void SetWan(const std::string& name, const AttributeValue& value);
    /** Sets an attribute of the CrossTraffic. */
    void SetCrossTraffic(const std::string& name, const AttributeValue& value);
    /** Sets an attribute of each TdmaDevice. */
    void SetTdma(const std::string& name, const AttributeValue& value);

    /** With the same number of hosts at each vertex, but for the upper tiers of a fabric. */
    Ptr<FederatedNetwork> Build(const Graph& graph, uint32_t hostsPerDomain) const;
    /** With a number of hosts, perhaps 0, for each vertex, or for each of a fabric's lowest tier.
     */
    Ptr<FederatedNetwork> Build(const Graph& graph, const std::vector<uint32_t>& hosts) const;
    /** With your own nodes, which have no IP stack yet, in the same way. */
    Ptr<FederatedNetwork> Build(const Graph& graph, const std::vector<NodeContainer>& hosts) const;

  private:
    /** @param ranks by vertex, for the routers without hosts */
    Ptr<FederatedNetwork> Build(const Graph& graph,
                                const std::vector<NodeContainer>& hosts,
                                const std::vector<uint32_t>& ranks) const;

    ObjectFactory m_network;
    ObjectFactory m_wan;
    ObjectFactory m_crossTraffic;
    ObjectFactory m_tdma;
};

} // namespace ns3::ft

#endif // FT_NETWORK_HELPER_H
