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
    TypeId::AttributeInformation attribute;
    if (!type.LookupAttributeByName(name, &attribute))
    {
        Refuse(type.GetName(), " has no attribute ", Quote(name));
    }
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

std::string
Describe(const Ptr<AttributeValue>& value, const Ptr<const AttributeChecker>& checker)
{
    if (const auto time = DynamicCast<TimeValue>(value))
    {
        return FormatTimeExactly(ToNanos(time->Get()));
    }
    const auto pointer = DynamicCast<PointerValue>(value);
    if (!pointer)
    {
        return value->SerializeToString(checker);
    }
    const Ptr<Object> object = pointer->GetObject();
    std::string text = object ? object->GetInstanceTypeId().GetName() : "";
    Settings parameters;
    if (DynamicCast<RandomVariableStream>(object))
    {
        AddAttributes(parameters, *object);
    }
    for (const auto& [name, parameter] : parameters)
    {
        text += Concat(' ', name.substr(name.rfind(':') + 1), '=', parameter);
    }
    return text;
}

} // namespace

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
            const Ptr<AttributeValue> value = attribute.checker->Create();
            if (attribute.accessor->HasGetter() && attribute.accessor->Get(&object, *value))
            {
                settings[type.GetName() + "::" + attribute.name] =
                    Describe(value, attribute.checker);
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
    const std::size_t split = fullName.rfind("::");
    TypeId type;
    if (split == std::string::npos ||
        !TypeId::LookupByNameFailSafe(fullName.substr(0, split), &type))
    {
        Refuse("there is no type ", Quote(fullName.substr(0, split)));
    }
    const std::string name = fullName.substr(split + 2);
    const Ptr<AttributeValue> valid = Validate(type, name, value);
    // Config knows an attribute only under the type that declares it.
    while (!Config::SetDefaultFailSafe(type.GetName() + "::" + name, *valid) && type.HasParent())
    {
        type = type.GetParent();
    }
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
