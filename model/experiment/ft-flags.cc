// SPDX-License-Identifier: GPL-2.0-only

#include "ft-flags.h"

#include "ns3/double.h"
#include "ns3/ft-error.h"
#include "ns3/ft-libraries.h"
#include "ns3/ft-text.h"
#include "ns3/ft-time.h"
#include "ns3/global-value.h"
#include "ns3/scheduler.h"
#include "ns3/simulator-impl.h"
#include "ns3/simulator.h"
#include "ns3/string.h"

#include <algorithm>
#include <iomanip>
#include <iostream>

namespace ns3::ft
{

namespace
{

bool
IsValid(const std::string& attribute, const StringValue& value)
{
    try
    {
        ShowValueOf(attribute, value.Get());
        return true;
    }
    catch (const InputError&)
    {
        return false;
    }
}

void
SetGlobal(const std::string& name, std::string text)
{
    if (name == "RngRun" || name == "RngSeed")
    {
        // The generator aborts on a seed of 0, or one past its modulus.
        text =
            std::to_string(name == "RngSeed" ? ParseCount(text, 1, 4294944442U) : ParseCount(text));
    }
    else if (name == "SchedulerType")
    {
        FindSubtype(text, Scheduler::GetTypeId());
    }
    else if (name == "SimulatorImplementationType")
    {
        FindSubtype(text, SimulatorImpl::GetTypeId());
    }
    if (!GlobalValue::BindFailSafe(name, StringValue(text)))
    {
        Refuse(Quote(text), " is not a value that ", name, " takes");
    }
}

/** While it lives, an abort inside one of ns-3's parsers ends the program as bad input does. */
class AbortGuard
{
  public:
    explicit AbortGuard(const std::string& argument)
        : m_previous(std::set_terminate([] {
              std::cerr << "error: " << s_argument << ": ns-3 cannot read the value\n";
              std::_Exit(1);
          }))
    {
        s_argument = argument;
    }

    ~AbortGuard()
    {
        std::set_terminate(m_previous);
    }

    AbortGuard(const AbortGuard&) = delete;
    AbortGuard& operator=(const AbortGuard&) = delete;

  private:
    static inline std::string s_argument;
    std::terminate_handler m_previous;
};

} // namespace

Flags::Flags(const std::string& sourceFile, const std::string& usage)
    : m_commandLine(sourceFile)
{
    m_commandLine.Usage(usage);
    Add("library",
        "libraries with protocols or detectors of your own; --load=FILE.so says the same",
        "",
        [](const std::string& /*loadedAlready*/) {});
}

void
Flags::Add(const std::string& name,
           const std::string& help,
           const std::string& byDefault,
           Handler handler)
{
    if (Has(name))
    {
        Refuse("there are two flags --", name, "; give the protocol's own another name");
    }
    const auto preferred = m_preferred.find(name);
    m_flags.push_back({{name, help, preferred != m_preferred.end() ? preferred->second : byDefault},
                       std::move(handler)});
    m_flags.back().isSwitch = byDefault == "true" || byDefault == "false";
    m_commandLine.AddValue(name, help, m_flags.back().text);
}

void
Flags::Overrides(const std::string& attribute)
{
    m_flags.back().attributes = {attribute};
}

void
Flags::Replaces(const std::string& flag)
{
    m_flags.back().replaces = flag;
}

void
Flags::AddSwitch(const std::string& name, const std::string& help, bool& value)
{
    Add(name, help, "false", [&value](const std::string& text) { value = ParseSwitch(text); });
}

void
Flags::AddAttribute(const std::string& name,
                    const std::string& help,
                    const std::string& attribute,
                    Translator translate)
{
    const TypeId::AttributeInformation known = FindAttribute(attribute);
    const std::string freeName = Has(name) && name != "load" ? "federation." + name : name;
    if (m_preferred.contains(name))
    {
        Prefer(freeName, m_preferred.at(name));
    }
    Add(freeName, help, ShowDefault(known), {});
    Overrides(attribute);
    Flag& flag = m_flags.back();
    flag.translate = translate ? std::move(translate) : [](const std::string& text) {
        return text.back() == '%' ? Concat(std::setprecision(17), ParseShare(text)) : text;
    };
}

void
Flags::AlsoSets(const std::string& attribute)
{
    m_flags.back().attributes.push_back(attribute);
}

void
Flags::PassToNs3(const std::string& name, const std::string& text, const std::string& argument)
{
    const AbortGuard guard(argument);
    const bool global = std::any_of(GlobalValue::Begin(),
                                    GlobalValue::End(),
                                    [&](const auto* value) { return value->GetName() == name; });
    if (name.contains("::"))
    {
        SetDefaultChecked(name, StringValue(text));
        const std::string attribute = ResolveAttribute(name);
        m_others[attribute] = {"--" + name, text, true, {attribute}, ShowValueOf(name, text)};
    }
    else if (global)
    {
        SetGlobal(name, text);
        m_others[name] = {"--" + name, text, true};
    }
    else if (name.rfind("Print", 0) == 0 || name == "help" || name == "version")
    {
        m_commandLine.Parse({m_commandLine.GetName(), argument});
    }
    else
    {
        Refuse(name == "load" ? "this program takes no share here, only a library"
                              : "unknown flag; --help lists the flags");
    }
}

void
Flags::Prefer(const std::string& name, const std::string& text)
{
    m_preferred[name] = text;
}

void
Flags::Preview(const std::vector<std::string>& arguments)
{
    m_arguments = LoadLibraries(arguments);
}

std::string
Flags::Peek(const std::string& name) const
{
    std::string text;
    for (const std::string& argument : m_arguments)
    {
        const std::size_t start = std::min(argument.find_first_not_of('-'), argument.size());
        if (argument.compare(start, name.size() + 1, name + '=') == 0)
        {
            text = argument.substr(start + name.size() + 1);
        }
    }
    return text;
}

void
Flags::Parse(int argc, char** argv)
{
    Parse(std::vector<std::string>(argv + 1, argv + argc));
}

void
Flags::Parse(const std::vector<std::string>& arguments)
{
    Preview(arguments);
    for (const std::string& argument : m_arguments)
    {
        At(argument, [&] {
            const std::size_t start = argument.find_first_not_of('-');
            if (start == 0 || start == std::string::npos)
            {
                Refuse("not a flag; write --name=value");
            }
            const std::size_t equals = argument.find('=');
            const std::string name = argument.substr(start, equals - start);
            const std::string text = equals == std::string::npos ? "" : argument.substr(equals + 1);
            const auto flag = std::ranges::find_if(m_flags, [&](const Flag& known) {
                return known.name == name;
            });
            if (flag == m_flags.end())
            {
                return PassToNs3(name, text, argument);
            }
            if (text.empty() && !flag->isSwitch)
            {
                Refuse("needs a value, as in --", name, "=VALUE");
            }
            flag->text = text.empty() ? "true" : text;
            flag->given = true;
        });
    }
    for (Flag& flag : m_flags)
    {
        Apply(flag);
    }
}

std::string
Flags::GetValue(const Flag& flag)
{
    return flag.translate ? ShowValueOf(flag.attributes.at(0), flag.translate(flag.text)) : "";
}

void
Flags::Apply(Flag& flag)
{
    const auto twin = flag.attributes.empty() ? m_others.end() : m_others.find(flag.attributes[0]);
    if (twin != m_others.end() && flag.given && flag.attributes.size() == 1 &&
        (flag.translate
             ? At(Describe(flag.name), [&] { return GetValue(flag); }) != twin->second.value
             : flag.text != twin->second.text))
    {
        Refuse(Describe(flag.name),
               " and ",
               twin->second.name,
               '=',
               twin->second.text,
               " set the same thing; give one of them");
    }
    if (!flag.translate)
    {
        flag.text = twin != m_others.end() ? twin->second.text : flag.text;
        return flag.text.empty() ? void()
                                 : At(Describe(flag.name), [&] { flag.handler(flag.text); });
    }
    // Not sooner: Python lists a program's flags in the process from which all runs fork.
    const bool sets = flag.given || m_preferred.contains(flag.name);
    for (const std::string& attribute : sets ? flag.attributes : std::vector<std::string>())
    {
        const StringValue value(At(Describe(flag.name), [&] { return GetValue(flag); }));
        // Choices::Check refuses a value that the attribute which the run uses could not take.
        if (!m_others.contains(attribute) && IsValid(attribute, value))
        {
            SetDefaultChecked(attribute, value);
        }
    }
}

bool
Flags::Has(const std::string& name) const
{
    return std::ranges::any_of(m_flags, [&](const Flag& flag) { return flag.name == name; });
}

const Flags::Flag&
Flags::Find(const std::string& name) const
{
    const auto flag =
        std::ranges::find_if(m_flags, [&](const Flag& known) { return known.name == name; });
    if (flag == m_flags.end())
    {
        Refuse("there is no flag --", name);
    }
    return *flag;
}

bool
Flags::IsGiven(const std::string& name) const
{
    return Find(name).given;
}

std::string
Flags::Describe(const std::string& name) const
{
    const Flag& flag = Find(name);
    const bool asTyped = flag.given || !flag.translate;
    return "--" + name + "=" +
           (asTyped ? flag.text : ShowDefault(FindAttribute(flag.attributes[0])));
}

std::vector<Flags::Description>
Flags::List() const
{
    return {m_flags.begin(), m_flags.end()};
}

Choices
Flags::GetChoices() const
{
    Choices choices;
    for (const Flag& flag : m_flags)
    {
        const bool replaced = std::ranges::any_of(m_flags, [&](const Flag& other) {
            return other.given && other.replaces == flag.name;
        });
        if (!replaced)
        {
            choices.all.push_back({"--" + flag.name,
                                   flag.text,
                                   flag.given,
                                   flag.attributes,
                                   flag.given ? GetValue(flag) : ""});
        }
    }
    for (const auto& [name, choice] : m_others)
    {
        choices.all.push_back(choice);
    }
    return choices;
}

Settings
Flags::GetSettings() const
{
    AttributesInForce defaults;
    for (const Flag& flag : m_flags)
    {
        if (!flag.attributes.empty() && !flag.text.empty())
        {
            const std::string& attribute = flag.attributes[0];
            defaults.values[attribute] =
                flag.translate && !flag.given ? ShowDefault(FindAttribute(attribute)) : flag.text;
        }
    }
    Settings settings = GetChoices().Record(defaults);
    for (const auto& [attribute, value] : defaults.values)
    {
        settings.erase(attribute);
    }
    return settings;
}

} // namespace ns3::ft
