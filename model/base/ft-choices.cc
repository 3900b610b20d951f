// SPDX-License-Identifier: GPL-2.0-only

#include "ft-choices.h"

#include "ns3/application.h"
#include "ns3/channel.h"
#include "ns3/ft-error.h"
#include "ns3/net-device.h"
#include "ns3/node-list.h"
#include "ns3/node.h"
#include "ns3/object-ptr-container.h"
#include "ns3/pointer.h"
#include "ns3/rng-seed-manager.h"

#include <algorithm>
#include <set>
#include <unordered_set>

namespace ns3::ft
{

namespace
{

/** The objects that one holds through its attributes, is aggregated to, or is attached to. */
std::vector<Ptr<const Object>>
ListNeighbours(const Object& object)
{
    std::vector<Ptr<const Object>> found;
    for (auto aggregates = object.GetAggregateIterator(); aggregates.HasNext();)
    {
        found.push_back(aggregates.Next());
    }
    if (const auto* device = dynamic_cast<const NetDevice*>(&object))
    {
        found.emplace_back(device->GetChannel());
    }
    for (TypeId type = object.GetInstanceTypeId(); type.HasParent(); type = type.GetParent())
    {
        for (std::size_t i = 0; i < type.GetAttributeN(); ++i)
        {
            const TypeId::AttributeInformation attribute = type.GetAttribute(i);
            const std::string kind = attribute.checker->GetValueTypeName();
            PointerValue one;
            ObjectPtrContainerValue many;
            if (kind == "ns3::PointerValue" && attribute.accessor->Get(&object, one))
            {
                found.emplace_back(one.GetObject());
            }
            else if (kind == "ns3::ObjectPtrContainerValue" &&
                     attribute.accessor->Get(&object, many))
            {
                std::transform(many.Begin(),
                               many.End(),
                               std::back_inserter(found),
                               [](const auto& item) { return item.second; });
            }
        }
    }
    return found;
}

/** The values that an attribute has on the objects of the nodes, up to the first that is wanted. */
std::set<std::string>
FindOnNodes(TypeId type, const std::string& attribute, const std::string& wanted)
{
    std::set<std::string> values;
    std::unordered_set<const Object*> seen{nullptr};
    std::vector<Ptr<const Object>> ahead(NodeList::Begin(), NodeList::End());
    while (!ahead.empty() && !values.contains(wanted))
    {
        const Ptr<const Object> object = ahead.back();
        ahead.pop_back();
        if (!seen.insert(PeekPointer(object)).second)
        {
            continue;
        }
        if (const TypeId own = object->GetInstanceTypeId(); own == type || own.IsChildOf(type))
        {
            // What cannot be read back is taken on trust.
            values.insert(ReadAttribute(*object, attribute).value_or(wanted));
        }
        const auto neighbours = ListNeighbours(*object);
        ahead.insert(ahead.end(), neighbours.begin(), neighbours.end());
    }
    return values;
}

/** Sockets and the like come into being during the run, so their absence says nothing. */
bool
ExistsFromTheStart(TypeId type)
{
    return (type.GetName().rfind("ns3::ft::", 0) == 0 && type.GetGroupName() == "FaultTolerance") ||
           type.IsChildOf(NetDevice::GetTypeId()) || type.IsChildOf(Channel::GetTypeId()) ||
           type.IsChildOf(Application::GetTypeId());
}

/** Why giving an attribute a value has no effect; empty if it has. */
std::string
ExplainNoEffect(const Choices& choices,
                const AttributesInForce& inForce,
                const std::string& attribute,
                const std::string& value)
{
    if (const auto unused = inForce.unused.find(attribute); unused != inForce.unused.end())
    {
        const std::string& cause = unused->second.turnedOffBy;
        const bool knows = std::ranges::any_of(choices.all, [&](const auto& choice) {
            return choice.given && std::ranges::count(choice.attributes, cause) > 0;
        });
        return knows ? "" : unused->second.reason;
    }
    const TypeId type = TypeId::LookupByName(attribute.substr(0, attribute.rfind("::")));
    const auto listed = inForce.values.find(attribute);
    const std::set<std::string> values = listed != inForce.values.end()
                                             ? std::set{listed->second}
                                             : FindOnNodes(type, attribute, value);
    if (values.empty())
    {
        return ExistsFromTheStart(type) ? "this run has no " + type.GetName() : "";
    }
    return value.empty() || values.contains(value) ? ""
                                                   : Concat("the run sets ",
                                                            attribute,
                                                            " to ",
                                                            *values.begin(),
                                                            " from other settings");
}

} // namespace

void
AttributesInForce::Drop(const std::string& name, const Excuse& excuse)
{
    if (values.erase(name) > 0)
    {
        unused[name] = excuse;
    }
}

void
AttributesInForce::Merge(const AttributesInForce& other)
{
    values.insert(other.values.begin(), other.values.end());
    unused.insert(other.unused.begin(), other.unused.end());
    for (const auto& [name, value] : values)
    {
        unused.erase(name);
    }
}

void
Choices::Check(const AttributesInForce& inForce) const
{
    for (const Choice& choice : all)
    {
        const auto isDefault = [&](const std::string& attribute) {
            return choice.value == ShowOriginalDefault(attribute);
        };
        const auto& attributes = choice.attributes;
        if (!choice.given || std::ranges::all_of(attributes, isDefault))
        {
            continue;
        }
        std::vector<std::string> reasons;
        reasons.reserve(attributes.size());
        for (const std::string& attribute : attributes)
        {
            reasons.push_back(ExplainNoEffect(*this, inForce, attribute, choice.value));
        }
        if (std::ranges::count(reasons, "") > 0)
        {
            continue;
        }
        std::string why;
        for (const std::string& reason : reasons)
        {
            why += (why.empty() ? "" : ", and ") + reason;
        }
        Refuse(choice.name, '=', choice.text, " would have no effect: ", why);
    }
}

Settings
Choices::Record(const AttributesInForce& inForce) const
{
    Settings settings = inForce.values;
    settings["--RngSeed"] = std::to_string(RngSeedManager::GetSeed());
    settings["--RngRun"] = std::to_string(RngSeedManager::GetRun());
    for (const Choice& choice : all)
    {
        std::set<std::string> values;
        for (const std::string& attribute : choice.attributes)
        {
            if (const auto found = inForce.values.find(attribute); found != inForce.values.end())
            {
                values.insert(found->second);
            }
        }
        if (choice.text.empty())
        {
            continue;
        }
        if (choice.given || choice.attributes.empty())
        {
            settings[choice.name] = choice.text;
        }
        else if (values.size() == 1)
        {
            settings[choice.name] = *values.begin();
        }
    }
    return settings;
}

} // namespace ns3::ft
