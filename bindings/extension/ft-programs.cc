// SPDX-License-Identifier: GPL-2.0-only

#include "ft-programs.h"

#include "ns3/ft-error.h"
#include "ns3/ft-experiment.h"
#include "ns3/global-value.h"
#include "ns3/string.h"

namespace ns3::ft::python
{

std::vector<Setting>
ListOptions(const std::string& name)
{
    std::vector<Setting> options;
    Flags flags("python", "");
    const auto layer = Layer::Create(name, flags);
    for (const Flags::Description& flag : flags.List())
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

std::string
RunLayer(const Layer::Factory& makeLayer,
         const std::vector<std::string>& arguments,
         const std::vector<Tap>& taps)
{
    Flags flags("python", "");
    flags.Preview(arguments);
    const auto layer = makeLayer(flags);
    flags.Parse(arguments);
    const Layer::Preparation connect = [&taps](Experiment& experiment) {
        ConnectTaps(taps,
                    [&experiment](const FaultSchedule& faults) { experiment.Inject(faults); });
    };
    return layer->Run(taps.empty() ? nullptr : connect).report;
}

} // namespace ns3::ft::python
