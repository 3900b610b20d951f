// SPDX-License-Identifier: GPL-2.0-only

#include "ft-federated-network.h"

#include "ns3/csma-channel.h"
#include "ns3/csma-net-device.h"
#include "ns3/double.h"
#include "ns3/drop-tail-queue.h"
#include "ns3/ft-bus.h"
#include "ns3/ft-error.h"
#include "ns3/ft-radio.h"
#include "ns3/ft-ranks.h"
#include "ns3/ft-resolution.h"
#include "ns3/ft-switch.h"
#include "ns3/ft-text.h"
#include "ns3/ipv4.h"
#include "ns3/simulator.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <boost/algorithm/string/split.hpp>

#include <set>

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(FederatedNetwork);

namespace
{

Ipv4Address
FindAddress(const Ptr<Node>& node)
{
    const auto ip = node->GetObject<Ipv4>();
    // Interface 0 is the loopback.
    for (uint32_t interface = 1; ip && interface < ip->GetNInterfaces(); ++interface)
    {
        if (ip->GetNAddresses(interface) > 0)
        {
            return ip->GetAddress(interface, 0).GetLocal();
        }
    }
    Refuse("node ", node->GetId(), " has no IPv4 address; install the stack and assign one first");
}

/** The devices in the order of their hosts, if they make a channel that carries nothing else. */
NetDeviceContainer
MatchDedicated(const NodeContainer& hosts, const NetDeviceContainer& devices)
{
    const Ptr<Channel> channel = devices.Get(0)->GetChannel();
    NetDeviceContainer matched;
    for (auto host = hosts.Begin(); host != hosts.End(); ++host)
    {
        const auto device =
            std::find_if(devices.Begin(), devices.End(), [&](const auto& candidate) {
                return candidate->GetNode() == *host;
            });
        if (device == devices.End() || !channel || (*device)->GetChannel() != channel)
        {
            Refuse("node ", (*host)->GetId(), " has no device on the dedicated channel");
        }
        if ((*host)->GetObject<Ipv4>()->GetInterfaceForDevice(*device) >= 0)
        {
            Refuse("the dedicated device of node ",
                   (*host)->GetId(),
                   " has an IP interface; the channel must carry nothing else");
        }
        matched.Add(*device);
    }
    if (!IsRadio(matched.Get(0)) && channel->GetNDevices() != hosts.GetN())
    {
        Refuse("the dedicated channel has ",
               channel->GetNDevices(),
               " devices for ",
               hosts.GetN(),
               " hosts; it must carry nothing else");
    }
    return matched;
}

} // namespace

std::vector<std::string>
ParseChannelKinds(const std::string& list)
{
    std::vector<std::string> kinds;
    boost::split(kinds, Lower(list), [](char c) { return c == ','; });
    for (const std::string& kind : kinds)
    {
        if (kind != "csma" && kind != "bus" && kind != "tdma")
        {
            Refuse("unknown channel ", Quote(kind), "; the channels are csma, bus and tdma");
        }
    }
    return kinds;
}

LanKind
ParseLanKind(const std::string& name)
{
    const std::string kind = Lower(name);
    if (kind != "csma" && kind != "switch")
    {
        Refuse("unknown LAN ", Quote(name), "; the LANs are csma and switch");
    }
    return kind == "csma" ? LanKind::CSMA : LanKind::SWITCH;
}

NetDeviceContainer
ConnectByCsma(const NodeContainer& nodes, DataRate rate, const Time& delay)
{
    if (rate.GetBitRate() == 0)
    {
        Refuse("a channel cannot have a data rate of 0");
    }
    const auto channel = CreateObject<CsmaChannel>();
    channel->SetAttribute("DataRate", DataRateValue(rate));
    channel->SetAttribute("Delay", TimeValue(delay));
    NetDeviceContainer devices;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const auto device = CreateObject<CsmaNetDevice>();
        device->SetAddress(Mac48Address::Allocate());
        device->SetQueue(CreateObject<DropTailQueue<Packet>>());
        (*node)->AddDevice(device);
        device->Attach(channel);
        devices.Add(device);
    }
    return devices;
}

TypeId
FederatedNetwork::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::FederatedNetwork")
            .SetParent<Object>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<FederatedNetwork>()
            .AddAttribute(
                "Channel",
                "The kind of dedicated channel: csma, bus or tdma. Domains take turns through "
                "a list such as csma,tdma.",
                StringValue("csma"),
                MakeStringAccessor(&FederatedNetwork::m_channel),
                MakeStringChecker())
            .AddAttribute(
                "RadioRadius",
                "TDMA hosts that have no position stand on a circle of this radius, in metres.",
                DoubleValue(5),
                MakeDoubleAccessor(&FederatedNetwork::m_radioRadius),
                MakeDoubleChecker<double>(0, 1e6))
            .AddAttribute("DedicatedRate",
                          "The data rate of each dedicated Ethernet.",
                          DataRateValue(DataRate("100Mbps")),
                          MakeDataRateAccessor(&FederatedNetwork::m_dedicatedRate),
                          MakeDataRateChecker())
            .AddAttribute("DedicatedDelay",
                          "The propagation delay of each dedicated Ethernet.",
                          TimeValue(NanoSeconds(6560)),
                          MakeTimeAccessor(&FederatedNetwork::m_dedicatedDelay),
                          MakeTimeChecker(Time(), Days(1)))
            .AddAttribute("DedicatedLoss",
                          "The chance that a host misses a frame on its dedicated channel. No "
                          "detector is perfect under such loss.",
                          DoubleValue(0),
                          MakeDoubleAccessor(&FederatedNetwork::m_dedicatedLoss),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("Lan",
                          "The kind of data LAN: csma, which all hosts share, or switch.",
                          StringValue("csma"),
                          MakeStringAccessor(&FederatedNetwork::m_lan),
                          MakeStringChecker())
            .AddAttribute("SwitchQueue",
                          "How many frames can wait for each direction of a switch's cable.",
                          UintegerValue(1000),
                          MakeUintegerAccessor(&FederatedNetwork::m_switchQueue),
                          MakeUintegerChecker<uint32_t>(1, 1'000'000))
            .AddAttribute("LanRate",
                          "The data rate of each data LAN, or of each cable of its switch.",
                          DataRateValue(DataRate("100Mbps")),
                          MakeDataRateAccessor(&FederatedNetwork::m_lanRate),
                          MakeDataRateChecker())
            .AddAttribute("LanDelay",
                          "The propagation delay of each data LAN.",
                          TimeValue(NanoSeconds(6560)),
                          MakeTimeAccessor(&FederatedNetwork::m_lanDelay),
                          MakeTimeChecker(Time(), Days(1)))
            .AddAttribute("WanRate",
                          "The data rate of a WAN link for which the topology gives none.",
                          DataRateValue(DataRate("1Gbps")),
                          MakeDataRateAccessor(&FederatedNetwork::m_wanRate),
                          MakeDataRateChecker())
            .AddAttribute("WanDelay",
                          "The delay of a WAN link that has no delay, length or coordinates.",
                          TimeValue(MilliSeconds(5)),
                          MakeTimeAccessor(&FederatedNetwork::m_wanDelay),
                          MakeTimeChecker(Time(), Days(1)))
            .AddAttribute("LeastWanDelay",
                          "The least delay of a WAN link, as between two routers in one city.",
                          TimeValue(MicroSeconds(50)),
                          MakeTimeAccessor(&FederatedNetwork::m_leastWanDelay),
                          MakeTimeChecker(Time(), Days(1)))
            .AddAttribute("FabricRate",
                          "The data rate of a link of a leaf-spine or a fat-tree.",
                          DataRateValue(DataRate("40Gbps")),
                          MakeDataRateAccessor(&FederatedNetwork::m_fabricRate),
                          MakeDataRateChecker())
            .AddAttribute("FabricDelay",
                          "The delay of such a link, with the switch at its end.",
                          TimeValue(MicroSeconds(2)),
                          MakeTimeAccessor(&FederatedNetwork::m_fabricDelay),
                          MakeTimeChecker(NanoSeconds(1), Days(1)));
    return tid;
}

FederatedNetwork::FederatedNetwork()
    : m_wan(CreateObject<Wan>()),
      m_crossTraffic(CreateObject<CrossTraffic>())
{
    RequireNanoseconds();
    m_tdmaDevices.SetTypeId("ns3::ft::TdmaDevice");
}

void
FederatedNetwork::NotifyConstructionCompleted()
{
    Simulator::ScheduleDestroy(&Object::Dispose, Ptr<Object>(this));
    Object::NotifyConstructionCompleted();
}

void
FederatedNetwork::DoDispose()
{
    m_domains.clear();
    m_hosts = {};
    m_wan->Dispose();
    m_crossTraffic->Dispose();
    Object::DoDispose();
}

void
FederatedNetwork::SetTdmaDevices(const ObjectFactory& devices)
{
    m_tdmaDevices = devices;
}

NetDeviceContainer
FederatedNetwork::MakeDedicated(const NodeContainer& hosts) const
{
    const auto kinds = ParseChannelKinds(m_channel);
    const std::string& kind = kinds[m_domains.size() % kinds.size()];
    if (kind == "tdma")
    {
        return ConnectByRadio(hosts, m_radioRadius);
    }
    if (m_dedicatedRate.GetBitRate() == 0)
    {
        Refuse("the dedicated channel cannot have a data rate of 0");
    }
    return (kind == "bus" ? ConnectByBus : ConnectByCsma)(hosts, m_dedicatedRate, m_dedicatedDelay);
}

NetDeviceContainer
FederatedNetwork::MakeLan(const NodeContainer& nodes) const
{
    return ParseLanKind(m_lan) == LanKind::SWITCH
               ? ConnectBySwitch(nodes, m_lanRate, m_lanDelay, m_switchQueue)
               : ConnectByCsma(nodes, m_lanRate, m_lanDelay);
}

DomainId
FederatedNetwork::AddDomain(const NodeContainer& hosts,
                            const NetDeviceContainer& dedicated,
                            Ptr<Node> router,
                            const std::string& name)
{
    const DomainId id(m_domains.size());
    At(Concat("domain ", id), [&] {
        if (hosts.GetN() == 0 || hosts.GetN() > MAX_DOMAIN_HOSTS)
        {
            Refuse(hosts.GetN(), " hosts; a domain has from 1 to ", MAX_DOMAIN_HOSTS);
        }
        const auto elsewhere = [&](const Ptr<Node>& node) {
            return node && Ranks::GetCount() > 1 &&
                   node->GetSystemId() != hosts.Get(0)->GetSystemId();
        };
        if (elsewhere(router) || std::any_of(hosts.Begin(), hosts.End(), elsewhere))
        {
            Refuse("its hosts and its router must have one system id: ranks cut only WAN links");
        }
        Domain domain{name, hosts, {}, router, {}, m_wan->GetVertexCount()};
        std::transform(hosts.Begin(),
                       hosts.End(),
                       std::back_inserter(domain.addresses),
                       FindAddress);
        domain.dedicated =
            dedicated.GetN() > 0 ? MatchDedicated(hosts, dedicated) : MakeDedicated(hosts);
        if (IsRadio(domain.dedicated.Get(0)))
        {
            InstallRadioMacs(domain.dedicated, m_tdmaDevices);
        }
        for (auto device = domain.dedicated.Begin(); device != domain.dedicated.End(); ++device)
        {
            Port::Of(*device)->SetLoss(m_dedicatedLoss,
                                       m_dedicatedLoss > 0 ? m_channelRandom.Get(id) : nullptr);
        }
        m_domains.push_back(domain);
    });
    m_hosts.Add(hosts);
    m_wan->AddRouter(router);
    return id;
}

NetDeviceContainer
FederatedNetwork::GetLanDevices(DomainId id) const
{
    const Domain& domain = m_domains.at(id);
    NetDeviceContainer devices;
    std::set<Ptr<Channel>> channels;
    for (uint32_t rank = 0; rank < domain.hosts.GetN(); ++rank)
    {
        const Ptr<Node> host = domain.hosts.Get(rank);
        for (uint32_t i = 0; i < host->GetNDevices(); ++i)
        {
            const Ptr<NetDevice> device = host->GetDevice(i);
            if (device->GetChannel() && device != domain.dedicated.Get(rank))
            {
                devices.Add(device);
                channels.insert(device->GetChannel());
            }
        }
    }
    const bool ownRouter =
        domain.router &&
        std::find(domain.hosts.Begin(), domain.hosts.End(), domain.router) == domain.hosts.End();
    for (uint32_t i = 0; ownRouter && i < domain.router->GetNDevices(); ++i)
    {
        if (channels.count(domain.router->GetDevice(i)->GetChannel()) > 0)
        {
            devices.Add(domain.router->GetDevice(i));
        }
    }
    return devices;
}

int64_t
FederatedNetwork::AssignStreams(int64_t stream)
{
    int64_t next = stream;
    next += m_channelRandom.AssignStreams(next, m_domains.size());
    next += m_wan->AssignStreams(next);
    next += m_crossTraffic->AssignStreams(next);
    for (DomainId domain; domain < m_domains.size(); ++domain)
    {
        const NetDeviceContainer devices = GetLanDevices(domain);
        for (auto device = devices.Begin(); device != devices.End(); ++device)
        {
            const auto csma = DynamicCast<CsmaNetDevice>(*device);
            next += csma ? csma->AssignStreams(next) : 0;
            // It draws nothing, but the kind of LAN must change no other draw.
            next += DynamicCast<SwitchNetDevice>(*device) ? 1 : 0;
        }
    }
    // Radios come last, so that the kind of channel changes no other draw.
    for (const Domain& domain : m_domains)
    {
        for (auto device = domain.dedicated.Begin(); device != domain.dedicated.End(); ++device)
        {
            const auto radio = (*device)->GetObject<RadioMac>();
            next += radio ? radio->AssignStreams(next) : 0;
        }
    }
    return next - stream;
}

void
FederatedNetwork::SetBuiltFrom(const Graph& graph, Ptr<Wan> wan, Ptr<CrossTraffic> crossTraffic)
{
    m_graph = graph;
    m_wan = wan;
    m_crossTraffic = crossTraffic;
}

const Graph*
FederatedNetwork::GetGraph() const
{
    return m_graph ? &*m_graph : nullptr;
}

const std::vector<Domain>&
FederatedNetwork::GetDomains() const
{
    return m_domains;
}

const NodeContainer&
FederatedNetwork::GetHosts() const
{
    return m_hosts;
}

Ptr<Wan>
FederatedNetwork::GetWan() const
{
    return m_wan;
}

Ptr<CrossTraffic>
FederatedNetwork::GetCrossTraffic() const
{
    return m_crossTraffic;
}

ChannelPlan
FederatedNetwork::GetChannelPlan() const
{
    return {m_lanRate,
            m_lanDelay,
            m_wanRate,
            m_wanDelay,
            m_leastWanDelay,
            m_fabricRate,
            m_fabricDelay};
}

} // namespace ns3::ft
