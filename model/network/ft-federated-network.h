// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FEDERATED_NETWORK_H
#define FT_FEDERATED_NETWORK_H

#include "ns3/data-rate.h"
#include "ns3/ft-cross-traffic.h"
#include "ns3/ft-graph.h"
#include "ns3/ft-line.h"
#include "ns3/ft-roster.h"
#include "ns3/ft-wan.h"
#include "ns3/net-device-container.h"
#include "ns3/node-container.h"
#include "ns3/object-factory.h"

#include <string>
#include <vector>

namespace ns3::ft
{

/** A domain of detection. */
struct Domain
{
    std::string name;
    NodeContainer hosts;
    NetDeviceContainer dedicated; //!< one for each host, in the same order
    Ptr<Node> router;             //!< null if unknown
    std::vector<Ipv4Address> addresses;
    uint32_t vertex = 0; //!< of the WAN; above the domain's number if earlier ones have no hosts
};

/** How the hosts of a domain are joined to each other and to their router. */
enum class LanKind : uint8_t
{
    CSMA,
    SWITCH,
};

/**
 * Domains joined by a WAN: what a federation is installed on.
 *
 * A NetworkHelper builds one from a graph. For a network of your own, create this object and add
 * the domains. It lives until Simulator::Destroy.
 */
class FederatedNetwork : public Object
{
  public:
    static constexpr uint32_t MAX_DOMAINS = 20'000;
    static constexpr uint32_t MAX_DOMAIN_HOSTS = 1'024;
    static constexpr uint32_t MAX_LINKS = 250'000;
    static constexpr uint32_t MAX_HOSTS = 250'000;

    static TypeId GetTypeId();
    FederatedNetwork();

    /**
     * Adds a domain whose hosts can reach all others over IPv4.
     *
     * @param hosts the hosts, which are known by the address of their first interface
     * @param dedicated their devices on a channel that carries nothing else; CSMA, or
     *        802.11a for TDMA; if empty, a channel is made as the Channel attribute says
     * @param router the node that joins the domain to the WAN; faults of links and routers need it
     * @param name for reports
     */
    DomainId AddDomain(const NodeContainer& hosts,
                       const NetDeviceContainer& dedicated = {},
                       Ptr<Node> router = nullptr,
                       const std::string& name = "");

    /** Fixes the random streams of the WAN, the load and the CSMA devices; gives their number. */
    int64_t AssignStreams(int64_t stream);

    /** Says how to make the TdmaDevices of the domains that are added from now on. */
    void SetTdmaDevices(const ObjectFactory& devices);
    /** For the NetworkHelper, before it adds the domains. */
    void SetBuiltFrom(const Graph& graph, Ptr<Wan> wan, Ptr<CrossTraffic> crossTraffic);
    /** Joins nodes by a data LAN, as the attributes say. */
    NetDeviceContainer MakeLan(const NodeContainer& nodes) const;
    /** The graph that the network was built from; null for a network of your own. */
    const Graph* GetGraph() const;
    const std::vector<Domain>& GetDomains() const;
    /** All hosts, by their numbers. */
    const NodeContainer& GetHosts() const;
    /** The devices that join a domain's hosts to its data LAN, and its router's. */
    NetDeviceContainer GetLanDevices(DomainId id) const;
    Ptr<Wan> GetWan() const;
    Ptr<CrossTraffic> GetCrossTraffic() const;
    ChannelPlan GetChannelPlan() const;

  protected:
    void NotifyConstructionCompleted() override;
    void DoDispose() override;

  private:
    NetDeviceContainer MakeDedicated(const NodeContainer& hosts) const;

    std::optional<Graph> m_graph;
    std::vector<Domain> m_domains;
    NodeContainer m_hosts;
    Ptr<Wan> m_wan;
    Ptr<CrossTraffic> m_crossTraffic;
    StreamFamily m_channelRandom; //!< by domain

    ObjectFactory m_tdmaDevices;

    std::string m_channel;
    double m_radioRadius = 0;
    DataRate m_dedicatedRate;
    Time m_dedicatedDelay;
    double m_dedicatedLoss = 0;
    std::string m_lan;
    uint32_t m_switchQueue = 0;
    DataRate m_lanRate;
    Time m_lanDelay;
    DataRate m_wanRate;
    Time m_wanDelay;
    Time m_leastWanDelay;
    DataRate m_fabricRate;
    Time m_fabricDelay;
};

/** The kinds in a list such as "csma,tdma". Throws an InputError if one is unknown. */
std::vector<std::string> ParseChannelKinds(const std::string& list);

/** Reads "csma" or "switch". Throws an InputError on anything else. */
LanKind ParseLanKind(const std::string& name);

/** Joins nodes by a CSMA channel, without the flow control that costs memory on every device. */
NetDeviceContainer ConnectByCsma(const NodeContainer& nodes, DataRate rate, const Time& delay);

} // namespace ns3::ft

#endif // FT_FEDERATED_NETWORK_H
