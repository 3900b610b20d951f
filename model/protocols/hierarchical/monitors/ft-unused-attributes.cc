// SPDX-License-Identifier: GPL-2.0-only

#include "ft-unused-attributes.h"

#include "ns3/ft-chen-detector.h"
#include "ns3/ft-federation-module.h"
#include "ns3/ft-text.h"

#include <algorithm>

namespace ns3::ft
{

namespace
{

using Names = std::vector<const char*>;

/** Attributes of one type that matter only while another of it is on. */
struct Dependency
{
    const char* type;
    const char* main;
    const char* flag; //!< that sets the main one, if there is one
    Names dependents;
};

const std::vector<Dependency>&
GetDependencies()
{
    static const std::vector<Dependency> dependencies{
        {"Wan", "BurstShare", "--wanBursts", {"BurstLength", "BurstLoss"}},
        {"Wan", "OneWayLoss", "--oneWayLoss", {"OneWayDomain"}},
        {"Wan", "TailJitter", "--wanTail", {"TailShape"}},
        {"CrossTraffic", "CongestionShare", "--congestion", {"CongestionLength", "CongestionLoad"}},
        {"Churn", "TimeToFailure", "--mttf", {"TimeToRepair"}},
        {"Churn", "DomainTimeToFailure", "--domainMttf", {"DomainTimeToRepair"}},
        {"FederationModule",
         "Partitionable",
         "--partitionable",
         {"ProbeInterval", "UnreachableTimeout"}},
        {"SyntheticDetector",
         "MistakeDuration",
         nullptr,
         {"MistakeRecurrence", "MistakesEnd", "RandomPhase"}},
        {"SwimDetector", "GossipFanout", nullptr, {"GossipInterval", "GossipToTheDead"}},
        {"RivalDetector", "Pools", "--pools", {"Gateways", "RetryInterval"}},
        {"ChenDetector",
         "DetectionBound",
         nullptr,
         {"MistakeRecurrence",
          "MistakeDuration",
          "AssumedLoss",
          "AssumedDelay",
          "AssumedDeviation"}}};
    return dependencies;
}

std::string
GetFullName(const std::string& name)
{
    return "ns3::ft::" + name;
}

bool
IsOn(const AttributesInForce& inForce, const std::string& name)
{
    const auto found = inForce.values.find(GetFullName(name));
    return found != inForce.values.end() && found->second != "0" && found->second != "0s" &&
           found->second != "false";
}

void
Drop(AttributesInForce& inForce, const Names& names, const AttributesInForce::Excuse& excuse)
{
    for (const char* name : names)
    {
        inForce.Drop(GetFullName(name), excuse);
    }
}

/** Drops the attributes of the gateways' pool, if a rival has none. */
void
DropWanProfile(AttributesInForce& inForce, TypeId type)
{
    const bool hasPools = IsOn(inForce, "RivalDetector::Pools");
    for (; !hasPools && type.IsChildOf(FailureDetector::GetTypeId()); type = type.GetParent())
    {
        for (std::size_t i = 0; i < type.GetAttributeN(); ++i)
        {
            if (const std::string name = type.GetAttribute(i).name; name.starts_with("Wan"))
            {
                inForce.Drop(type.GetName() + "::" + name,
                             {"it needs --pools too", GetFullName("RivalDetector::Pools")});
            }
        }
    }
    if (IsOn(inForce, "ChenDetector::WanDetectionBound"))
    {
        Drop(inForce,
             {"ChenDetector::WanMargin", "RivalDetector::WanPeriod"},
             {"the WanDetectionBound decides the period and the margin"});
    }
}

void
DropByDetector(AttributesInForce& inForce, const FailureDetector& detector)
{
    const TypeId type = detector.GetInstanceTypeId();
    const std::string channel = GetFullName("FederatedNetwork::Channel");
    const std::string kinds = Lower(inForce.values.at(channel));
    const bool radios = kinds.contains("tdma");
    const Names ethernet{"FederatedNetwork::DedicatedRate", "FederatedNetwork::DedicatedDelay"};
    if (type != FederationModule::GetTypeId())
    {
        const AttributesInForce::Excuse excuse{type.GetName() + " uses no dedicated channel"};
        Drop(inForce, ethernet, excuse);
        Drop(inForce,
             {"FederatedNetwork::DedicatedLoss",
              "FederatedNetwork::RadioRadius",
              "Federation::RandomPhases"},
             excuse);
        // The bus is an Ethernet that costs less to simulate, which does no harm.
        Drop(inForce, radios ? Names{"FederatedNetwork::Channel"} : Names{}, excuse);
    }
    if (type == NoDetector::GetTypeId() &&
        inForce.values.count(GetFullName("ConsensusApplication::Port")) == 0)
    {
        Drop(inForce, {"Federation::Horizon"}, {"there is no detector"});
    }
    if (!radios)
    {
        Drop(inForce, {"FederatedNetwork::RadioRadius"}, {"it needs --channel=tdma", channel});
    }
    else if (!kinds.contains("csma") && !kinds.contains("bus"))
    {
        Drop(inForce, ethernet, {"every dedicated channel is a radio"});
    }
    if (type == SynchronizedChenDetector::GetTypeId())
    {
        Drop(inForce, {"ChenDetector::Window"}, {"chen-sync estimates no arrivals"});
    }
    if (type.IsChildOf(RivalDetector::GetTypeId()))
    {
        DropWanProfile(inForce, type);
    }
    if (IsOn(inForce, "ChenDetector::DetectionBound"))
    {
        Drop(inForce,
             {"ChenDetector::Margin", "RivalDetector::Period"},
             {"the DetectionBound decides the period and the margin"});
    }
    if (detector.GetClass() == DetectorClass::PERFECT)
    {
        Drop(inForce, {"ConsensusApplication::Backlog"}, {"the detector is perfect"});
    }
}

} // namespace

void
DropByTopology(AttributesInForce& inForce, const Graph& graph)
{
    const auto all = [&edges = graph.GetEdges()](const auto& test) {
        return !edges.empty() && std::ranges::all_of(edges, test);
    };
    if (all([](const Edge& edge) { return edge.inFabric; }))
    {
        Drop(inForce,
             {"FederatedNetwork::WanDelay",
              "FederatedNetwork::WanRate",
              "FederatedNetwork::LeastWanDelay"},
             {"the links of a fabric take the FabricDelay and the FabricRate"});
    }
    if (std::ranges::none_of(graph.GetEdges(), &Edge::inFabric))
    {
        Drop(inForce,
             {"FederatedNetwork::FabricDelay", "FederatedNetwork::FabricRate"},
             {"it needs a leaf-spine or a fat-tree"});
    }
    if (all([](const Edge& edge) { return edge.delay.has_value(); }))
    {
        Drop(inForce, {"FederatedNetwork::WanDelay"}, {"the topology gives every link a delay"});
    }
    if (all([](const Edge& edge) { return edge.bitsPerSecond > 0; }))
    {
        Drop(inForce, {"FederatedNetwork::WanRate"}, {"the topology gives every link a rate"});
    }
}

void
DropUnusedAttributes(AttributesInForce& inForce,
                     const FederatedNetwork& network,
                     const FailureDetector& detector)
{
    if (!IsOn(inForce, "Churn::TimeToFailure") && !IsOn(inForce, "Churn::DomainTimeToFailure"))
    {
        Drop(inForce, {"Churn::Until"}, {"it needs --mttf or --domainMttf"});
    }
    DropByDetector(inForce, detector);
    if (network.GetGraph() != nullptr)
    {
        DropByTopology(inForce, *network.GetGraph());
    }
    if (const std::string lan = GetFullName("FederatedNetwork::Lan");
        Lower(inForce.values.at(lan)) != "switch")
    {
        Drop(inForce, {"FederatedNetwork::SwitchQueue"}, {"it needs --lan=switch", lan});
    }
    if (!IsOn(inForce, "CrossTraffic::Load") && !IsOn(inForce, "CrossTraffic::CongestionShare"))
    {
        Drop(inForce,
             {"CrossTraffic::Burst"},
             {"it needs --load or --congestion", GetFullName("CrossTraffic::Load")});
    }
    for (const auto& [type, main, flag, dependents] : GetDependencies())
    {
        const std::string prefix = type + std::string("::");
        const std::string needed = flag != nullptr ? flag : "--" + GetFullName(prefix + main);
        const bool isOn =
            IsOn(inForce, prefix + main) || (prefix + main == "ChenDetector::DetectionBound" &&
                                             IsOn(inForce, "ChenDetector::WanDetectionBound"));
        for (const char* dependent : isOn ? Names() : dependents)
        {
            inForce.Drop(GetFullName(prefix + dependent),
                         {"it needs " + needed + " too", GetFullName(prefix + main)});
        }
    }
}

} // namespace ns3::ft
