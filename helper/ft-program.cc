// SPDX-License-Identifier: GPL-2.0-only

#include "ft-program.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/ft-attended-run.h"
#include "ns3/ft-error.h"
#include "ns3/ft-ranks.h"
#include "ns3/ft-standard-output.h"
#include "ns3/ft-text.h"
#include "ns3/ft-time.h"
#include "ns3/global-value.h"
#include "ns3/scheduler.h"
#include "ns3/simulator-impl.h"
#include "ns3/simulator.h"
#include "ns3/string.h"

#include <algorithm>
#include <iostream>

namespace ns3::ft
{

namespace
{

TypeId::AttributeInformation
FindAttribute(const std::string& fullName)
{
    const std::size_t split = fullName.rfind("::");
    TypeId::AttributeInformation attribute;
    TypeId::LookupByName(fullName.substr(0, split))
        .LookupAttributeByName(fullName.substr(split + 2), &attribute);
    return attribute;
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
}

void
Flags::Add(const std::string& name,
           const std::string& help,
           const std::string& byDefault,
           Handler handler)
{
    m_flags.push_back({{name, help, byDefault}, std::move(handler)});
    m_commandLine.AddValue(name, help, m_flags.back().text);
}

void
Flags::Overrides(const std::string& attribute)
{
    m_flags.back().overrides = attribute;
}

void
Flags::AddSwitch(const std::string& name, const std::string& help, bool& value)
{
    Add(name, help, "false", [&value](const std::string& text) {
        const std::string word = Lower(text);
        value = word == "true" || word == "1";
        if (!value && word != "false" && word != "0")
        {
            Refuse(Quote(text), " is neither true nor false");
        }
    });
    m_flags.back().isSwitch = true;
}

void
Flags::AddAttribute(const std::string& name, const std::string& help, const std::string& attribute)
{
    Add(name, help, ShowDefault(FindAttribute(attribute)), [attribute](const std::string& text) {
        if (text.back() == '%')
        {
            SetDefaultChecked(attribute, DoubleValue(ParseShare(text)));
        }
        else
        {
            SetDefaultChecked(attribute, StringValue(text));
        }
    });
    m_flags.back().attribute = attribute;
    Overrides(attribute);
    m_flags.back().isSwitch = dynamic_cast<const BooleanValue*>(
                                  PeekPointer(FindAttribute(attribute).initialValue)) != nullptr;
}

void
Flags::PassToNs3(const std::string& name, const std::string& text, const std::string& argument)
{
    const AbortGuard guard(argument);
    m_others["--" + name] = text;
    const bool global = std::any_of(GlobalValue::Begin(),
                                    GlobalValue::End(),
                                    [&](const auto* value) { return value->GetName() == name; });
    if (name.find("::") != std::string::npos)
    {
        SetDefaultChecked(name, StringValue(text));
    }
    else if (global)
    {
        SetGlobal(name, text);
    }
    else if (name.rfind("Print", 0) == 0 || name == "help" || name == "version")
    {
        m_commandLine.Parse({m_commandLine.GetName(), argument});
    }
    else
    {
        Refuse("unknown flag; --help lists the flags");
    }
}

void
Flags::Parse(int argc, char** argv)
{
    Parse(std::vector<std::string>(argv + 1, argv + argc));
}

void
Flags::Parse(const std::vector<std::string>& arguments)
{
    for (const std::string& argument : arguments)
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
            const auto flag = std::find_if(m_flags.begin(), m_flags.end(), [&](const Flag& known) {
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
    for (const Flag& flag : m_flags)
    {
        const auto twin = m_others.find("--" + flag.overrides);
        if (flag.given && twin != m_others.end() && twin->second != flag.text)
        {
            Refuse(Describe(flag.name),
                   " and ",
                   twin->first,
                   '=',
                   twin->second,
                   " set the same thing; give one of them");
        }
        if (flag.given || (!flag.text.empty() && flag.attribute.empty()))
        {
            At(Describe(flag.name), [&] { flag.handler(flag.text); });
        }
    }
}

std::string
Flags::Describe(const std::string& name) const
{
    return "--" + name + "=" + GetSettings().at("--" + name);
}

std::vector<Flags::Description>
Flags::List() const
{
    return {m_flags.begin(), m_flags.end()};
}

Settings
Flags::GetSettings() const
{
    Settings settings = m_others;
    for (const Flag& flag : m_flags)
    {
        const bool asTyped = flag.given || flag.attribute.empty();
        settings["--" + flag.name] =
            asTyped ? flag.text : ShowDefault(FindAttribute(flag.attribute));
    }
    return settings;
}

std::string
ShowDefault(const TypeId::AttributeInformation& attribute)
{
    if (const auto* time = dynamic_cast<const TimeValue*>(PeekPointer(attribute.initialValue)))
    {
        return FormatTimeExactly(ToNanos(time->Get()));
    }
    return attribute.initialValue->SerializeToString(attribute.checker);
}

int
RunProgram(const std::function<int()>& body)
{
    RequireStandardOutput();
    Attendant::ExitOnInterrupt();
    int status = 1;
    try
    {
        status = body();
    }
    catch (const InputError& error)
    {
        std::cerr << "error: " << error.what() << '\n';
    }
    if (Attendant::WasInterrupted() && Ranks::GetCount() == 1)
    {
        ExitAtOnce(status);
    }
    Simulator::Destroy();
    return status;
}

} // namespace ns3::ft
