// SPDX-License-Identifier: GPL-2.0-only

#include "ft-swim-membership.h"

#include <algorithm>

namespace ns3::ft
{

SwimMembership::SwimMembership(const SwimPolicy& policy,
                               uint32_t hosts,
                               HostId self,
                               Incarnation incarnation,
                               Listener listener)
    : m_policy(policy),
      m_self(self),
      m_listener(std::move(listener)),
      m_members(hosts)
{
    m_members.at(self).stamp.first = incarnation;
    if (incarnation > 0)
    {
        Spread({self, m_members[self].stamp});
    }
}

const SwimMembership::Member&
SwimMembership::Get(HostId host) const
{
    return m_members.at(host);
}

bool
SwimMembership::Hear(const Rumour& rumour, Nanos now)
{
    if (rumour.host == m_self)
    {
        return Refute(rumour);
    }
    if (rumour.host >= m_members.size() || rumour.stamp < m_members[rumour.host].stamp)
    {
        return false;
    }
    const Member& member = m_members[rumour.host];
    if (rumour.liveness == Liveness::SUSPECT)
    {
        // Only the member itself can undo its death, by a refutation or a restart.
        if (member.liveness != Liveness::DEAD || rumour.stamp.first > member.stamp.first)
        {
            Accuse(rumour, now);
        }
    }
    else if (rumour.stamp > member.stamp || rumour.liveness > member.liveness)
    {
        Accept(rumour, now);
    }
    return false;
}

bool
SwimMembership::Refute(const Rumour& rumour)
{
    if (rumour.liveness == Liveness::ALIVE)
    {
        return false;
    }
    RumourStamp& stamp = m_members[m_self].stamp;
    const bool current = rumour.stamp >= stamp;
    if (current)
    {
        stamp.second = std::max(stamp.second, rumour.stamp.second) + 1;
    }
    // An outdated charge shows that somebody has missed the answer, so that goes out again.
    if (current || std::ranges::none_of(m_news, [this](const News& news) {
            return news.rumour.host == m_self;
        }))
    {
        Spread({m_self, stamp});
    }
    return current;
}

void
SwimMembership::Accuse(const Rumour& rumour, Nanos now)
{
    const Member& member = m_members[rumour.host];
    const uint32_t wanted = m_policy.GetConfirmationsWanted(m_members.size());
    if (member.liveness != Liveness::SUSPECT || rumour.stamp > member.stamp)
    {
        Accept(rumour, now);
    }
    auto& [accusers, expiry] = m_suspicions[rumour.host];
    if (accusers.size() > wanted || std::ranges::find(accusers, rumour.accuser) != accusers.end())
    {
        return;
    }
    const Nanos shortest = m_policy.GetShortestSuspicion(m_members.size());
    expiry = member.since + GetSuspicionTime(accusers.size(),
                                             wanted,
                                             shortest,
                                             Scale(shortest, m_policy.longestSuspicion));
    accusers.push_back(rumour.accuser);
    Spread(rumour);
}

void
SwimMembership::Accept(const Rumour& rumour, Nanos now)
{
    const Member before =
        std::exchange(m_members[rumour.host], {rumour.stamp, rumour.liveness, now});
    m_suspicions.erase(rumour.host);
    Spread(rumour);

    const Incarnation incarnation = rumour.stamp.first;
    const bool dead = rumour.liveness == Liveness::DEAD;
    bool wasDead = before.liveness == Liveness::DEAD;
    // A restart that outran the probes is a crash too. A host that has restarted itself cannot
    // tell which came first, and reports it to be on the safe side.
    if (!wasDead && !dead && incarnation > before.stamp.first)
    {
        wasDead = true;
        m_listener({rumour.host, {incarnation - 1, true}});
    }
    if (dead != wasDead)
    {
        m_listener({rumour.host, {incarnation, dead}});
    }
}

void
SwimMembership::Expire(Nanos now)
{
    for (auto next = m_suspicions.begin(); next != m_suspicions.end();)
    {
        const auto current = next++;
        if (current->second.expiry <= now)
        {
            const HostId host = current->first;
            Accept({host, m_members[host].stamp, Liveness::DEAD}, now);
        }
    }
}

Nanos
SwimMembership::GetNextExpiry() const
{
    Nanos earliest = NEVER;
    for (const auto& [host, suspicion] : m_suspicions)
    {
        earliest = std::min(earliest, suspicion.expiry);
    }
    return earliest;
}

void
SwimMembership::Spread(const Rumour& rumour)
{
    std::erase_if(m_news, [&](const News& old) { return old.rumour.host == rumour.host; });
    m_news.insert(m_news.begin(), {rumour});
}

bool
SwimMembership::HasNews() const
{
    return !m_news.empty();
}

void
SwimMembership::AddNews(std::vector<Rumour>& rumours)
{
    if (m_news.empty())
    {
        return;
    }
    auto unsent = m_news.begin();
    for (; unsent != m_news.end() && rumours.size() < SwimMessage::MAX_RUMOURS; ++unsent)
    {
        rumours.push_back(unsent->rumour);
        ++unsent->transmissions;
    }
    std::inplace_merge(m_news.begin(), unsent, m_news.end(), [](const News& x, const News& y) {
        return x.transmissions < y.transmissions;
    });
    const uint32_t limit = m_policy.GetRetransmitLimit(m_members.size());
    while (!m_news.empty() && m_news.back().transmissions >= limit)
    {
        m_news.pop_back();
    }
}

std::vector<Rumour>
SwimMembership::GetState() const
{
    std::vector<Rumour> state;
    for (HostId host; host < m_members.size(); ++host)
    {
        const Member& member = m_members[host];
        if (member.stamp != RumourStamp() || member.liveness != Liveness::ALIVE)
        {
            state.push_back({host, member.stamp, member.liveness});
        }
    }
    return state;
}

} // namespace ns3::ft
