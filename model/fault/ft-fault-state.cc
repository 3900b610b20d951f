// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fault-state.h"

#include <algorithm>

namespace ns3::ft
{

namespace
{

/** The actions that set one thing: the one that names it, and the one that puts it right. */
constexpr std::array<std::pair<Action, Action>, 7> SETTINGS = {{
    {Action::CRASH, Action::RECOVER},
    {Action::ROUTER_CRASH, Action::ROUTER_RECOVER},
    {Action::LINK_DOWN, Action::LINK_UP},
    {Action::PARTITION, Action::HEAL},
    {Action::SLOW, Action::SLOW},
    {Action::LOSS, Action::LOSS},
    {Action::LINK_DELAY, Action::LINK_DELAY},
}};

const std::pair<Action, Action>*
FindSetting(Action action)
{
    action = action == Action::DEVICE_CRASH ? Action::CRASH : action;
    const auto* const setting = std::ranges::find_if(SETTINGS, [action](const auto& actions) {
        return actions.first == action || actions.second == action;
    });
    return setting != SETTINGS.end() ? setting : nullptr;
}

} // namespace

const PairFaults&
FaultState::GetPairs() const
{
    return m_pairs;
}

const PlannedFault*
FaultState::FindFirst(Action action) const
{
    const auto record = m_records.find(action);
    return record != m_records.end() ? &record->second.first : nullptr;
}

bool
FaultState::HasStruck(Action action, uint32_t host) const
{
    const auto record = m_records.find(action);
    return record != m_records.end() && record->second.struck.Contains(host);
}

Nanos
FaultState::GetLongestHoldUp() const
{
    const auto longest = [this](Action action) {
        return m_records.contains(action) ? m_records.at(action).longest : Nanos(0);
    };
    // On a slow host the timer that sends a message waits, as well as the message that arrives.
    return std::min(longest(Action::DELAY) + 2 * longest(Action::SLOW), LONGEST_TIME);
}

std::optional<FaultState::Key>
FaultState::FindKey(const PlannedFault& fault, uint32_t target)
{
    const auto* const setting = FindSetting(fault.action);
    if (setting == nullptr)
    {
        return std::nullopt;
    }
    const uint32_t peer = GetForm(fault.action).HasPeer() ? fault.GetPeerVertex() : target;
    return fault.action == Action::LOSS
               ? Key(setting->first, target, peer)
               : Key(setting->first, std::min(target, peer), std::max(target, peer));
}

FaultState::Layers&
FaultState::GetLayers(const Key& key)
{
    const auto [kind, a, b] = key;
    const Setting right{FindSetting(kind)->second};
    Layers& layers = m_layers.try_emplace(key, Layers{right}).first->second;
    // A script may have changed it since.
    if (layers.lasting.empty() && (kind == Action::LOSS || kind == Action::LINK_DELAY))
    {
        layers.base = ReadLink(kind, a, b);
    }
    else if (layers.lasting.empty() && kind == Action::CRASH && IsHostUp(a))
    {
        layers.base = right;
    }
    return layers;
}

uint64_t
FaultState::Apply(const PlannedFault& fault)
{
    const uint64_t number = ++m_count;
    Record& record = m_records.try_emplace(fault.action, Record{fault}).first->second;
    record.struck.Add(fault.target.hosts);
    record.longest = std::max(record.longest, fault.length);
    if (GetForm(fault.action).scope == ActionForm::PAIRS)
    {
        m_pairs.Apply(fault, number);
        return number;
    }
    const Setting setting{fault.action, fault.length, fault.chance};
    for (const HostId target : fault.target.hosts.List())
    {
        const auto key = FindKey(fault, target);
        if (key && fault.lasts > Nanos(0))
        {
            GetLayers(*key).lasting.emplace_back(number, setting);
        }
        else if (key)
        {
            GetLayers(*key) = {setting};
        }
        Set(setting, target, GetForm(fault.action).HasPeer() ? fault.GetPeerVertex() : 0);
    }
    return number;
}

void
FaultState::Undo(const PlannedFault& fault, uint64_t number)
{
    if (GetForm(fault.action).scope == ActionForm::PAIRS)
    {
        return m_pairs.Undo(fault, number);
    }
    for (const HostId target : fault.target.hosts.List())
    {
        const auto key = FindKey(fault, target);
        if (!key)
        {
            // Of the faults that set nothing, only a clock's jump can last.
            Set({fault.action, -fault.length}, target, 0);
            continue;
        }
        auto& [base, lasting] = m_layers.at(*key);
        const bool showed = !lasting.empty() && lasting.back().first == number;
        std::erase_if(lasting, [&](const auto& layer) { return layer.first == number; });
        if (showed)
        {
            Set(lasting.empty() ? base : lasting.back().second,
                std::get<1>(*key),
                std::get<2>(*key));
        }
    }
}

void
FaultState::Set(const Setting& setting, uint32_t a, uint32_t b)
{
    switch (const Action action = setting.action)
    {
    case Action::CRASH:
    case Action::RECOVER:
        return SetHostUp(a, action == Action::RECOVER);
    case Action::ROUTER_CRASH:
    case Action::ROUTER_RECOVER:
        return SetRouterUp(a, action == Action::ROUTER_RECOVER);
    case Action::LINK_DOWN:
    case Action::LINK_UP:
        return SetLinkUp(a, b, action == Action::LINK_UP);
    case Action::PARTITION:
    case Action::HEAL:
        return SetPartitioned(a, action == Action::PARTITION);
    case Action::CORRUPT:
        return Corrupt(a);
    default:
        return SetTimed(setting, a, b);
    }
}

} // namespace ns3::ft
