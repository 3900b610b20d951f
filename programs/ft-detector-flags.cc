// SPDX-License-Identifier: GPL-2.0-only

#include "ft-detector-flags.h"

#include "ns3/ft-detector-names.h"

namespace ns3::ft
{

void
AddDetectorFlags(Flags& flags, FederationHelper& helper)
{
    flags.Add("detector",
              ListDetectors() + ", or the TypeId of a FailureDetector",
              "hierarchical",
              [&helper](const std::string& text) { helper.SetDetectorType(text); });
    flags.AddAttribute("levels", "levels of the hierarchy", "ns3::ft::FederationModule::Levels");
    flags.AddAttribute("partitionable",
                       "also suspect the hosts of a silent domain: eventually perfect",
                       "ns3::ft::FederationModule::Partitionable");
    flags.AddAttribute("pools",
                       "give a rival detector a pool in each domain, and one across the WAN",
                       "ns3::ft::RivalDetector::Pools");
    flags.AddAttribute("heartbeat",
                       "time between a host's heartbeats",
                       "ns3::ft::DomainDetector::Period");
    flags.AlsoSets("ns3::ft::RivalDetector::Period");
    flags.AddAttribute("timeout",
                       "silence after which a host is suspected; 0 derives the shortest safe one",
                       "ns3::ft::DomainDetector::Timeout");
    flags.AlsoSets("ns3::ft::TimeoutDetector::Timeout");
    flags.AddAttribute("drift",
                       "bound on clock drift; 0.0001 is 100 ppm",
                       "ns3::ft::DomainDetector::MaxDrift");
    flags.AddAttribute("replicas",
                       "replicas of each domain's federation module",
                       "ns3::ft::FederationModule::Replicas");
}

} // namespace ns3::ft
