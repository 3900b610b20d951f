// SPDX-License-Identifier: GPL-2.0-only

#include "ft-network-helper.h"

#include "ns3/ft-attributes.h"
#include "ns3/ft-domain-routing.h"
#include "ns3/ft-error.h"
#include "ns3/ft-rank-plan.h"
#include "ns3/ft-ranks.h"
#include "ns3/ft-switch.h"
#include "ns3/ft-tdma-device.h"
#include "ns3/ft-time.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-routing-helper.h"

#include <algorithm>
#include <numeric>

namespace ns3::ft
{

namespace
{

/** Takes what is given for every vertex, or for those that have hosts by default. */
template <typename Hosts>
std::vector<Hosts>
SpreadOverVertices(const Graph& graph, const std::vector<Hosts>& given)
{
    const std::vector<Vertex>& vertices = graph.GetVertices();
    if (given.size() == vertices.size())
    {
        return given;
    }
    const std::size_t domains = std::ranges::count(vertices, false, &Vertex::isTransit);
    if (given.size() != domains)
    {
        Refuse(graph.GetName(),
               " has ",
               domains,
               " domains",
               domains < vertices.size() ? Concat(" among ", vertices.size(), " vertices") : "",
               ", and there are sizes for ",
               given.size());
    }
    std::vector<Hosts> hosts;
    hosts.reserve(vertices.size());
    auto next = given.begin();
    for (const Vertex& vertex : vertices)
    {
        hosts.push_back(vertex.isTransit ? Hosts() : *next++);
    }
    return hosts;
}

/** Checks the scenario against the limits before anything is built, and sizes the subnets. */
uint32_t
CountHostBits(const Graph& graph, const std::vector<uint32_t>& hosts)
{
    const std::size_t domains = hosts.size() - std::ranges::count(hosts, 0);
    const auto most = std::ranges::max_element(hosts);
    if (*most == 0 || *most > FederatedNetwork::MAX_DOMAIN_HOSTS)
    {
        Refuse("a domain has from 1 to ",
               FederatedNetwork::MAX_DOMAIN_HOSTS,
               " hosts",
               domains == 0 ? ", and at least one vertex must be a domain" : "");
    }
    const uint64_t total = std::accumulate(hosts.begin(), hosts.end(), uint64_t{0});
    if (domains > FederatedNetwork::MAX_DOMAINS || total > FederatedNetwork::MAX_HOSTS)
    {
        Refuse(total,
               " hosts in ",
               domains,
               " domains are past the limits of ",
               FederatedNetwork::MAX_HOSTS,
               " hosts and ",
               FederatedNetwork::MAX_DOMAINS,
               " domains");
    }
    if (graph.GetEdges().size() > FederatedNetwork::MAX_LINKS)
    {
        Refuse(graph.GetName(), ": past the limit of ", FederatedNetwork::MAX_LINKS, " links");
    }
    graph.CheckDefaults();
    uint32_t bits = 8;
    // The subnet's own address, the router's and the broadcast address take three.
    while ((1U << bits) < *most + 3)
    {
        ++bits;
    }
    if (domains > 1U << (24 - bits))
    {
        Refuse("10.0.0.0/8 has no room for ", domains, " domains of up to ", *most, " hosts");
    }
    return bits;
}

/** Lets InternetStackHelper install the one routing object that it is given. */
class GivenRouting : public Ipv4RoutingHelper
{
  public:
    explicit GivenRouting(const Ptr<Ipv4RoutingProtocol>* routing)
        : m_routing(routing)
    {
    }

    GivenRouting* Copy() const override
    {
        return new GivenRouting(*this);
    }

    Ptr<Ipv4RoutingProtocol> Create(Ptr<Node> /*node*/) const override
    {
        return *m_routing;
    }

  private:
    const Ptr<Ipv4RoutingProtocol>* m_routing;
};

/** Not Ipv4AddressHelper, which searches all earlier addresses and adds a queue discipline. */
void
AddInterface(const Ptr<NetDevice>& device, Ipv4Address address, Ipv4Mask mask)
{
    const auto ip = device->GetNode()->GetObject<Ipv4>();
    const uint32_t interface = ip->AddInterface(device);
    ip->AddAddress(interface, Ipv4InterfaceAddress(address, mask));
    ip->SetUp(interface);
}

/** Gives nodes an IPv4 stack, each with a routing object of its own. */
class StackInstaller
{
  public:
    StackInstaller()
    {
        m_stack.SetIpv6StackInstall(false);
        m_stack.SetRoutingHelper(GivenRouting(&m_routing));
    }

    void Install(const Ptr<Node>& node, const Ptr<Ipv4RoutingProtocol>& routing)
    {
        if (node->GetObject<Ipv4>())
        {
            Refuse("node ",
                   node->GetId(),
                   " has an IP stack already; for a network of your own, use "
                   "FederatedNetwork::AddDomain");
        }
        m_routing = routing;
        m_stack.Install(node);
    }

  private:
    Ptr<Ipv4RoutingProtocol> m_routing;
    InternetStackHelper m_stack;
};

void
AddTransitRouter(const Ptr<Wan>& wan, const std::shared_ptr<AddressPlan>& plan, uint32_t rank)
{
    const auto router = CreateObject<Node>(rank);
    const uint32_t vertex = wan->AddRouter(router, false);
    StackInstaller().Install(router, CreateObject<DomainRouting>(plan, vertex, wan));
}

void
AddDomain(FederatedNetwork& network,
          const std::shared_ptr<AddressPlan>& plan,
          const NodeContainer& hosts,
          const std::string& name)
{
    const DomainId domain(network.GetDomains().size());
    const auto router = CreateObject<Node>(hosts.Get(0)->GetSystemId());
    const NetDeviceContainer lan = network.MakeLan(NodeContainer(router, hosts));
    if (const auto channel = DynamicCast<SwitchChannel>(lan.Get(0)->GetChannel()))
    {
        channel->SetSubnet(plan->GetAddress(domain, 0), plan->GetMask());
    }

    StackInstaller stack;
    plan->stations.emplace_back();
    plan->vertices.push_back(network.GetWan()->GetVertexCount());
    for (uint32_t station = 0; station < lan.GetN(); ++station)
    {
        const Ptr<NetDevice> device = lan.Get(station);
        stack.Install(device->GetNode(),
                      CreateObject<DomainRouting>(plan,
                                                  domain,
                                                  station,
                                                  device,
                                                  station == 0 ? network.GetWan() : nullptr));
        AddInterface(device, plan->GetAddress(domain, station), plan->GetMask());
        plan->stations.back().push_back(Mac48Address::ConvertFrom(device->GetAddress()));
    }
    network.AddDomain(hosts, {}, router, name);
    network.GetCrossTraffic()->Fill(lan.Get(0));
}

void
AddLink(FederatedNetwork& network, const Edge& edge)
{
    // Each link has a /30 of 172.16.0.0/12.
    uint32_t address = 0xAC100000 + 4 * network.GetWan()->GetLinks().size();
    const NetDeviceContainer ends =
        ConnectByLine(*network.GetWan(), edge, network.GetChannelPlan());
    for (auto device = ends.Begin(); device != ends.End(); ++device)
    {
        AddInterface(*device, Ipv4Address(++address), Ipv4Mask(~3U));
        network.GetCrossTraffic()->Fill(*device);
    }
}

/** The MPI rank of each vertex. */
std::vector<uint32_t>
SpreadOverRanks(const Graph& graph, const std::vector<uint32_t>& hosts, const ChannelPlan& channels)
{
    std::vector<uint64_t> receptions;
    receptions.reserve(hosts.size());
    for (const uint64_t size : hosts)
    {
        receptions.push_back(size * size);
    }
    std::vector<PlannedLink> links;
    for (const Edge& edge : graph.GetEdges())
    {
        links.push_back({edge.a, edge.b, ToNanos(channels.GetDelay(edge))});
    }
    return PlanRanks(receptions, links, Ranks::GetCount());
}

} // namespace

NetworkHelper::NetworkHelper()
{
    m_network.SetTypeId(FederatedNetwork::GetTypeId());
    m_tdma.SetTypeId(TdmaDevice::GetTypeId());
    m_wan.SetTypeId(Wan::GetTypeId());
    m_crossTraffic.SetTypeId(CrossTraffic::GetTypeId());
}

void
NetworkHelper::Set(const std::string& name, const AttributeValue& value)
{
    SetChecked(m_network, name, value);
}

void
NetworkHelper::SetWan(const std::string& name, const AttributeValue& value)
{
    SetChecked(m_wan, name, value);
}

void
NetworkHelper::SetCrossTraffic(const std::string& name, const AttributeValue& value)
{
    SetChecked(m_crossTraffic, name, value);
}

void
NetworkHelper::SetTdma(const std::string& name, const AttributeValue& value)
{
    SetChecked(m_tdma, name, value);
}

Ptr<FederatedNetwork>
NetworkHelper::Build(const Graph& graph, uint32_t hostsPerDomain) const
{
    const auto domains = std::ranges::count(graph.GetVertices(), false, &Vertex::isTransit);
    return Build(graph, std::vector<uint32_t>(domains, hostsPerDomain));
}

Ptr<FederatedNetwork>
NetworkHelper::Build(const Graph& graph, const std::vector<uint32_t>& hosts) const
{
    const std::vector<uint32_t> sizes = SpreadOverVertices(graph, hosts);
    CountHostBits(graph, sizes);
    const auto ranks =
        SpreadOverRanks(graph, sizes, m_network.Create<FederatedNetwork>()->GetChannelPlan());
    std::vector<NodeContainer> nodes(sizes.size());
    for (std::size_t vertex = 0; vertex < sizes.size(); ++vertex)
    {
        nodes[vertex].Create(sizes[vertex], ranks[vertex]);
    }
    return Build(graph, nodes, ranks);
}

Ptr<FederatedNetwork>
NetworkHelper::Build(const Graph& graph, const std::vector<NodeContainer>& hosts) const
{
    return Build(graph,
                 SpreadOverVertices(graph, hosts),
                 std::vector<uint32_t>(graph.GetVertices().size()));
}

Ptr<FederatedNetwork>
NetworkHelper::Build(const Graph& graph,
                     const std::vector<NodeContainer>& hosts,
                     const std::vector<uint32_t>& ranks) const
{
    std::vector<uint32_t> sizes;
    std::ranges::transform(hosts, std::back_inserter(sizes), std::mem_fn(&NodeContainer::GetN));
    const auto plan = std::make_shared<AddressPlan>();
    plan->hostBits = CountHostBits(graph, sizes);

    const auto network = m_network.Create<FederatedNetwork>();
    network->SetTdmaDevices(m_tdma);
    network->SetBuiltFrom(graph, m_wan.Create<Wan>(), m_crossTraffic.Create<CrossTraffic>());
    for (std::size_t i = 0; i < hosts.size(); ++i)
    {
        const Vertex& vertex = graph.GetVertices()[i];
        hosts[i].GetN() == 0
            ? AddTransitRouter(network->GetWan(), plan, ranks[i])
            : AddDomain(*network, plan, hosts[i], vertex.label.empty() ? vertex.id : vertex.label);
    }
    for (const Edge& edge : graph.GetEdges())
    {
        AddLink(*network, edge);
    }
    return network;
}

} // namespace ns3::ft
