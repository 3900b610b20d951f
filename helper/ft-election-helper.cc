// SPDX-License-Identifier: GPL-2.0-only

#include "ft-election-helper.h"

#include "ns3/channel.h"
#include "ns3/ft-attributes.h"
#include "ns3/ft-error.h"

#include <map>
#include <numeric>

namespace ns3::ft
{

ElectionHelper::ElectionHelper()
{
    m_election.SetTypeId(Election::GetTypeId());
    m_agent.SetTypeId(ElectionAgent::GetTypeId());
}

void
ElectionHelper::Set(const std::string& name, const AttributeValue& value)
{
    SetChecked(m_election, name, value);
}

void
ElectionHelper::SetAgent(const std::string& name, const AttributeValue& value)
{
    SetChecked(m_agent, name, value);
}

Ptr<Wan>
ElectionHelper::BuildNetwork(const Graph& graph)
{
    if (graph.GetVertices().size() > MAX_NODES || graph.GetEdges().size() > MAX_LINKS)
    {
        Refuse(graph.GetName(),
               ": past the limits of ",
               MAX_NODES,
               " nodes and ",
               MAX_LINKS,
               " links for packets; a daemon takes more");
    }
    graph.CheckDefaults();
    const ChannelPlan plan = CreateObject<FederatedNetwork>()->GetChannelPlan();
    const auto wan = CreateObject<Wan>();
    Simulator::ScheduleDestroy(&Object::Dispose, Ptr<Object>(wan));
    while (wan->GetVertexCount() < graph.GetVertices().size())
    {
        wan->AddRouter(CreateObject<Node>());
    }
    for (const Edge& edge : graph.GetEdges())
    {
        ConnectByLine(*wan, edge, plan);
    }
    return wan;
}

ElectionHelper::Devices
ElectionHelper::ListDevices(const Wan& wan)
{
    Devices devices(wan.GetVertexCount());
    for (const Wan::Link& link : wan.GetLinks())
    {
        devices[link.ends[0]].push_back(link.ports[0]->GetDevice());
        devices[link.ends[1]].push_back(link.ports[1]->GetDevice());
    }
    return devices;
}

Ptr<Election>
ElectionHelper::Install(const Graph& graph, double loss) const
{
    if (!(loss >= 0 && loss <= 1))
    {
        Refuse("the loss ", loss, " is not between 0 and 1");
    }
    const Ptr<Wan> wan = BuildNetwork(graph);
    for (const Edge& edge : graph.GetEdges())
    {
        const double either = loss + (1 - loss) * edge.loss;
        wan->SetLinkLoss(edge.a, edge.b, either);
        wan->SetLinkLoss(edge.b, edge.a, either);
    }
    const auto election = Install(graph.GetName(), wan, GetElectionIds(graph), ListDevices(*wan));
    election->m_vertices = graph.GetVertices();
    election->m_inputs.topology = graph.Summarize();
    return election;
}

Ptr<Election>
ElectionHelper::Install(const NetDeviceContainer& devices) const
{
    const auto wan = CreateObject<Wan>();
    Simulator::ScheduleDestroy(&Object::Dispose, Ptr<Object>(wan));
    std::map<uint32_t, uint32_t> positionOfNode;
    std::vector<ElectionId> ids;
    Devices byNode;
    for (auto device = devices.Begin(); device != devices.End(); ++device)
    {
        const Ptr<Node> node = (*device)->GetNode();
        if (!(*device)->GetChannel())
        {
            Refuse("a device of node ", node->GetId(), " is on no channel");
        }
        if (positionOfNode.emplace(node->GetId(), ids.size()).second)
        {
            const auto host = node->GetObject<Host>();
            ids.push_back(host ? uint32_t{host->GetId()} : node->GetId());
            byNode.emplace_back();
            wan->AddRouter(node);
            if (!host)
            {
                Host::Install(node, HostId(node->GetId()));
            }
        }
        byNode[positionOfNode[node->GetId()]].push_back(*device);
    }
    wan->Discover(IsHost);
    return Install("own network", wan, ids, byNode);
}

Ptr<Election>
ElectionHelper::InstallOnRouters(Ptr<FederatedNetwork> network) const
{
    const Ptr<Wan> wan = network->GetWan();
    if (wan->GetLinks().empty() && network->GetGraph() == nullptr)
    {
        wan->Discover(IsHost);
    }
    std::vector<ElectionId> ids(wan->GetVertexCount());
    std::iota(ids.begin(), ids.end(), 0);
    const auto election = Install("routers", wan, ids, ListDevices(*wan));
    if (network->GetGraph() != nullptr)
    {
        election->m_vertices = network->GetGraph()->GetVertices();
        election->m_inputs.topology = network->GetGraph()->Summarize();
    }
    return election;
}

Ptr<Election>
ElectionHelper::Install(const std::string& name,
                        Ptr<Wan> wan,
                        const std::vector<ElectionId>& ids,
                        const Devices& devices) const
{
    const auto election = m_election.Create<Election>();
    Simulator::ScheduleDestroy(&Object::Dispose, Ptr<Object>(election));
    election->m_topology = name;
    election->m_rule = ElectionRule::Create(election->m_algorithm,
                                            ChooseMaxNodes(election->m_maxNodes, ids.size()));
    election->m_index = std::make_shared<IdIndex>(ids);
    for (uint32_t position = 0; position < ids.size(); ++position)
    {
        const Ptr<Node> node = wan->GetRouter(position);
        if (!node)
        {
            Refuse("domain ", position, " was added without its router");
        }
        if (!node->GetObject<Host>())
        {
            Host::Install(node, HostId(position));
        }
        election->m_agents.push_back(m_agent.Create<ElectionAgent>());
        node->AddApplication(election->m_agents.back());
    }
    election->Assemble(ids, devices, wan);
    return election;
}

} // namespace ns3::ft
