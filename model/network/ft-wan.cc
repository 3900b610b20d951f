// SPDX-License-Identifier: GPL-2.0-only

#include "ft-wan.h"

#include "ns3/channel.h"
#include "ns3/data-rate.h"
#include "ns3/double.h"
#include "ns3/ft-compat.h"
#include "ns3/ft-error.h"
#include "ns3/ft-ranks.h"
#include "ns3/ft-text.h"
#include "ns3/ipv4-global-routing-helper.h"
#include "ns3/ipv4-global-routing.h"
#include "ns3/pointer.h"
#include "ns3/uinteger.h"

#include <cmath>
#include <map>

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
            .AddAttribute("TailJitter",
                          "The mean of a further delay with a heavy tail (Pareto, from 0).",
                          TimeValue(Time()),
                          MakeTimeAccessor(&Wan::m_tailJitter),
                          MakeTimeChecker(Time(), Days(1)))
            .AddAttribute("TailShape",
                          "The index of that tail; up to 2, its variance is infinite.",
                          DoubleValue(1.5),
                          MakeDoubleAccessor(&Wan::m_tailShape),
                          MakeDoubleChecker<double>(1.01, 100))
            .AddAttribute("ExtraDelay",
                          "A further delay in seconds, with a distribution of your own.",
                          PointerValue(),
                          MakePointerAccessor(&Wan::m_extraDelay),
                          MakePointerChecker<RandomVariableStream>())
            .AddAttribute(
                "BurstShare",
                "The share of the time that each direction of each link spends in a burst of loss.",
                DoubleValue(0),
                MakeDoubleAccessor(&Wan::m_burstShare),
                MakeDoubleChecker<double>(0, 1))
            .AddAttribute("BurstLength",
                          "The mean length of a burst of loss.",
                          TimeValue(MilliSeconds(200)),
                          MakeTimeAccessor(&Wan::m_burstLength),
                          MakeTimeChecker(MilliSeconds(1), Days(1)))
            .AddAttribute("BurstLoss",
                          "The chance that a packet which meets a burst is lost.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&Wan::m_burstLoss),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute(
                "OneWayLoss",
                "The chance that a packet into the OneWayDomain is lost; those out of it are not.",
                DoubleValue(0),
                MakeDoubleAccessor(&Wan::m_oneWayLoss),
                MakeDoubleChecker<double>(0, 1))
            .AddAttribute("OneWayDomain",
                          "The vertex of the domain that hears badly.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&Wan::m_oneWayDomain),
                          MakeUintegerChecker<uint32_t>())
            .AddAttribute("ConvergenceDelay",
                          "How long the routes take to follow a fault or a repair.",
                          TimeValue(MilliSeconds(50)),
                          MakeTimeAccessor(&Wan::m_convergenceDelay),
                          MakeTimeChecker(Time(), Days(1)))
            .AddTraceSource("Change",
                            "A link or a router failed or was repaired, or a link's loss or delay "
                            "changed.",
                            MakeTraceSourceAccessor(&Wan::m_changeTrace),
                            "ns3::TracedValueCallback::Void")
            .AddTraceSource("Drop",
                            "A packet has no route, or is lost in crossing or in a burst.",
                            MakeTraceSourceAccessor(&Wan::m_dropTrace),
                            "ns3::ft::Wan::DropCallback");
    return tid;
}

void
Wan::NotifyConstructionCompleted()
{
    if (m_extraDelay && Ranks::GetCount() > 1)
    {
        Refuse("ns3::ft::Wan::ExtraDelay is one stream for all domains, which ranks cannot share");
    }
    Object::NotifyConstructionCompleted();
}

void
Wan::DoDispose()
{
    m_sites.clear();
    m_links.clear();
    m_dropTrace = {};
    Object::DoDispose();
}

int64_t
Wan::AssignStreams(int64_t stream)
{
    int64_t next = stream;
    next += m_crossingRandom.AssignStreams(next, m_sites.size());
    next += m_linkRandom.AssignStreams(next, 2 * m_links.size());
    if (m_extraDelay)
    {
        m_extraDelay->SetStream(next++);
    }
    for (Episodes& bursts : m_bursts)
    {
        bursts.SetStream(next++);
    }
    return next - stream;
}

uint32_t
Wan::AddRouter(Ptr<Node> router, bool hasDomain)
{
    m_sites.push_back({router, {}, hasDomain});
    m_routes.AddVertex();
    return m_sites.size() - 1;
}

Nanos
Wan::Link::GetDelay() const
{
    TimeValue delay;
    ports[0]->GetDevice()->GetChannel()->GetAttributeFailSafe("Delay", delay);
    return ToNanos(delay.Get());
}

Nanos
Wan::Link::GetFirstDelay() const
{
    return firstDelay ? *firstDelay : GetDelay();
}

void
Wan::AddLink(uint32_t a,
             uint32_t b,
             Ptr<NetDevice> atA,
             Ptr<NetDevice> atB,
             double loss,
             Nanos surcharge)
{
    m_sites.at(a).links.push_back(m_links.size());
    m_sites.at(b).links.push_back(m_links.size());
    m_links.push_back({{a, b}, {Port::Of(atA), Port::Of(atB)}, loss, surcharge});
    m_routes.AddLink(a, b, m_links.back().GetDelay() + surcharge);
    if (loss > 0)
    {
        SetLinkLoss(a, b, loss);
        SetLinkLoss(b, a, loss);
    }
    while (m_burstShare > 0 && m_bursts.size() < 2 * m_links.size())
    {
        m_bursts.emplace_back(m_burstShare, ToNanos(m_burstLength));
    }
}

void
Wan::Discover(bool (*isHost)(const Node&))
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
            if (vertexOfNode.count(node->GetId()) == 0 && !isHost(*node))
            {
                vertexOfNode.emplace(node->GetId(), AddRouter(node, false));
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

uint32_t
Wan::GetDirection(uint32_t link, uint32_t from) const
{
    return 2 * link + (m_links[link].ends[0] == from ? 0 : 1);
}

Ptr<Port>
Wan::GetPort(uint32_t link, uint32_t end) const
{
    return m_links[link].ports[GetDirection(link, end) % 2];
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
        GetPort(index, to)->SetLoss(chance,
                                    chance > 0 ? m_linkRandom.Get(GetDirection(index, from))
                                               : nullptr);
    }
    m_lastChange = TrueNow();
    m_changeTrace();
}

bool
Wan::JoinsRanks(const Link& link) const
{
    return Ranks::GetCount() > 1 &&
           GetRouter(link.ends[0])->GetSystemId() != GetRouter(link.ends[1])->GetSystemId();
}

void
Wan::CheckLinkDelay(uint32_t a, uint32_t b, const Time& delay) const
{
    const auto links = a < m_sites.size() ? FindLinks(a, b) : std::vector<uint32_t>();
    if (links.empty())
    {
        Refuse("there is no link between ", a, " and ", b);
    }
    if (delay.IsStrictlyNegative() || ToNanos(delay) > LONGEST_TIME)
    {
        Refuse("a link's delay is from 0 to ", FormatTime(LONGEST_TIME));
    }
    if (!JoinsRanks(m_links[links[0]]))
    {
        return;
    }
    // A rank runs ahead of the others by the shortest link that led to one of them at the start.
    std::vector<Nanos> lookaheads(Ranks::GetCount(), NEVER);
    const auto lookaheadAt = [&](uint32_t vertex) -> Nanos& {
        return lookaheads.at(GetRouter(vertex)->GetSystemId());
    };
    for (const Link& link : m_links)
    {
        for (const uint32_t end : link.ends)
        {
            lookaheadAt(end) =
                std::min(lookaheadAt(end), JoinsRanks(link) ? link.GetFirstDelay() : NEVER);
        }
    }
    if (const Nanos least = std::max(lookaheadAt(a), lookaheadAt(b)); ToNanos(delay) < least)
    {
        Refuse("the link between ",
               a,
               " and ",
               b,
               " joins two MPI ranks, so its delay cannot fall below their lookahead of ",
               FormatTime(least),
               "; start with the short delay and raise it, or run in one process");
    }
}

void
Wan::SetLinkDelay(uint32_t a, uint32_t b, const Time& delay)
{
    CheckLinkDelay(a, b, delay);
    for (const uint32_t index : FindLinks(a, b))
    {
        Link& link = m_links[index];
        if (Simulator::GetEventCount() > 0)
        {
            link.firstDelay = link.GetFirstDelay();
        }
        const Ptr<Channel> channel = link.ports[0]->GetDevice()->GetChannel();
        if (!channel->SetAttributeFailSafe("Delay", TimeValue(delay)))
        {
            Refuse("the channel between ", a, " and ", b, " has no attribute Delay");
        }
        RunAfter(m_convergenceDelay, [this, index, length = ToNanos(delay) + link.surcharge] {
            m_routes.SetDelay(index, length);
        });
    }
    m_lastChange = TrueNow();
    m_changeTrace();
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
        const auto ip = GetRouter(vertex) ? GetRouter(vertex)->GetObject<Ipv4>() : nullptr;
        const auto global =
            ip ? Ipv4RoutingHelper::GetRouting<Ipv4GlobalRouting>(ip->GetRoutingProtocol())
               : nullptr;
        m_usesGlobalRouting = global && global->GetNRoutes() > 0;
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
    m_changeTrace();
}

void
Wan::Converge(const std::vector<std::pair<uint32_t, bool>>& linkStates)
{
    for (const auto& [index, works] : linkStates)
    {
        m_routes.SetUsable(index, works);
    }
    if (m_usesGlobalRouting)
    {
        // It reads the interfaces' states, which the ports have set.
        Ipv4GlobalRoutingHelper::RecomputeRoutingTables();
    }
}

Ptr<Port>
Wan::GetNextPort(uint32_t from, uint32_t to, uint64_t flow)
{
    const uint32_t link = m_routes.GetFirstLink(from, to, flow);
    return link == Routes::NO_LINK ? nullptr : GetPort(link, from);
}

Ptr<NetDevice>
Wan::GetNextHop(uint32_t from, uint32_t to, uint64_t flow)
{
    const Ptr<Port> port = GetNextPort(from, to, flow);
    return port ? port->GetDevice() : nullptr;
}

std::optional<double>
Wan::FindWorstRoute(uint32_t from, uint32_t to, const Cost& cost)
{
    return m_routes.FindWorst(from, to, [&](uint32_t link, uint32_t near) {
        return cost(m_links[link], *GetPort(link, near), *GetPort(link, GetFarEnd(link, near)));
    });
}

std::optional<std::vector<uint32_t>>
Wan::GetRoute(uint32_t from, uint32_t to, uint64_t flow)
{
    std::vector<uint32_t> route;
    for (uint32_t here = from; here != to; here = GetFarEnd(route.back(), here))
    {
        route.push_back(m_routes.GetFirstLink(here, to, flow));
        if (route.back() == Routes::NO_LINK)
        {
            return std::nullopt;
        }
    }
    return route;
}

bool
Wan::AreLinked(uint32_t a, uint32_t b) const
{
    return m_routes.AreLinked(a, b);
}

/** The first vertex of a route whose link onward is in a burst of loss. */
std::optional<uint32_t>
Wan::FindBurst(uint32_t from, uint32_t to, uint64_t flow)
{
    const Nanos now = TrueNow();
    for (uint32_t here = from; !m_bursts.empty() && here < m_sites.size() && here != to;)
    {
        const uint32_t link = m_routes.GetFirstLink(here, to, flow);
        if (link == Routes::NO_LINK)
        {
            break;
        }
        if (m_bursts[GetDirection(link, here)].Find(now).start <= now)
        {
            return here;
        }
        here = GetFarEnd(link, here);
    }
    return std::nullopt;
}

void
Wan::Lose(const Ptr<const Packet>& packet, uint32_t vertex, DropCause cause) const
{
    if (packet)
    {
        m_dropTrace(packet, vertex, cause);
    }
}

std::optional<Time>
Wan::DrawCrossing(uint32_t from, uint32_t to, uint64_t flow, const Ptr<const Packet>& packet)
{
    if (m_oneWayLoss > 0 &&
        (m_oneWayDomain >= m_sites.size() || !m_sites[m_oneWayDomain].hasDomain))
    {
        Refuse("ns3::ft::Wan::OneWayDomain: there is no domain at vertex ", m_oneWayDomain);
    }
    const auto draw = [this, to] { return m_crossingRandom.Get(to)->GetValue(); };
    const auto happens = [&](double chance) { return chance > 0 && draw() < chance; };
    if (happens(m_loss) || (to == m_oneWayDomain && happens(m_oneWayLoss)))
    {
        Lose(packet, to, DropCause::CROSSING);
        return std::nullopt;
    }
    if (const auto vertex = FindBurst(from, to, flow); vertex && happens(m_burstLoss))
    {
        Lose(packet, *vertex, DropCause::BURST);
        return std::nullopt;
    }
    Nanos delay = m_jitter.IsZero() ? Nanos(0) : Scale(ToNanos(m_jitter), draw());
    if (!m_tailJitter.IsZero())
    {
        const double tail = std::pow(1 - draw(), -1 / m_tailShape) - 1;
        delay += Scale(ToNanos(m_tailJitter), (m_tailShape - 1) * tail);
    }
    if (m_extraDelay)
    {
        delay += Scale(std::chrono::seconds(1), std::max(0.0, m_extraDelay->GetValue()));
    }
    return ToTime(std::min(delay, LONGEST_TIME));
}

double
Wan::GetLoss() const
{
    return GetLossInto(m_oneWayDomain);
}

double
Wan::GetLossInto(uint32_t vertex) const
{
    const double oneWay = vertex == m_oneWayDomain ? m_oneWayLoss : 0;
    return 1 - (1 - m_loss) * (1 - oneWay) * (1 - m_burstShare * m_burstLoss);
}

Nanos
Wan::GetJitter() const
{
    // An exponential time passes so many means once in a billion.
    constexpr double MEANS = 21;
    return ToNanos(m_jitter) +
           Scale(ToNanos(m_burstShare > 0 ? m_tailJitter + m_burstLength : m_tailJitter), MEANS);
}

Nanos
Wan::GetConvergenceDelay() const
{
    return ToNanos(m_convergenceDelay);
}

} // namespace ns3::ft
