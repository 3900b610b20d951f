// SPDX-License-Identifier: GPL-2.0-only

#include "ft-attributes.h"

#include "ns3/config.h"
#include "ns3/double.h"
#include "ns3/ft-error.h"
#include "ns3/ft-text.h"
#include "ns3/ft-time.h"
#include "ns3/pointer.h"
#include "ns3/random-variable-stream.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <array>
#include <charconv>

namespace ns3::ft
{

namespace
{

/** Reads "ns3::Type[Name=value|Name=value]". ns-3's own reader crashes on a missing bracket. */
Ptr<Object>
ParseObject(const std::string& text, TypeId base)
{
    const std::size_t bracket = text.find('[');
    const std::string type = text.substr(0, bracket);
    ObjectFactory factory(FindSubtype(type, base).GetName());
    if (type == "ns3::EmpiricalRandomVariable" || type == "ns3::DeterministicRandomVariable")
    {
        Refuse(type, " needs a table of values, which only C++ can give it");
    }
    if (bracket != std::string::npos && text.back() != ']')
    {
        Refuse(Quote(text), " does not end with ]");
    }
    std::istringstream parameters(
        bracket == std::string::npos ? "" : text.substr(bracket + 1, text.size() - bracket - 2));
    for (std::string parameter; std::getline(parameters, parameter, '|');)
    {
        const std::size_t equals = parameter.find('=');
        if (equals == std::string::npos)
        {
            Refuse(Quote(parameter), " is not like Name=value");
        }
        const std::string name(Trim(std::string_view(parameter).substr(0, equals)));
        At(name, [&] { SetChecked(factory, name, StringValue(parameter.substr(equals + 1))); });
    }
    return factory.Create();
}

/** ns-3's own parsers abort on a bad time, and wrap a negative count around. */
Ptr<AttributeValue>
Parse(const AttributeChecker& checker, const std::string& text)
{
    const std::string kind = checker.GetValueTypeName();
    if (kind == "ns3::TimeValue")
    {
        return Create<TimeValue>(ToTime(ParseTime(text)));
    }
    if (kind == "ns3::UintegerValue")
    {
        return Create<UintegerValue>(ParseCount(text));
    }
    if (kind == "ns3::DoubleValue")
    {
        return Create<DoubleValue>(ParseNumber(text));
    }
    if (const auto* pointer = dynamic_cast<const PointerChecker*>(&checker))
    {
        return Create<PointerValue>(ParseObject(text, pointer->GetPointeeTypeId()));
    }
    return Create<StringValue>(text);
}

Ptr<AttributeValue>
Validate(TypeId type, const std::string& name, const AttributeValue& value)
{
    const TypeId::AttributeInformation attribute = FindAttribute(type.GetName() + "::" + name);
    const AttributeChecker& checker = *attribute.checker;
    const auto* text = dynamic_cast<const StringValue*>(&value);
    const Ptr<AttributeValue> valid =
        checker.CreateValidValue(*(text != nullptr ? Parse(checker, text->Get()) : value.Copy()));
    if (!valid)
    {
        Refuse("the value is not what ",
               type.GetName(),
               "::",
               name,
               " takes: ",
               checker.GetUnderlyingTypeInformation());
    }
    return valid;
}

/** Text that Parse reads back as the same value; empty for a null pointer. */
std::string
Describe(const AttributeValue& value, const Ptr<const AttributeChecker>& checker)
{
    if (const auto* time = dynamic_cast<const TimeValue*>(&value))
    {
        return FormatTimeExactly(ToNanos(time->Get()));
    }
    if (const auto* number = dynamic_cast<const DoubleValue*>(&value))
    {
        std::array<char, 32> digits{};
        char* const end = digits.data() + digits.size();
        return {digits.data(),
                std::to_chars(digits.data(), end, number->Get(), std::chars_format::general).ptr};
    }
    const auto* pointer = dynamic_cast<const PointerValue*>(&value);
    if (pointer == nullptr)
    {
        return value.SerializeToString(checker);
    }
    const Ptr<Object> object = pointer->GetObject();
    Settings parameters;
    if (DynamicCast<RandomVariableStream>(object))
    {
        AddAttributes(parameters, *object);
        parameters.erase("ns3::RandomVariableStream::Stream");
    }
    std::string list;
    for (const auto& [name, parameter] : parameters)
    {
        list += Concat(list.empty() ? '[' : '|', name.substr(name.rfind(':') + 1), '=', parameter);
    }
    return object ? object->GetInstanceTypeId().GetName() + list + (list.empty() ? "" : "]") : "";
}

/** The type and the attribute of "ns3::Type::Attribute". */
std::pair<TypeId, std::string>
Split(const std::string& fullName)
{
    const std::size_t split = fullName.rfind("::");
    TypeId type;
    if (split == std::string::npos ||
        !TypeId::LookupByNameFailSafe(fullName.substr(0, split), &type))
    {
        Refuse("there is no type ", Quote(fullName.substr(0, split)));
    }
    return {type, fullName.substr(split + 2)};
}

std::optional<std::string>
Read(const Object& object, const TypeId::AttributeInformation& attribute)
{
    const Ptr<AttributeValue> value = attribute.checker->Create();
    return attribute.accessor->HasGetter() && attribute.accessor->Get(&object, *value)
               ? std::optional(Describe(*value, attribute.checker))
               : std::nullopt;
}

} // namespace

TypeId::AttributeInformation
FindAttribute(const std::string& fullName)
{
    const auto [type, name] = Split(fullName);
    TypeId::AttributeInformation attribute;
    if (!type.LookupAttributeByName(name, &attribute))
    {
        Refuse(type.GetName(), " has no attribute ", Quote(name));
    }
    return attribute;
}

std::string
ResolveAttribute(const std::string& fullName)
{
    TypeId::AttributeInformation attribute = FindAttribute(fullName);
    auto [type, name] = Split(fullName);
    const auto checker = attribute.checker;
    while (type.HasParent() && type.GetParent().LookupAttributeByName(name, &attribute) &&
           attribute.checker == checker)
    {
        type = type.GetParent();
    }
    return type.GetName() + "::" + name;
}

std::optional<std::string>
ReadAttribute(const Object& object, const std::string& fullName)
{
    return Read(object, FindAttribute(fullName));
}

std::string
ShowValueOf(const std::string& fullName, const std::string& text)
{
    const auto [type, name] = Split(fullName);
    return Describe(*Validate(type, name, StringValue(text)), FindAttribute(fullName).checker);
}

std::string
ShowDefault(const TypeId::AttributeInformation& attribute)
{
    return Describe(*attribute.initialValue, attribute.checker);
}

std::string
ShowOriginalDefault(const std::string& fullName)
{
    const TypeId::AttributeInformation attribute = FindAttribute(fullName);
    return Describe(*attribute.originalInitialValue, attribute.checker);
}

void
AddAttributes(Settings& settings, const Object& object)
{
    for (TypeId type = object.GetInstanceTypeId();
         type.HasParent() && type.GetName() != "ns3::Application";
         type = type.GetParent())
    {
        for (std::size_t i = 0; i < type.GetAttributeN(); ++i)
        {
            const TypeId::AttributeInformation attribute = type.GetAttribute(i);
            if (const std::string text = Read(object, attribute).value_or(""); !text.empty())
            {
                settings[type.GetName() + "::" + attribute.name] = text;
            }
        }
    }
}

void
SetChecked(ObjectFactory& factory, const std::string& name, const AttributeValue& value)
{
    factory.Set(name, *Validate(factory.GetTypeId(), name, value));
}

void
SetDefaultChecked(const std::string& fullName, const AttributeValue& value)
{
    const auto [type, name] = Split(fullName);
    // Config knows an attribute only under the type that declares it.
    Config::SetDefault(ResolveAttribute(fullName), *Validate(type, name, value));
}

TypeId
FindSubtype(const std::string& name, TypeId base)
{
    TypeId type;
    if (!TypeId::LookupByNameFailSafe(name, &type) || !type.IsChildOf(base) ||
        !type.HasConstructor())
    {
        Refuse(Quote(name), " is not a registered type that derives from ", base.GetName());
    }
    return type;
}

} // namespace ns3::ft
