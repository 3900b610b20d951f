// SPDX-License-Identifier: GPL-2.0-only

#include "ft-programs.h"

#include "ft-child.h"

#include "ns3/ft-consensus-scenario.h"
#include "ns3/ft-election-scenario.h"
#include "ns3/ft-election.h"
#include "ns3/ft-error.h"
#include "ns3/global-value.h"
#include "ns3/string.h"

#include <nlohmann/json.hpp>

namespace ns3::ft::python
{

namespace
{

/** A program's flags, with the scenarios that they fill. */
struct Scenarios
{
    explicit Scenarios(Program program)
    {
        if (program == Program::ELECTION)
        {
            election.emplace(flags);
            return;
        }
        federation.emplace(flags);
        if (program == Program::CONSENSUS)
        {
            consensus.emplace(flags);
        }
    }

    Flags flags{"python", ""};
    std::optional<Scenario> federation;
    std::optional<ConsensusScenario> consensus;
    std::optional<ElectionScenario> election;
};

std::string
RunFederation(const Scenario& scenario,
              const std::optional<ConsensusScenario>& consensus,
              const std::vector<Tap>& taps)
{
    const Ptr<Federation> federation = scenario.Build();
    if (consensus)
    {
        consensus->Install(federation);
    }
    ConnectTaps(taps, [federation](const FaultSchedule& faults) { federation->Inject(faults); });
    return Concat(federation->Run(scenario.GetDuration()));
}

std::string
RunElection(ElectionScenario& scenario, const std::vector<Tap>& taps)
{
    const auto connect = [&taps](Election& election) {
        ConnectTaps(taps, [&election](const FaultSchedule& faults) { election.Inject(faults); });
    };
    return Concat(taps.empty() ? scenario.Run() : scenario.Run(connect));
}

} // namespace

std::vector<Setting>
ListOptions(Program program)
{
    std::vector<Setting> options;
    for (const Flags::Description& flag : Scenarios(program).flags.List())
    {
        options.emplace_back(flag.name, flag.text, flag.help);
    }
    std::for_each(GlobalValue::Begin(), GlobalValue::End(), [&](const GlobalValue* global) {
        StringValue value;
        global->GetValue(value);
        options.emplace_back(global->GetName(), value.Get(), global->GetHelp());
    });
    return options;
}

std::vector<Setting>
ListAttributes()
{
    std::vector<Setting> attributes;
    for (uint16_t i = 0; i < TypeId::GetRegisteredN(); ++i)
    {
        const TypeId type = TypeId::GetRegistered(i);
        for (std::size_t j = 0; j < type.GetAttributeN(); ++j)
        {
            const TypeId::AttributeInformation attribute = type.GetAttribute(j);
            if ((attribute.flags & TypeId::ATTR_CONSTRUCT) != 0 &&
                attribute.supportLevel == TypeId::SUPPORTED)
            {
                attributes.emplace_back(type.GetAttributeFullName(j),
                                        ShowDefault(attribute),
                                        attribute.help);
            }
        }
    }
    return attributes;
}

void
Run(Program program, const std::vector<std::string>& arguments, const std::vector<Tap>& taps)
{
    Scenarios scenarios(program);
    scenarios.flags.Parse(arguments);
    const nlohmann::json report =
        scenarios.federation ? RunFederation(*scenarios.federation, scenarios.consensus, taps)
                             : RunElection(scenarios.election.value(), taps);
    Send(report.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

} // namespace ns3::ft::python
