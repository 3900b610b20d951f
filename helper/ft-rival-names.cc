// SPDX-License-Identifier: GPL-2.0-only

#include "ft-rival-names.h"

#include "ns3/ft-attributes.h"
#include "ns3/ft-chen-detector.h"
#include "ns3/ft-error.h"
#include "ns3/ft-phi-detector.h"
#include "ns3/ft-swim-detector.h"
#include "ns3/ft-text.h"
#include "ns3/ft-timeout-detector.h"

#include <array>

namespace ns3::ft
{

namespace
{

constexpr std::array RIVALS{std::pair("timeout", &TimeoutDetector::GetTypeId),
                            std::pair("chen", &ChenDetector::GetTypeId),
                            std::pair("chen-sync", &SynchronizedChenDetector::GetTypeId),
                            std::pair("phi", &PhiDetector::GetTypeId),
                            std::pair("cassandra", &CassandraDetector::GetTypeId),
                            std::pair("swim", &SwimDetector::GetTypeId)};

} // namespace

std::string
ListRivals()
{
    std::string list;
    for (const auto& [name, getType] : RIVALS)
    {
        list += Concat(list.empty() ? "" : ", ", name);
    }
    return list;
}

TypeId
FindDetector(const std::string& name)
{
    for (const auto& [shortName, getType] : RIVALS)
    {
        if (Lower(name) == shortName)
        {
            return getType();
        }
    }
    if (TypeId type; !TypeId::LookupByNameFailSafe(name, &type))
    {
        Refuse(Quote(name), " is not a registered type, nor one of hierarchical, ", ListRivals());
    }
    return FindSubtype(name, FailureDetector::GetTypeId());
}

} // namespace ns3::ft
