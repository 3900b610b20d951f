// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fault-action.h"

#include "ns3/ft-cells.h"
#include "ns3/ft-text.h"

#include <algorithm>
#include <array>

namespace ns3::ft
{

namespace
{

using enum ActionForm::Scope;
using enum ActionForm::Value;
using enum ActionForm::Ending;

/** In the order of Action. */
constexpr auto FORMS = std::to_array<ActionForm>({
    {"crash", HOSTS, NOTHING, OPTIONAL},
    {"recover", HOSTS, NOTHING, FINAL},
    {"pause", HOSTS, LENGTH, FINAL},
    {"device-crash", HOSTS, NOTHING, OPTIONAL},
    {"router-crash", VERTEX, NOTHING, OPTIONAL},
    {"router-recover", VERTEX, NOTHING, FINAL},
    {"link-down", LINK, NOTHING, OPTIONAL},
    {"link-up", LINK, NOTHING, FINAL},
    {"loss", LINK, CHANCE, OPTIONAL},
    {"partition", VERTEX, NOTHING, OPTIONAL},
    {"heal", VERTEX, NOTHING, FINAL},
    {"corrupt", HOSTS, NOTHING, FINAL},
    {"cut", PAIRS, NOTHING, OPTIONAL},
    {"cut-one-way", PAIRS, NOTHING, OPTIONAL},
    {"mend", PAIRS, NOTHING, FINAL, "all"},
    {"delay", PAIRS, TIME, OPTIONAL},
    {"drop", PAIRS, CHANCE, OPTIONAL},
    {"duplicate", PAIRS, CHANCE, OPTIONAL},
    {"link-delay", LINK, TIME, OPTIONAL},
    {"slow", HOSTS, TIME, OPTIONAL},
    {"clock-jump", HOSTS, SIGNED_TIME, OPTIONAL},
    {"disk-stall", HOSTS, LENGTH, FINAL},
    {"disk-wipe", HOSTS, NOTHING, FINAL},
    {"halves", HOSTS, NOTHING, OPTIONAL, "all"},
    {"isolate-one", HOSTS, NOTHING, OPTIONAL, "all"},
    {"bridge", HOSTS, NOTHING, OPTIONAL, "all"},
    {"majorities-ring", HOSTS, NOTHING, OPTIONAL, "all"},
    {"flapping", PAIRS, TIME, REQUIRED},
    {"rolling-restart", HOSTS, TIME, REQUIRED, "all"},
    {"rack", VERTEX, NOTHING, OPTIONAL},
});
static_assert(FORMS.size() == static_cast<std::size_t>(Action::RACK) + 1);

} // namespace

const ActionForm&
GetForm(Action action)
{
    return FORMS.at(static_cast<std::size_t>(action));
}

const char*
GetName(Action action)
{
    return GetForm(action).name;
}

std::optional<Action>
FindAction(const std::string& text)
{
    std::string name = FoldName(text);
    std::ranges::replace(name, '_', '-');
    std::ranges::replace(name, ' ', '-');
    const auto* const form = std::ranges::find(FORMS, name, &ActionForm::name);
    return form != FORMS.end() ? std::optional(static_cast<Action>(form - FORMS.begin()))
                               : std::nullopt;
}

Action
ParseAction(const std::string& text)
{
    const auto action = FindAction(text);
    if (!action)
    {
        std::string known;
        for (const ActionForm& other : FORMS)
        {
            known += Concat(known.empty() ? "" : ", ", other.name);
        }
        Refuse("unknown action ", Quote(text), "; the actions are ", known);
    }
    return *action;
}

} // namespace ns3::ft
