// SPDX-License-Identifier: GPL-2.0-only

#include "ft-wan.h"

#include "ns3/channel.h"
#include "ns3/data-rate.h"
#include "ns3/double.h"
#include "ns3/ft-compat.h"
#include "ns3/ft-host.h"
#include "ns3/global-router-interface.h"
#include "ns3/ipv4-global-routing-helper.h"
#include "ns3/ipv4-global-routing.h"

#include <map>
#include <queue>

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(Wan);

uint64_t
GetBitRate(Ptr<NetDevice> device)
{
    DataRateValue rate(DataRate(0));
    if (!device->GetAttributeFailSafe("DataRate", rate))
    {
        device->GetChannel()->GetAttributeFailSafe("DataRate", rate);
    }
    return rate.Get().GetBitRate();
}

TypeId
Wan::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::Wan")
            .SetParent<Object>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<Wan>()
            .AddAttribute("Loss",
                          "The chance that a packet is lost in crossing, however many hops.",
                          DoubleValue(0),
                          MakeDoubleAccessor(&Wan::m_loss),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("Jitter",
                          "Each crossing takes up to this much longer, which reorders packets.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&Wan::m_jitter),
                          MakeTimeChecker(Time(), Days(1)))
            .AddAttribute("ConvergenceDelay",
                          "How long the routes take to follow a fault or a repair.",
                          TimeValue(MilliSeconds(50)),
                          MakeTimeAccessor(&Wan::m_convergenceDelay),
                          MakeTimeChecker(Time(), Days(1)));
    return tid;
}

Wan::Wan()
    : m_random(CreateObject<UniformRandomVariable>())
{
}

void
Wan::DoDispose()
{
    m_sites.clear();
    m_links.clear();
    Object::DoDispose();
}

int64_t
Wan::AssignStreams(int64_t stream)
{
    m_random->SetStream(stream);
    return 1;
}

uint32_t
Wan::AddRouter(Ptr<Node> router)
{
    m_sites.emplace_back().router = router;
    return m_sites.size() - 1;
}

void
Wan::AddLink(uint32_t a, uint32_t b, Ptr<NetDevice> atA, Ptr<NetDevice> atB)
{
    TimeValue delay;
    atA->GetChannel()->GetAttributeFailSafe("Delay", delay);
    m_sites.at(a).links.push_back(m_links.size());
    m_sites.at(b).links.push_back(m_links.size());
    m_links.push_back({{a, b}, {Port::Of(atA), Port::Of(atB)}, ToNanos(delay.Get())});
}

void
Wan::Discover()
{
    m_discovered = true;
    std::map<uint32_t, uint32_t> vertexOfNode;
    for (uint32_t vertex = 0; vertex < m_sites.size(); ++vertex)
    {
        if (const Ptr<Node> router = m_sites[vertex].router)
        {
            vertexOfNode.emplace(router->GetId(), vertex);
        }
    }
    for (uint32_t vertex = 0; vertex < m_sites.size(); ++vertex)
    {
        const Ptr<Node> router = m_sites[vertex].router;
        for (uint32_t i = 0; router && i < router->GetNDevices(); ++i)
        {
            const Ptr<NetDevice> near = router->GetDevice(i);
            const Ptr<Channel> channel = near->GetChannel();
            if (!channel || channel->GetNDevices() != 2)
            {
                continue;
            }
            const Ptr<NetDevice> far = channel->GetDevice(channel->GetDevice(0) == near ? 1 : 0);
            const Ptr<Node> node = far->GetNode();
            if (vertexOfNode.count(node->GetId()) == 0 && !node->GetObject<Host>())
            {
                vertexOfNode.emplace(node->GetId(), AddRouter(node));
            }
            const auto other = vertexOfNode.find(node->GetId());
            if (other != vertexOfNode.end() && vertex < other->second)
            {
                AddLink(vertex, other->second, near, far);
            }
        }
    }
}

uint32_t
Wan::GetVertexCount() const
{
    return m_sites.size();
}

Ptr<Node>
Wan::GetRouter(uint32_t vertex) const
{
    return m_sites.at(vertex).router;
}

const std::vector<Wan::Link>&
Wan::GetLinks() const
{
    return m_links;
}

const std::vector<uint32_t>&
Wan::GetLinksAt(uint32_t vertex) const
{
    return m_sites.at(vertex).links;
}

std::vector<uint32_t>
Wan::FindLinks(uint32_t a, uint32_t b) const
{
    std::vector<uint32_t> found;
    for (const uint32_t index : GetLinksAt(a))
    {
        if (GetFarEnd(index, a) == b)
        {
            found.push_back(index);
        }
    }
    return found;
}

uint32_t
Wan::GetFarEnd(uint32_t link, uint32_t near) const
{
    const auto& ends = m_links[link].ends;
    return ends[0] == near ? ends[1] : ends[0];
}

Ptr<Port>
Wan::GetPort(uint32_t link, uint32_t end) const
{
    return m_links[link].ports[m_links[link].ends[0] == end ? 0 : 1];
}

void
Wan::SetLinkUp(uint32_t a, uint32_t b, bool up)
{
    const auto links = FindLinks(a, b);
    for (const uint32_t index : links)
    {
        m_links[index].cut = !up;
    }
    Refresh(links);
}

void
Wan::SetLinkLoss(uint32_t from, uint32_t to, double chance)
{
    for (const uint32_t index : FindLinks(from, to))
    {
        GetPort(index, to)->SetLoss(chance, m_random);
    }
    m_lastChange = TrueNow();
}

void
Wan::SetRouterUp(uint32_t vertex, bool up)
{
    m_sites.at(vertex).up = up;
    SetDevicePower(GetRouter(vertex), up);
    Refresh(GetLinksAt(vertex));
}

void
Wan::SetPartitioned(uint32_t vertex, bool partitioned)
{
    m_sites.at(vertex).partitioned = partitioned;
    Refresh(GetLinksAt(vertex));
}

bool
Wan::IsRouterUp(uint32_t vertex) const
{
    return m_sites.at(vertex).up;
}

Nanos
Wan::GetLastChange() const
{
    return m_lastChange;
}

void
Wan::Refresh(const std::vector<uint32_t>& links)
{
    m_lastChange = TrueNow();
    for (uint32_t vertex = 0; m_discovered && !m_usesGlobalRouting && vertex < m_sites.size();
         ++vertex)
    {
        const auto global =
            GetRouter(vertex) ? GetRouter(vertex)->GetObject<GlobalRouter>() : nullptr;
        m_usesGlobalRouting = global && global->GetRoutingProtocol()->GetNRoutes() > 0;
    }
    std::vector<std::pair<uint32_t, bool>> states;
    for (const uint32_t index : links)
    {
        const Link& link = m_links[index];
        const Site& a = m_sites[link.ends[0]];
        const Site& b = m_sites[link.ends[1]];
        const bool works = !link.cut && a.up && b.up && !a.partitioned && !b.partitioned;
        for (const auto& port : link.ports)
        {
            port->SetOutage(Port::UNPLUGGED, !works);
        }
        states.emplace_back(index, works);
    }
    RunAfter(m_convergenceDelay, [this, states] { Converge(states); });
}

void
Wan::Converge(const std::vector<std::pair<uint32_t, bool>>& linkStates)
{
    for (const auto& [index, works] : linkStates)
    {
        m_links[index].routed = works;
    }
    for (Site& site : m_sites)
    {
        site.routesHere.clear();
    }
    if (m_usesGlobalRouting)
    {
        // It reads the interfaces' states, which the ports have set.
        Ipv4GlobalRoutingHelper::RecomputeRoutingTables();
    }
}

std::vector<uint32_t>
Wan::FindRoutesTo(uint32_t vertex, bool ignoreFaults) const
{
    std::vector<uint32_t> firstLink(m_sites.size(), NO_LINK);
    std::vector<Nanos> distance(m_sites.size(), NEVER);
    using Candidate = std::pair<Nanos, uint32_t>;
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> frontier;
    frontier.emplace(distance[vertex] = Nanos(0), vertex);
    while (!frontier.empty())
    {
        const auto [reached, near] = frontier.top();
        frontier.pop();
        if (reached > distance[near])
        {
            continue;
        }
        for (const uint32_t index : m_sites[near].links)
        {
            const uint32_t far = GetFarEnd(index, near);
            const Nanos through = reached + m_links[index].delay;
            if ((ignoreFaults || m_links[index].routed) && through < distance[far])
            {
                firstLink[far] = index;
                frontier.emplace(distance[far] = through, far);
            }
        }
    }
    return firstLink;
}

uint32_t
Wan::GetFirstLink(uint32_t from, uint32_t to)
{
    auto& routes = m_sites.at(to).routesHere;
    if (routes.empty())
    {
        routes = FindRoutesTo(to, false);
    }
    return routes.at(from);
}

Ptr<NetDevice>
Wan::GetNextHop(uint32_t from, uint32_t to)
{
    const uint32_t link = GetFirstLink(from, to);
    return link == NO_LINK ? nullptr : GetPort(link, from)->GetDevice();
}

std::optional<std::vector<uint32_t>>
Wan::GetRoute(uint32_t from, uint32_t to)
{
    std::vector<uint32_t> route;
    for (uint32_t here = from; here != to; here = GetFarEnd(route.back(), here))
    {
        route.push_back(GetFirstLink(here, to));
        if (route.back() == NO_LINK)
        {
            return std::nullopt;
        }
    }
    return route;
}

bool
Wan::AreLinked(uint32_t a, uint32_t b) const
{
    return a == b || FindRoutesTo(b, true).at(a) != NO_LINK;
}

std::optional<Time>
Wan::DrawCrossing()
{
    if (m_loss > 0 && m_random->GetValue() < m_loss)
    {
        return std::nullopt;
    }
    return m_jitter.IsZero() ? Time() : ToTime(Scale(GetJitter(), m_random->GetValue()));
}

double
Wan::GetLoss() const
{
    return m_loss;
}

Nanos
Wan::GetJitter() const
{
    return ToNanos(m_jitter);
}

Nanos
Wan::GetConvergenceDelay() const
{
    return ToNanos(m_convergenceDelay);
}

} // namespace ns3::ft
