// SPDX-License-Identifier: GPL-2.0-only

#include "ft-federation-helper.h"

#include "ns3/ft-attributes.h"
#include "ns3/ft-detector-names.h"
#include "ns3/ft-error.h"
#include "ns3/ft-federation-module.h"
#include "ns3/ft-heartbeat-detector.h"
#include "ns3/ft-swim-monitor.h"
#include "ns3/ft-tdma-detector.h"

namespace ns3::ft
{

FederationHelper::FederationHelper()
{
    m_federation.SetTypeId(Federation::GetTypeId());
    m_domainDetector.SetTypeId(HeartbeatDetector::GetTypeId());
    m_detector.SetTypeId(FederationModule::GetTypeId());
    m_churn.SetTypeId(Churn::GetTypeId());
}

void
FederationHelper::Set(const std::string& name, const AttributeValue& value)
{
    SetChecked(m_federation, name, value);
}

void
FederationHelper::SetDomainDetector(const std::string& name, const AttributeValue& value)
{
    SetChecked(m_domainDetector, name, value);
}

void
FederationHelper::SetDetectorType(const std::string& type)
{
    const TypeId chosen = FindDetector(type);
    if (chosen.IsChildOf(DomainDetector::GetTypeId()))
    {
        Refuse(type, " watches one domain only; it runs as a part of 'hierarchical'");
    }
    if (chosen != m_detector.GetTypeId())
    {
        m_detector = ObjectFactory(chosen.GetName());
    }
}

void
FederationHelper::SetDetector(const std::string& name, const AttributeValue& value)
{
    SetChecked(m_detector, name, value);
}

void
FederationHelper::SetChurn(const std::string& name, const AttributeValue& value)
{
    SetChecked(m_churn, name, value);
}

void
FederationHelper::InstallDetector(Federation& federation, HostId host) const
{
    const Ptr<Node> node = federation.m_network->GetHosts().Get(host);
    const auto detector = m_detector.Create<FailureDetector>();
    if (const auto module = DynamicCast<FederationModule>(detector))
    {
        const Ptr<NetDevice> device = federation.m_targets.detectorDevices[host];
        ObjectFactory factory = m_domainDetector;
        if (device->GetObject<TdmaDevice>())
        {
            factory.SetTypeId(TdmaDetector::GetTypeId());
        }
        const auto local = factory.Create<DomainDetector>();
        local->SetRoster(federation.m_roster);
        node->AddApplication(local);
        local->SetDevice(device);
        module->SetDomainDetector(local);
        if (!federation.m_hierarchy)
        {
            federation.m_hierarchy = {{}, module->GetPolicy()};
        }
        federation.m_hierarchy->detectors.push_back(local);
    }
    detector->SetRoster(federation.m_roster);
    node->AddApplication(detector);
    federation.m_detectors.push_back(detector);
}

Ptr<Federation>
FederationHelper::Install(Ptr<FederatedNetwork> network) const
{
    if (network->GetDomains().empty())
    {
        Refuse("the network has no domains");
    }
    if (const Graph* graph = network->GetGraph())
    {
        Check(*graph);
    }
    const auto federation = m_federation.Create<Federation>();
    federation->InstallHosts(network,
                             m_domainDetector.Create<DomainDetector>()->GetSynchrony().maxDrift);
    const Roster& roster = federation->GetRoster();
    for (DomainId domain; domain < roster.GetDomainCount(); ++domain)
    {
        At(Concat("domain ", domain), [&] {
            for (const HostId host : roster.GetHosts(domain))
            {
                InstallDetector(*federation, host);
            }
            if (const auto local = federation->GetDomainDetector(roster.GetHosts(domain).first))
            {
                // Deriving the bounds refuses a channel that cannot carry the heartbeats.
                local->GetBounds();
            }
        });
    }
    federation->GetDetector(0)->CheckSettings();
    federation->DrawPhases();
    federation->StartMonitors();
    PublishSwimEvents(*federation, roster.GetAllHosts());
    federation->StartChurn(m_churn.Create<Churn>());
    return federation;
}

void
FederationHelper::Check(const Graph& graph) const
{
    const std::size_t pieces = graph.GetPieces().size();
    if (pieces > 1 && m_detector.Create<FailureDetector>()->GetClass() == DetectorClass::PERFECT)
    {
        Refuse(graph.GetName(),
               " is in ",
               pieces,
               " pieces, and a perfect detector needs a connected WAN. Take the largest piece with "
               "--largest (Graph::GetLargestPiece in C++), or use --partitionable.",
               graph.DescribePieces());
    }
}

} // namespace ns3::ft
