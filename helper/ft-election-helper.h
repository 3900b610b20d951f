// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ELECTION_HELPER_H
#define FT_ELECTION_HELPER_H

#include "ns3/ft-election.h"
#include "ns3/ft-federated-network.h"
#include "ns3/object-factory.h"

namespace ns3::ft
{

/** Installs election agents, and the monitor around them. */
class ElectionHelper
{
  public:
    /** The most nodes of a network that is built from a graph. */
    static constexpr uint32_t MAX_NODES = 100'000;
    /** Likewise, of links. */
    static constexpr uint32_t MAX_LINKS = 500'000;

    ElectionHelper();

    /** Sets an attribute of the Election. */
    void Set(const std::string& name, const AttributeValue& value);
    /** Sets an attribute of every ElectionAgent. */
    void SetAgent(const std::string& name, const AttributeValue& value);

    /** Builds a node for each vertex, and for each edge a point-to-point link with that loss. */
    Ptr<Election> Install(const Graph& graph, double loss = 0) const;
    /**
     * On the nodes of your own devices, which the beacons use. A node's id is its host number if
     * it is a Host already, else its ns-3 node id.
     */
    Ptr<Election> Install(const NetDeviceContainer& devices) const;
    /** On a federation's routers, over its WAN. A router's id is the number of its domain. */
    Ptr<Election> InstallOnRouters(Ptr<FederatedNetwork> network) const;

    /** The network that Install builds from a graph: vertex v is the Wan's router v. */
    static Ptr<Wan> BuildNetwork(const Graph& graph);

  private:
    using Devices = std::vector<std::vector<Ptr<NetDevice>>>;

    static Devices ListDevices(const Wan& wan);
    Ptr<Election> Install(const std::string& name,
                          Ptr<Wan> wan,
                          const std::vector<ElectionId>& ids,
                          const Devices& devices) const;

    ObjectFactory m_election;
    ObjectFactory m_agent;
};

} // namespace ns3::ft

#endif // FT_ELECTION_HELPER_H
