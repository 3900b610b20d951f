// SPDX-License-Identifier: GPL-2.0-only

#include "ft-wan-exchange.h"

#include <algorithm>
#include <utility>

namespace ns3::ft
{

WanExchange::WanExchange(const Roster& roster,
                         const FederationPolicy& policy,
                         HostId self,
                         View known,
                         uint64_t& serial,
                         bool veryFirst,
                         Nanos now)
    : m_roster(roster),
      m_policy(policy),
      m_tree(roster.GetDomainCount(), policy.levels),
      m_self(self),
      m_place(GetPlace(self)),
      m_tier(m_tree.GetUsualTier(m_place)),
      m_serial(serial),
      m_known(std::move(known))
{
    if (policy.partitionable)
    {
        m_tier = m_reachability.emplace(roster, m_policy, m_tree, m_place, m_known, now).GetTier();
    }
    if (!veryFirst)
    {
        BeginTerm(now);
    }
    else if (m_reachability)
    {
        for (const Group& sibling : GetSiblings())
        {
            Rest(sibling, now - Scale(policy.probeInterval, policy.probePhase));
        }
    }
}

uint32_t
WanExchange::GetPlace(HostId host) const
{
    return m_roster.GetPlace(m_roster.GetDomain(host));
}

std::vector<Group>
WanExchange::GetSiblings() const
{
    std::vector<Group> all;
    for (uint32_t tier = 0; tier <= m_tier; ++tier)
    {
        const auto siblings = m_tree.GetSiblings(m_place, tier);
        all.insert(all.end(), siblings.begin(), siblings.end());
    }
    return all;
}

std::size_t
WanExchange::GetLinkCount() const
{
    return m_links.size();
}

WanExchange::Link&
WanExchange::GetLink(const Group& sibling)
{
    const auto [link, isNew] = m_links.try_emplace(sibling.first);
    if (isNew && m_term == 0)
    {
        link->second.partner = {m_roster.GetHosts(m_roster.GetDomainAt(sibling.first)).first, 0};
    }
    return link->second;
}

void
WanExchange::BeginTerm(Nanos now)
{
    // Nobody knows how far the last term got. Everything is sent again, and each sibling, seeing a
    // new term, does the same.
    m_term = ++m_serial;
    m_links.clear();
    m_dueLinks.clear();
    m_outbox.clear();
    m_heldAcknowledgements.clear();
    for (const Group& sibling : GetSiblings())
    {
        Restart(sibling, now);
    }
}

bool
WanExchange::IsOwed(const Group& sibling, const Entry& entry, bool echo) const
{
    const uint32_t place = GetPlace(entry.host);
    const uint32_t tier = m_tree.GetMeetingTier(m_place, sibling.first);
    const bool outside = !m_tree.GetGroup(m_place, tier + 1).Contains(place);
    if (outside ? tier < m_tier : m_tree.GetGroup(m_place, tier).Contains(place))
    {
        return true;
    }
    // A domain that has lost its memory must hear which of its incarnations are believed up.
    return echo && !entry.status.crashed &&
           (outside ? sibling.first < m_place : sibling.Contains(place));
}

void
WanExchange::Spread(const Entry& entry, bool echo, Nanos now)
{
    if (m_tier == 0 && !echo && GetPlace(entry.host) != m_place)
    {
        return;
    }
    for (const Group& sibling : GetSiblings())
    {
        if (IsOwed(sibling, entry, echo))
        {
            GetLink(sibling).waiting.insert(entry.host);
            Report(sibling, now);
        }
    }
}

void
WanExchange::Restart(const Group& sibling, Nanos now)
{
    Link& link = GetLink(sibling);
    link.attempt = link.repeats = 0;
    for (const Entry& entry : m_known.GetEntries(m_roster.GetAllHosts()))
    {
        if (IsOwed(sibling, entry, true))
        {
            link.waiting.insert(entry.host);
        }
    }
    Report(sibling, now);
}

void
WanExchange::Report(const Group& sibling, Nanos now)
{
    Link& link = GetLink(sibling);
    link.stale = true;
    SetDue(sibling, std::min(link.due, now));
}

void
WanExchange::Rest(const Group& sibling, Nanos now)
{
    // The first of two siblings probes sooner, which spares the other its probe.
    const Nanos interval = m_policy.probeInterval * (m_place < sibling.first ? 2 : 3) / 2;
    SetDue(sibling, m_reachability ? now + interval : NEVER);
}

void
WanExchange::SetDue(const Group& sibling, Nanos due)
{
    m_dueLinks.erase({std::exchange(GetLink(sibling).due, due), sibling.first});
    if (due != NEVER)
    {
        m_dueLinks.emplace(due, sibling.first);
    }
}

void
WanExchange::Learn(const Entry& entry, Nanos now)
{
    if (!m_known.Merge(entry))
    {
        return;
    }
    if (m_roster.GetAllHosts().Contains(entry.host))
    {
        // News of another domain comes this way only from a predecessor, whose source is unknown.
        Spread(entry, true, now);
    }
    else if (m_reachability)
    {
        // A predecessor's last verdict; this module's own timeouts count now.
        Reassess(now);
    }
}

void
WanExchange::TakeHearsay(const Entry& entry)
{
    // Only a host's own domain speaks for it, so this is for the local detector to judge.
    if (m_roster.GetNeighbours(m_self).Contains(entry.host) &&
        m_known.Get(entry.host) < entry.status && m_hearsay.Merge(entry))
    {
        m_news.push_back(entry);
    }
}

void
WanExchange::TakeIn(const Group& sibling, const Entry& entry, Nanos now)
{
    const uint32_t place = GetPlace(entry.host);
    if (place == m_place)
    {
        TakeHearsay(entry);
    }
    else if (m_known.Merge(entry))
    {
        m_news.push_back(entry);
        const uint32_t tier = m_tree.GetMeetingTier(m_place, place);
        const bool fromAbove = tier > m_tier &&
                               m_tree.GetMeetingTier(m_place, sibling.first) == m_tier &&
                               sibling.first < m_place;
        Spread(entry, !sibling.Contains(place) && !fromAbove, now);
    }
}

void
WanExchange::Receive(const WanMessage& message, Nanos now)
{
    if (message.serial == WanMessage::INQUIRY)
    {
        for (const Entry& entry : message.entries)
        {
            TakeHearsay(entry);
        }
        return;
    }
    const HostRange hosts = m_roster.GetAllHosts();
    if (!hosts.Contains(message.sender) || GetPlace(message.sender) == m_place ||
        m_tree.GetMeetingTier(m_place, GetPlace(message.sender)) > m_tier)
    {
        return;
    }
    const Group sibling = m_tree.GetSibling(m_place, GetPlace(message.sender));
    for (const Entry& entry : message.entries)
    {
        if (hosts.Contains(entry.host))
        {
            TakeIn(sibling, entry, now);
        }
    }

    // This also answers a late message from a dead module: its successor then hears what it said.
    Link& link = GetLink(sibling);
    const std::pair partner(message.sender, message.term);
    if (std::exchange(link.partner, partner).value_or(partner) != partner)
    {
        Restart(sibling, now);
    }

    if (message.acknowledged == 0)
    {
        m_heldAcknowledgements.push_back(
            {message.sender, message.serial, m_newsTaken + m_news.size()});
        ReleaseAcknowledgements();
    }
    else if (link.attempt = link.repeats = 0;
             link.firstSerial != 0 && message.acknowledged >= link.firstSerial)
    {
        link.inFlight.clear();
        link.firstSerial = 0;
    }
    if (link.firstSerial == 0)
    {
        link.stale || !link.waiting.empty() ? Report(sibling, now) : Rest(sibling, now);
    }
    if (m_reachability && m_reachability->Hear(sibling, message, now))
    {
        Reassess(now);
    }
}

void
WanExchange::Reassess(Nanos now)
{
    const std::vector<Entry> verdicts = m_reachability->Assess(now);
    for (const Entry& verdict : verdicts)
    {
        m_known.Merge(verdict);
        m_news.push_back(verdict);
    }
    if (std::exchange(m_tier, m_reachability->GetTier()) != m_reachability->GetTier())
    {
        BeginTerm(now);
    }
    else if (!verdicts.empty() && m_tier > 0)
    {
        for (const Group& sibling : GetSiblings())
        {
            Report(sibling, now);
        }
    }
}

std::vector<Entry>
WanExchange::TakeNews()
{
    const auto end =
        m_news.begin() + static_cast<int>(std::min(m_news.size(), NewsFrame::MAX_ENTRIES));
    std::vector<Entry> entries(m_news.begin(), end);
    m_news.erase(m_news.begin(), end);
    m_newsTaken += entries.size();
    return entries;
}

void
WanExchange::OnNewsAired()
{
    m_newsAired = m_newsTaken;
    ReleaseAcknowledgements();
}

void
WanExchange::ReleaseAcknowledgements()
{
    while (!m_heldAcknowledgements.empty() &&
           m_heldAcknowledgements.front().afterNews <= m_newsAired)
    {
        m_outbox.push_back(m_heldAcknowledgements.front());
        m_heldAcknowledgements.pop_front();
    }
}

std::vector<HostId>
WanExchange::GetContacts(const Group& sibling, const Link& link) const
{
    // Where a gateway can be replaced, every other late attempt tries the group's domains in turn.
    uint32_t place = link.partner ? GetPlace(link.partner->first) : sibling.first;
    if (m_reachability && link.attempt > 2 && link.attempt % 2 == 1)
    {
        place = sibling.first + (link.attempt / 2 - 1) % sibling.size;
    }
    return m_policy.GetContacts(m_roster.GetHosts(m_roster.GetDomainAt(place)),
                                m_known,
                                link.attempt);
}

void
WanExchange::Attempt(const Group& sibling, Nanos now)
{
    Link& link = GetLink(sibling);
    for (const HostId contact : GetContacts(sibling, link))
    {
        m_outbox.push_back({contact});
    }
    const Nanos spent = m_policy.GetRepeatTime(link.repeats);
    const bool hasNews = !link.waiting.empty() || !link.inFlight.empty();
    if (link.attempt == 0 && hasNews && link.repeats < m_policy.earlyRepeats)
    {
        SetDue(sibling, now + m_policy.GetRepeatTime(++link.repeats) - spent);
    }
    else
    {
        link.repeats = 0;
        SetDue(sibling, now + m_policy.GetPatience(link.attempt++) - spent);
    }
}

WanMessage
WanExchange::Compose(const Outgoing& outgoing)
{
    WanMessage message{m_self, m_term, ++m_serial, outgoing.acknowledged};
    const uint32_t place = GetPlace(outgoing.to);
    if (m_reachability && m_tree.GetTopTier() > 0)
    {
        message.unreachable =
            m_reachability->ListUnreachable(m_tree.GetMeetingTier(m_place, place));
    }
    if (outgoing.acknowledged != 0)
    {
        return message;
    }
    Link& link = GetLink(m_tree.GetSibling(m_place, place));
    // A full report stays as it is until it is acknowledged, so that no stream of news starves it.
    if (link.firstSerial == 0 || (link.stale && link.inFlight.size() < WanMessage::MAX_ENTRIES))
    {
        const auto room = WanMessage::MAX_ENTRIES - link.inFlight.size();
        const auto end = link.waiting.nth(std::min(room, link.waiting.size()));
        link.inFlight.insert(link.waiting.begin(), end);
        link.waiting.erase(link.waiting.begin(), end);
        link.stale = false;
        link.firstSerial = message.serial;
    }
    for (const HostId host : link.inFlight)
    {
        message.entries.push_back({host, m_known.Get(host)});
    }
    return message;
}

std::vector<Envelope>
WanExchange::Poll(Nanos now)
{
    if (m_reachability && m_reachability->Expire(now))
    {
        Reassess(now);
    }
    if (now >= m_burstEnd)
    {
        m_burstEnd = now + std::chrono::milliseconds(1);
        m_burstLeft = m_policy.burst;
    }
    std::vector<Envelope> datagrams;
    for (; m_burstLeft > 0; --m_burstLeft)
    {
        if (m_outbox.empty() && !m_dueLinks.empty() && m_dueLinks.begin()->first <= now)
        {
            Attempt(m_tree.GetSibling(m_place, m_dueLinks.begin()->second), now);
        }
        if (m_outbox.empty())
        {
            break;
        }
        datagrams.push_back({m_outbox.front().to, Compose(m_outbox.front())});
        m_outbox.pop_front();
    }
    return datagrams;
}

Nanos
WanExchange::GetNextWake() const
{
    const Nanos work = !m_outbox.empty()    ? Nanos(0)
                       : m_dueLinks.empty() ? NEVER
                                            : m_dueLinks.begin()->first;
    return std::min(m_burstLeft > 0 ? work : std::max(work, m_burstEnd),
                    m_reachability ? m_reachability->GetNextCheck() : NEVER);
}

} // namespace ns3::ft
