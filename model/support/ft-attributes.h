// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ATTRIBUTES_H
#define FT_ATTRIBUTES_H

#include "ns3/object-factory.h"

#include <map>
#include <string>

namespace ns3::ft
{

/** Settings by name, as text. */
using Settings = std::map<std::string, std::string>;

/** Adds the values of an object's attributes, leaving out those of ns-3's Application. */
void AddAttributes(Settings& settings, const Object& object);

/** Like ObjectFactory::Set, but a bad name or value throws an InputError and does not abort. */
void SetChecked(ObjectFactory& factory, const std::string& name, const AttributeValue& value);

/** Like Config::SetDefault, with "ns3::Type::Attribute", but throws an InputError. */
void SetDefaultChecked(const std::string& fullName, const AttributeValue& value);

/** The registered type of that name, if it derives from @p base and can be constructed. */
TypeId FindSubtype(const std::string& name, TypeId base);

} // namespace ns3::ft

#endif // FT_ATTRIBUTES_H
