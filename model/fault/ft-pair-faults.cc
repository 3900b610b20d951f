// SPDX-License-Identifier: GPL-2.0-only

#include "ft-pair-faults.h"

#include <algorithm>

namespace ns3::ft
{

namespace
{

bool
IsMutual(Action action)
{
    return action == Action::CUT || action == Action::MEND;
}

} // namespace

void
PairFaults::Apply(const PlannedFault& fault, uint64_t number)
{
    const bool cuts = fault.action == Action::CUT || fault.action == Action::CUT_ONE_WAY;
    Rule rule{number,
              cuts || fault.action == Action::MEND ? Action::CUT : fault.action,
              fault.target.hosts,
              fault.length,
              cuts ? 1 : fault.chance};
    Add(rule, fault.peer.hosts, fault.lasts == Nanos(0));
    if (IsMutual(fault.action))
    {
        rule.senders = fault.peer.hosts;
        Add(rule, fault.target.hosts, fault.lasts == Nanos(0));
    }
}

void
PairFaults::Add(const Rule& rule, const HostSet& receivers, bool stays)
{
    const auto shared = std::make_shared<const Rule>(rule);
    for (const HostId receiver : receivers.List())
    {
        m_rules.resize(std::max<std::size_t>(m_rules.size(), receiver + 1));
        Rules& rules = m_rules[receiver];
        // Rules that can never show again go, so that a long schedule costs a message nothing.
        std::erase_if(rules, [&](const auto& old) {
            return stays && old->kind == rule.kind && rule.senders.Includes(old->senders);
        });
        if (!rule.IsVoid() || std::ranges::contains(rules, rule.kind, &Rule::kind))
        {
            rules.push_back(shared);
        }
    }
}

void
PairFaults::Undo(const PlannedFault& fault, uint64_t number)
{
    HostSet receivers = fault.peer.hosts;
    receivers.Add(IsMutual(fault.action) ? fault.target.hosts : HostSet());
    for (const HostId receiver : receivers.List())
    {
        std::erase_if(m_rules[receiver], [&](const auto& rule) { return rule->number == number; });
    }
}

PairState
PairFaults::Get(uint32_t from, uint32_t to) const
{
    PairState state;
    if (from == to || to >= m_rules.size())
    {
        return state;
    }
    for (const auto& rule : m_rules[to])
    {
        if (rule->senders.Contains(from))
        {
            state.isCut = rule->kind == Action::CUT ? rule->chance > 0 : state.isCut;
            state.delay = rule->kind == Action::DELAY ? rule->delay : state.delay;
            state.drop = rule->kind == Action::DROP ? rule->chance : state.drop;
            state.duplicate = rule->kind == Action::DUPLICATE ? rule->chance : state.duplicate;
        }
    }
    return state;
}

std::optional<std::pair<HostId, HostId>>
PairFaults::FindBlocked(const HostSet& from, const HostSet& to) const
{
    const std::vector<HostId> senders = m_rules.empty() ? std::vector<HostId>() : from.List();
    for (const HostId receiver : m_rules.empty() ? std::vector<HostId>() : to.List())
    {
        if (receiver < m_rules.size() && std::ranges::contains(m_rules[receiver], 1, &Rule::chance))
        {
            const auto sender = std::ranges::find_if(senders, [&](HostId host) {
                return Get(host, receiver).IsBlocked();
            });
            if (sender != senders.end())
            {
                return std::pair(*sender, receiver);
            }
        }
    }
    return std::nullopt;
}

bool
PairFaults::AreBlocked(HostRange from, HostRange to) const
{
    for (const HostId receiver : to)
    {
        for (const HostId sender : from)
        {
            if (!Get(sender, receiver).IsBlocked())
            {
                return false;
            }
        }
    }
    return true;
}

double
PairFaults::GetWorstDrop() const
{
    double worst = 0;
    for (const Rules& rules : m_rules)
    {
        for (const auto& rule : rules)
        {
            worst =
                std::max(worst, rule->kind == Action::DROP && rule->chance < 1 ? rule->chance : 0);
        }
    }
    return worst;
}

} // namespace ns3::ft
