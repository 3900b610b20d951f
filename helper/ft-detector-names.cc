// SPDX-License-Identifier: GPL-2.0-only

#include "ft-detector-names.h"

#include "ns3/ft-attributes.h"
#include "ns3/ft-chen-detector.h"
#include "ns3/ft-error.h"
#include "ns3/ft-federation-module.h"
#include "ns3/ft-phi-detector.h"
#include "ns3/ft-swim-detector.h"
#include "ns3/ft-synthetic-detector.h"
#include "ns3/ft-text.h"
#include "ns3/ft-timeout-detector.h"

#include <array>

namespace ns3::ft
{

namespace
{

constexpr std::array DETECTORS{std::pair("hierarchical", &FederationModule::GetTypeId),
                               std::pair("synthetic", &SyntheticDetector::GetTypeId),
                               std::pair("timeout", &TimeoutDetector::GetTypeId),
                               std::pair("chen", &ChenDetector::GetTypeId),
                               std::pair("chen-sync", &SynchronizedChenDetector::GetTypeId),
                               std::pair("phi", &PhiDetector::GetTypeId),
                               std::pair("cassandra", &CassandraDetector::GetTypeId),
                               std::pair("swim", &SwimDetector::GetTypeId),
                               std::pair("none", &NoDetector::GetTypeId)};

} // namespace

std::string
ListDetectors()
{
    std::string list;
    for (const auto& [name, getType] : DETECTORS)
    {
        list += Concat(list.empty() ? "" : ", ", name);
    }
    return list;
}

TypeId
FindDetector(const std::string& name)
{
    for (const auto& [shortName, getType] : DETECTORS)
    {
        if (Lower(name) == shortName)
        {
            return getType();
        }
    }
    if (TypeId type; !TypeId::LookupByNameFailSafe(name, &type))
    {
        Refuse(Quote(name), " is not a registered type, nor one of ", ListDetectors());
    }
    return FindSubtype(name, FailureDetector::GetTypeId());
}

} // namespace ns3::ft
