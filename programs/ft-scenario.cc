// SPDX-License-Identifier: GPL-2.0-only

#include "ft-scenario.h"

#include "ns3/ft-detector-flags.h"
#include "ns3/ft-error.h"
#include "ns3/ft-fault-flags.h"
#include "ns3/ft-network-helper.h"
#include "ns3/ft-text.h"

#include <boost/algorithm/string/split.hpp>

#include <utility>

namespace ns3::ft
{

namespace
{

const bool FEDERATION_IS_REGISTERED = Layer::Register<Scenario>("federation");

} // namespace

Scenario::Scenario(Flags& flags)
    : m_flags(flags),
      m_topology(flags, "ring:6", FederatedNetwork::MAX_DOMAINS)
{
    AddNetworkFlags();
    AddDetectorFlags(flags, m_helper);
    AddFaultFlags(flags, m_faults);
    flags.Add("duration", "simulated time", "60s", [this](const std::string& text) {
        m_duration = ToTime(ParseTime(text));
        if (m_duration.IsZero())
        {
            Refuse("the duration must be more than 0");
        }
    });
    flags.Add("out", "folder for events.csv and summary.json", "", [this](const std::string& text) {
        m_out = text;
    });
    flags.AddSwitch("pcap", "also write dedicated.pcap, lan.pcap and wan.pcap there", m_pcap);
}

void
Scenario::AddNetworkFlags()
{
    m_flags.Add(
        "hosts",
        "hosts in each domain, or a list with a number for each vertex, where 0 only forwards",
        "8",
        [this](const std::string& text) {
            std::vector<std::string> sizes;
            boost::split(sizes, text, [](char c) { return c == ','; });
            for (const std::string& size : sizes)
            {
                m_hosts.push_back(
                    ParseCount(size, sizes.size() > 1 ? 0 : 1, FederatedNetwork::MAX_DOMAIN_HOSTS));
            }
        });
    m_flags.AddAttribute("lan",
                         "kind of data LAN: csma or switch",
                         "ns3::ft::FederatedNetwork::Lan",
                         [](const std::string& text) {
                             ParseLanKind(text);
                             return text;
                         });
    m_flags.AddAttribute("wanLoss",
                         "chance that a packet is lost in crossing the WAN",
                         "ns3::ft::Wan::Loss");
    m_flags.AddAttribute("wanJitter",
                         "most extra delay of a crossing; it reorders packets",
                         "ns3::ft::Wan::Jitter");
    m_flags.AddAttribute("wanTail",
                         "mean of a further delay with a heavy tail",
                         "ns3::ft::Wan::TailJitter");
    m_flags.AddAttribute("wanBursts",
                         "share of the time that a WAN link loses all in one direction",
                         "ns3::ft::Wan::BurstShare");
    m_flags.AddAttribute("oneWayLoss",
                         "chance that a packet into domain 0 is lost",
                         "ns3::ft::Wan::OneWayLoss");
    m_flags.AddAttribute("congestion",
                         "share of the time that a WAN link is overloaded in one direction",
                         "ns3::ft::CrossTraffic::CongestionShare");
    m_flags.AddAttribute("load",
                         "share of the data LANs and WAN links filled with other traffic",
                         "ns3::ft::CrossTraffic::Load");
    m_flags.AddAttribute(
        "channel",
        "kind of dedicated channel: csma, bus, tdma, or a list that the domains take turns through",
        "ns3::ft::FederatedNetwork::Channel",
        [](const std::string& text) {
            ParseChannelKinds(text);
            return text;
        });
    m_flags.AddAttribute("channelLoss",
                         "chance that a host misses a frame on the dedicated channel",
                         "ns3::ft::FederatedNetwork::DedicatedLoss");
}

Time
Scenario::GetDuration() const
{
    return m_duration;
}

FederationHelper&
Scenario::GetHelper()
{
    return m_helper;
}

std::string
Scenario::TakeOutFolder()
{
    m_partOfAStudy = true;
    return std::exchange(m_out, "");
}

void
Scenario::DropFaults()
{
    m_faults = {};
}

Layer::Outcome
Scenario::Run(const Preparation& prepare)
{
    const Ptr<Federation> federation = Build();
    if (prepare)
    {
        prepare(*federation);
    }
    const Report report = federation->Run(m_duration);
    return {Concat(report), report.GetExitStatus()};
}

Ptr<Federation>
Scenario::Build() const
{
    if (m_pcap && m_out.empty())
    {
        Refuse("--pcap: needs --out, the folder for the files");
    }
    const Graph& graph = m_topology.GetGraph();
    graph.CheckDefaults();
    m_helper.Check(graph);
    const auto network = At(m_flags.Describe("hosts"), [&] {
        return m_hosts.size() == 1 ? NetworkHelper().Build(graph, m_hosts[0])
                                   : NetworkHelper().Build(graph, m_hosts);
    });
    const auto federation =
        At(m_flags.Describe("heartbeat"), [&] { return m_helper.Install(network); });
    federation->AssignStreams(0);
    federation->Inject(m_faults);
    if (!m_partOfAStudy)
    {
        federation->SetChoices(m_flags.GetChoices());
    }
    if (!m_out.empty())
    {
        At("--out", [&] { federation->WriteTo(m_out, m_pcap); });
    }
    return federation;
}

} // namespace ns3::ft
