// SPDX-License-Identifier: GPL-2.0-only

#include "ft-federation-core.h"

#include <algorithm>
#include <utility>

namespace ns3::ft
{

FederationCore::FederationCore(const Roster& roster,
                               const FederationPolicy& policy,
                               HostId self,
                               Incarnation incarnation,
                               Nanos now)
    : m_roster(roster),
      m_policy(policy),
      m_self(self),
      m_home(roster.GetNeighbours(self)),
      m_admitted(incarnation == 0),
      m_serial(uint64_t{incarnation} << 32)
{
    if (incarnation > 0)
    {
        m_view.Merge({self, {incarnation, false}});
        m_joining.insert(self);
    }
    else if (self == m_home.first)
    {
        TakeOffice(true, now);
    }
}

bool
FederationCore::IsJoining() const
{
    return m_joining.contains(m_self);
}

bool
FederationCore::IsActive() const
{
    return m_exchange != nullptr;
}

std::size_t
FederationCore::GetLinkCount() const
{
    return m_exchange ? m_exchange->GetLinkCount() : 0;
}

HostRange
FederationCore::GetKeys() const
{
    return {HostId(0), m_roster.GetAllHosts().size + m_roster.GetDomainCount()};
}

void
FederationCore::OnAdmitted(Nanos now)
{
    m_admitted = true;
    ReconsiderRole(now);
}

void
FederationCore::OnPeerUpdate(const PeerUpdate& update, Nanos now)
{
    Merge(update.change, now);
    if (update.joining)
    {
        m_joining.insert(update.change.entry.host);
        m_snapshotWanted = m_leads;
    }
    else
    {
        m_joining.erase(update.change.entry.host);
    }
    ReconsiderRole(now);
}

void
FederationCore::OnFrame(const NewsFrame& frame, Nanos now)
{
    // Only a host that has the view sends. Were this host to lead on until that one's next
    // heartbeat, the two would overrule each other's verdicts on a domain again and again.
    if (frame.sender != m_self && m_joining.erase(frame.sender) > 0)
    {
        ReconsiderRole(now);
    }
    Apply(frame, now);
    CompareWithLeader(frame, now);
    if (frame.snapshot && IsJoining())
    {
        FollowSnapshot(frame);
        ReconsiderRole(now);
    }
}

void
FederationCore::OnFrameAired(Nanos now)
{
    Apply(std::exchange(m_frameOnAir, std::nullopt).value(), now);
    if (m_exchange)
    {
        m_exchange->OnNewsAired();
    }
}

void
FederationCore::OnDatagram(const WanMessage& message, Nanos now)
{
    if (m_exchange)
    {
        m_exchange->Receive(message, now);
    }
}

void
FederationCore::Watch(HostId host, Incarnation incarnation, Nanos now)
{
    const Entry entry{host, {incarnation, false}};
    if (m_home.Contains(host))
    {
        m_output.hearsay.push_back(entry);
    }
    else
    {
        // The report is usually on its way, so the first question waits.
        m_inquiries.Add(entry, now + m_policy.retryInterval);
    }
}

void
FederationCore::Publish(Change change)
{
    // A host is suspected if it has crashed, which is certain, or its domain is unreachable.
    auto& [host, status] = change.entry;
    const HostId key = GetReachabilityKey(m_roster, m_roster.GetDomain(host));
    status.crashed = status.crashed || (m_policy.partitionable && m_view.Get(key).crashed);
    m_output.changes.push_back(change);
}

void
FederationCore::Merge(const Change& change, Nanos now)
{
    if (!m_view.Merge(change.entry))
    {
        return;
    }
    const HostRange hosts = m_roster.GetAllHosts();
    if (hosts.Contains(change.entry.host))
    {
        Publish(change);
    }
    else
    {
        for (const HostId host : m_roster.GetHosts(DomainId(change.entry.host - hosts.size)))
        {
            Publish({{host, m_view.Get(host)}, true});
        }
    }
    if (m_exchange)
    {
        m_exchange->Learn(change.entry, now);
    }
}

void
FederationCore::Apply(const NewsFrame& frame, Nanos now)
{
    // A joining host has heard all news since its start, so the rest of a snapshot is older.
    const bool history = frame.snapshot && IsJoining();
    for (const Entry& entry : frame.entries)
    {
        if (!m_home.Contains(entry.host) && GetKeys().Contains(entry.host))
        {
            Merge({entry, history}, now);
        }
        else if (m_view.Get(entry.host) < entry.status)
        {
            m_output.hearsay.push_back(entry);
        }
    }
}

void
FederationCore::FollowSnapshot(const NewsFrame& frame)
{
    if (frame.part == 0)
    {
        m_snapshotSender = frame.sender;
        m_snapshotPartsHeard = 0;
        m_snapshotKnowsMe = false;
    }
    if (frame.sender == m_snapshotSender && frame.part == m_snapshotPartsHeard)
    {
        ++m_snapshotPartsHeard;
        // A snapshot from before this incarnation may lack news that was aired since, unheard here.
        m_snapshotKnowsMe =
            m_snapshotKnowsMe || std::ranges::any_of(frame.entries, [this](const Entry& entry) {
                return entry.host == m_self && entry.status == m_view.Get(m_self);
            });
        if (frame.last && m_snapshotKnowsMe)
        {
            m_joining.erase(m_self);
        }
    }
}

void
FederationCore::CompareWithLeader(const NewsFrame& frame, Nanos now)
{
    // A leader that took over without the view may lack an incarnation that this host believes up,
    // and only a leader can ask after it. It may also count its verdicts on a domain from below
    // this host's, which would then hide them. The hosts take turns to tell it; the first spares
    // the rest.
    if (frame.snapshot && frame.part == 0)
    {
        m_correctionTime = NEVER;
        for (const auto& [host, status] : m_view.GetEntries(GetKeys()))
        {
            const bool isVerdict = !m_roster.GetAllHosts().Contains(host);
            if (isVerdict || (!status.crashed && !m_home.Contains(host)))
            {
                m_beyondSnapshot.insert(host);
            }
        }
    }
    for (const Entry& entry : frame.entries)
    {
        if (entry.status == m_view.Get(entry.host))
        {
            m_beyondSnapshot.erase(entry.host);
        }
    }
    if (m_beyondSnapshot.empty())
    {
        m_correctionTime = NEVER;
    }
    else if (frame.last)
    {
        m_correctionTime = now + std::chrono::milliseconds(m_home.RankOf(m_self));
    }
}

NewsFrame
FederationCore::TakeCorrection()
{
    NewsFrame frame{m_self, false, false, 0, {}};
    while (!m_beyondSnapshot.empty() && frame.entries.size() < NewsFrame::MAX_ENTRIES)
    {
        const HostId host = m_beyondSnapshot.extract(m_beyondSnapshot.begin()).value();
        frame.entries.push_back({host, m_view.Get(host)});
    }
    m_correctionTime = m_beyondSnapshot.empty() ? NEVER : m_correctionTime;
    return frame;
}

void
FederationCore::ReconsiderRole(Nanos now)
{
    // The lowest live host that has the view; if all are joining, the lowest of them.
    std::optional<HostId> leader;
    for (const HostId host : m_home)
    {
        if (m_view.Get(host).crashed || (host == m_self && !m_admitted))
        {
            continue;
        }
        if (!m_joining.contains(host))
        {
            leader = host;
            break;
        }
        leader = leader.value_or(host);
    }

    if (leader != m_self)
    {
        m_leads = false;
        m_exchange.reset();
        m_snapshotWanted = false;
        m_snapshotToSend.clear();
    }
    else if (!m_leads)
    {
        // Nobody knows how far the last leader got, so everything is sent again.
        m_joining.erase(m_self);
        m_snapshotWanted = true;
        TakeOffice(false, now);
    }
}

void
FederationCore::TakeOffice(bool veryFirst, Nanos now)
{
    m_leads = true;
    if (m_policy.GetCandidates(m_home).Contains(m_self))
    {
        m_exchange = std::make_unique<WanExchange>(m_roster,
                                                   m_policy,
                                                   m_self,
                                                   m_view,
                                                   m_serial,
                                                   veryFirst,
                                                   now);
    }
}

std::optional<NewsFrame>
FederationCore::NextFrame(Nanos now)
{
    if (now >= m_correctionTime && !IsJoining())
    {
        return TakeCorrection();
    }
    if (auto news = m_exchange ? m_exchange->TakeNews() : std::vector<Entry>(); !news.empty())
    {
        return NewsFrame{m_self, false, false, 0, std::move(news)};
    }
    if (m_snapshotToSend.empty() && std::exchange(m_snapshotWanted, false))
    {
        m_snapshotToSend.push_back({m_self, true, false, 0, {}});
        for (const Entry& entry : m_view.GetEntries(GetKeys()))
        {
            if (m_snapshotToSend.back().entries.size() == NewsFrame::MAX_ENTRIES)
            {
                m_snapshotToSend.push_back(
                    {m_self, true, false, m_snapshotToSend.back().part + 1, {}});
            }
            m_snapshotToSend.back().entries.push_back(entry);
        }
        m_snapshotToSend.back().last = true;
        std::ranges::reverse(m_snapshotToSend);
    }
    if (m_snapshotToSend.empty())
    {
        return std::nullopt;
    }
    NewsFrame part = std::move(m_snapshotToSend.back());
    m_snapshotToSend.pop_back();
    return part;
}

FederationCore::Output
FederationCore::Poll(Nanos now)
{
    Output output = std::exchange(m_output, {});
    if (m_exchange)
    {
        output.datagrams = m_exchange->Poll(now);
        output.wake = m_exchange->GetNextWake();
    }
    for (Envelope& inquiry : m_inquiries.Poll(m_self, m_view, m_roster, m_policy, now))
    {
        output.datagrams.push_back(std::move(inquiry));
    }
    output.wake = std::min(output.wake, m_inquiries.GetNextWake());
    if (!m_frameOnAir)
    {
        output.frame = m_frameOnAir = NextFrame(now);
    }
    output.wake =
        m_frameOnAir || IsJoining() ? output.wake : std::min(output.wake, m_correctionTime);
    return output;
}

} // namespace ns3::ft
