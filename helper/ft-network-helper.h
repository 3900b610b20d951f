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
 * Builds a network from a graph. Each vertex becomes a domain with a router, a data LAN and a
 * dedicated channel, and each edge a point-to-point link. Every node gets an IPv4 stack.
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

    /** With the same number of hosts in each domain. */
    Ptr<FederatedNetwork> Build(const Graph& graph, uint32_t hostsPerDomain) const;
    /** With a number of hosts for each vertex. */
    Ptr<FederatedNetwork> Build(const Graph& graph, const std::vector<uint32_t>& hosts) const;
    /** With your own nodes, which have no IP stack yet, for each vertex. */
    Ptr<FederatedNetwork> Build(const Graph& graph, const std::vector<NodeContainer>& hosts) const;

  private:
    ObjectFactory m_network;
    ObjectFactory m_wan;
    ObjectFactory m_crossTraffic;
    ObjectFactory m_tdma;
};

} // namespace ns3::ft

#endif // FT_NETWORK_HELPER_H
