// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ATTRIBUTES_H
#define FT_ATTRIBUTES_H

#include "ns3/object-factory.h"

#include <map>
#include <optional>
#include <string>

namespace ns3::ft
{

/** Settings by name, as text. */
using Settings = std::map<std::string, std::string>;

/** Adds the values of an object's attributes, but not null pointers or those of Application. */
void AddAttributes(Settings& settings, const Object& object);

/** An attribute of an object, as one would type it; empty if it cannot be read. */
std::optional<std::string> ReadAttribute(const Object& object, const std::string& fullName);

/** "ns3::Type::Attribute" with the type that declares it. Throws an InputError if there is none. */
std::string ResolveAttribute(const std::string& fullName);

/** A value of an attribute in the one form that settings use. Throws an InputError if it is bad. */
std::string ShowValueOf(const std::string& fullName, const std::string& text);

/** An attribute's present default, in that form. */
std::string ShowDefault(const TypeId::AttributeInformation& attribute);

/** An attribute's default before anybody changed it, in that form. */
std::string ShowOriginalDefault(const std::string& fullName);

/** What ns-3 knows of an attribute. Throws an InputError if there is none. */
TypeId::AttributeInformation FindAttribute(const std::string& fullName);

/** Like ObjectFactory::Set, but a bad name or value throws an InputError and does not abort. */
void SetChecked(ObjectFactory& factory, const std::string& name, const AttributeValue& value);

/** Like Config::SetDefault, with "ns3::Type::Attribute", but throws an InputError. */
void SetDefaultChecked(const std::string& fullName, const AttributeValue& value);

/** The registered type of that name, if it derives from @p base and can be constructed. */
TypeId FindSubtype(const std::string& name, TypeId base);

} // namespace ns3::ft

#endif // FT_ATTRIBUTES_H
