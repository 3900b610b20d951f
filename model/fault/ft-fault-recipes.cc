// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fault-recipes.h"

#include "ns3/ft-error.h"

namespace ns3::ft
{

namespace
{

using Faults = std::vector<PlannedFault>;

PlannedFault
Derive(const PlannedFault& recipe, Action action, HostChoice target, HostChoice peer = {})
{
    return {recipe.time,
            action,
            std::move(target),
            std::move(peer),
            {},
            0,
            recipe.lasts,
            recipe.isLast};
}

uint32_t
CountMembers(const PlannedFault& recipe, uint32_t least)
{
    const uint32_t count = recipe.target.hosts.GetSize();
    if (recipe.target.leader)
    {
        Refuse(GetName(recipe.action),
               " divides hosts before the run, so it cannot take the leader");
    }
    if (count < least)
    {
        Refuse(GetName(recipe.action), " needs at least ", least, " hosts, and has ", count);
    }
    return count;
}

/** Cuts the lower half from the upper, with so many hosts between them that reach both. */
Faults
Halve(const PlannedFault& recipe, uint32_t bridges)
{
    const HostSet& members = recipe.target.hosts;
    const uint32_t count = CountMembers(recipe, 2 + bridges);
    const uint32_t lower = (count - bridges) / 2;
    return {Derive(recipe,
                   Action::CUT,
                   {members.Slice(0, lower)},
                   {members.Slice(lower + bridges, count)})};
}

Faults
IsolateOne(const PlannedFault& recipe, double draw)
{
    HostChoice one = recipe.target;
    if (!one.hosts.IsEmpty())
    {
        one.hosts = one.hosts.Slice(static_cast<uint32_t>(draw * CountMembers(recipe, 1)), 1);
    }
    return {Derive(recipe, Action::CUT, one, {.hosts = {}, .others = true})};
}

/** Each host reaches the fewest neighbours on both sides that make a majority with it. */
Faults
FormMajoritiesRing(const PlannedFault& recipe)
{
    const HostSet& members = recipe.target.hosts;
    const uint32_t count = CountMembers(recipe, 4);
    // The cuts grow with the square of the hosts.
    if (constexpr uint32_t MOST = 2'000; count > MOST)
    {
        Refuse("majorities-ring takes at most ",
               MOST,
               " hosts; name fewer, such as one-per-domain");
    }
    const uint32_t reach = (count / 2 + 1) / 2;
    Faults cuts;
    for (uint32_t member = 0; member + reach + 1 < count; ++member)
    {
        // Those before it have been cut from it already.
        const HostSet far = members.Slice(member + reach + 1, count - 2 * reach - 1);
        cuts.push_back(Derive(recipe, Action::CUT, {members.Slice(member, 1)}, {far}));
    }
    return cuts;
}

Faults
Flap(const PlannedFault& recipe)
{
    if (recipe.length == Nanos(0) ||
        static_cast<std::size_t>(recipe.lasts / (2 * recipe.length)) > MOST_RECIPE_FAULTS)
    {
        Refuse("flapping would cut more often than the limit of ",
               MOST_RECIPE_FAULTS,
               " times; make its value longer");
    }
    Faults cuts;
    for (Nanos offset{}; offset < recipe.lasts; offset += 2 * recipe.length)
    {
        cuts.push_back(Derive(recipe, Action::CUT, recipe.target, recipe.peer));
        cuts.back().time += offset;
        cuts.back().lasts = std::min(recipe.length, recipe.lasts - offset);
    }
    return cuts;
}

Faults
RestartInTurn(const PlannedFault& recipe)
{
    CountMembers(recipe, 1);
    Faults crashes;
    Nanos time = recipe.time;
    for (const HostId host : recipe.target.hosts.List())
    {
        crashes.push_back(Derive(recipe, Action::CRASH, {HostSet::Of(host)}));
        crashes.back().time = time;
        time = std::min(time + recipe.length, 2 * LONGEST_TIME);
    }
    return crashes;
}

Faults
FailRack(const PlannedFault& recipe, const FaultNames& names)
{
    Faults crashes;
    if (const HostRange hosts = names.GetHostsAt(recipe.GetVertex()); hosts.size > 0)
    {
        crashes.push_back(Derive(recipe, Action::CRASH, {HostSet(hosts)}));
    }
    if (!names.HasNodes())
    {
        crashes.push_back(Derive(recipe, Action::ROUTER_CRASH, recipe.target));
    }
    return crashes;
}

} // namespace

std::vector<PlannedFault>
SpellOut(const PlannedFault& recipe, const FaultNames& names, const std::function<double()>& draw)
{
    switch (recipe.action)
    {
    case Action::HALVES:
        return Halve(recipe, 0);
    case Action::BRIDGE:
        return Halve(recipe, 1);
    case Action::ISOLATE_ONE:
        return IsolateOne(recipe, draw());
    case Action::MAJORITIES_RING:
        return FormMajoritiesRing(recipe);
    case Action::FLAPPING:
        return Flap(recipe);
    case Action::ROLLING_RESTART:
        return RestartInTurn(recipe);
    case Action::RACK:
        return FailRack(recipe, names);
    default:
        return {recipe};
    }
}

} // namespace ns3::ft
