// SPDX-License-Identifier: GPL-2.0-only

#include "ft-wan-exchange.h"

#include <algorithm>

namespace ns3::ft
{

HostRange
FederationPolicy::GetCandidates(HostRange domain) const
{
    return {domain.first, refill ? domain.size : std::min(domain.size, replicas)};
}

uint32_t
FederationPolicy::GetWidth(uint32_t attempt) const
{
    return attempt == 0 ? 1 : replicas << std::min(attempt - 1, 16U);
}

Nanos
FederationPolicy::GetPatience(uint32_t attempt) const
{
    return retryInterval * (1 << std::min(attempt / 4, 2U));
}

WanExchange::WanExchange(const Roster& roster,
                         const FederationPolicy& policy,
                         Entry self,
                         View known,
                         uint64_t& sequence)
    : m_roster(roster),
      m_policy(policy),
      m_self(self),
      m_home(roster.GetNeighbours(self.host)),
      m_sequence(sequence),
      m_known(std::move(known)),
      m_peers(roster.GetDomainCount())
{
    for (DomainId domain; domain < m_peers.size(); ++domain)
    {
        const HostId contact = GetContacts(domain, 1).front();
        m_peers[domain].lastSender = {contact, m_known.Get(contact)};
    }
}

void
WanExchange::ReportToAll(Nanos now)
{
    for (DomainId domain; domain < m_peers.size(); ++domain)
    {
        if (domain != m_roster.GetDomain(m_self.host))
        {
            Report(domain, now);
        }
    }
}

void
WanExchange::Report(DomainId domain, Nanos now)
{
    m_peers[domain].sequence = ++m_sequence;
    SetDue(domain, std::min(m_peers[domain].due, now));
}

void
WanExchange::SetDue(DomainId domain, Nanos due)
{
    m_dueReports.erase({m_peers[domain].due, domain});
    m_peers[domain].due = due;
    if (due != NEVER)
    {
        m_dueReports.emplace(due, domain);
    }
}

void
WanExchange::Learn(const Entry& entry, Nanos now)
{
    if (m_known.Merge(entry) && m_home.Contains(entry.host))
    {
        ReportToAll(now);
    }
}

void
WanExchange::Receive(const WanMessage& message, Nanos now)
{
    if (!m_roster.GetAllHosts().Contains(message.sender) || m_home.Contains(message.sender))
    {
        return;
    }
    const DomainId domain = m_roster.GetDomain(message.sender);
    for (const Entry& entry : message.entries)
    {
        // Only a host's own domain speaks for it. What comes back about this one is hearsay,
        // which matters when the domain has lost its memory.
        const bool news =
            m_home.Contains(entry.host)
                ? m_known.Get(entry.host) < entry.status && m_hearsay.Merge(entry)
                : m_roster.GetHosts(domain).Contains(entry.host) && m_known.Merge(entry);
        if (news)
        {
            m_news.push_back(entry);
        }
    }

    Peer& peer = m_peers[domain];
    if (!message.acknowledgement)
    {
        m_heldAcknowledgements.push_back(
            {message.sender, true, message.sequence, m_newsTaken + m_news.size()});
        ReleaseAcknowledgements();
    }
    else
    {
        peer.attempt = 0;
        if (message.sequence == peer.sequence)
        {
            SetDue(domain, NEVER);
        }
    }

    // A late message from a dead module may name an incarnation that its successor never saw.
    // Reporting after every change of sender makes sure that the successor hears of it.
    const Entry sender{message.sender, {message.incarnation, false}};
    if (sender.host != peer.lastSender.host || !(sender.status == peer.lastSender.status))
    {
        peer.lastSender = sender;
        peer.attempt = 0;
        Report(domain, now);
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
WanExchange::GetContacts(DomainId domain, uint32_t count) const
{
    // Those believed crashed come last, but they come: they may be all that has recovered.
    std::vector<HostId> contacts;
    for (const bool crashed : {false, true})
    {
        for (const HostId host : m_policy.GetCandidates(m_roster.GetHosts(domain)))
        {
            if (contacts.size() == count)
            {
                return contacts;
            }
            if (m_known.Get(host).crashed == crashed)
            {
                contacts.push_back(host);
            }
        }
    }
    return contacts;
}

void
WanExchange::Attempt(DomainId domain, Nanos now)
{
    Peer& peer = m_peers[domain];
    for (const HostId contact : GetContacts(domain, m_policy.GetWidth(peer.attempt)))
    {
        m_outbox.push_back({contact, false, peer.sequence});
    }
    SetDue(domain, now + m_policy.GetPatience(peer.attempt++));
}

WanMessage
WanExchange::Compose(const Outgoing& outgoing) const
{
    WanMessage message{m_self.host,
                       m_self.status.incarnation,
                       outgoing.acknowledgement,
                       outgoing.sequence,
                       m_known.GetEntries(m_home)};
    for (const Entry& entry : m_known.GetEntries(m_roster.GetNeighbours(outgoing.to)))
    {
        if (!entry.status.crashed)
        {
            message.entries.push_back(entry);
        }
    }
    return message;
}

std::vector<Envelope>
WanExchange::TakeDatagrams(Nanos now)
{
    if (now >= m_burstEnd)
    {
        m_burstEnd = now + std::chrono::milliseconds(1);
        m_burstLeft = m_policy.burst;
    }
    std::vector<Envelope> datagrams;
    for (; m_burstLeft > 0; --m_burstLeft)
    {
        if (m_outbox.empty() && !m_dueReports.empty() && m_dueReports.begin()->first <= now)
        {
            Attempt(m_dueReports.begin()->second, now);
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
    const Nanos work = !m_outbox.empty()      ? Nanos(0)
                       : m_dueReports.empty() ? NEVER
                                              : m_dueReports.begin()->first;
    return m_burstLeft > 0 ? work : std::max(work, m_burstEnd);
}

} // namespace ns3::ft
