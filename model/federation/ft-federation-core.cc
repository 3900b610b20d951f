// SPDX-License-Identifier: GPL-2.0-only

#include "ft-federation-core.h"

#include <algorithm>
#include <utility>

namespace ns3::ft
{

FederationCore::FederationCore(const Roster& roster,
                               const FederationPolicy& policy,
                               HostId self,
                               Incarnation incarnation)
    : m_roster(roster),
      m_policy(policy),
      m_self(self),
      m_home(roster.GetNeighbours(self)),
      m_admitted(incarnation == 0),
      m_sequence(uint64_t{incarnation} << 32)
{
    if (incarnation > 0)
    {
        m_view.Merge({self, {incarnation, false}});
        m_joining.insert(self);
    }
    else if (self == m_home.first)
    {
        // At the very start all know the same, so there is nothing to send.
        TakeOffice();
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

const View&
FederationCore::GetView() const
{
    return m_view;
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
    Apply(frame, now);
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
FederationCore::Merge(const Change& change, Nanos now)
{
    if (m_view.Merge(change.entry))
    {
        m_output.changes.push_back(change);
        if (m_exchange)
        {
            m_exchange->Learn(change.entry, now);
        }
    }
}

void
FederationCore::Apply(const NewsFrame& frame, Nanos now)
{
    // A joining host has heard all news since its start, so the rest of a snapshot is older.
    const bool history = frame.snapshot && IsJoining();
    for (const Entry& entry : frame.entries)
    {
        if (!m_home.Contains(entry.host) && m_roster.GetAllHosts().Contains(entry.host))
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
    }
    if (frame.sender == m_snapshotSender && frame.part == m_snapshotPartsHeard)
    {
        ++m_snapshotPartsHeard;
        if (frame.last)
        {
            m_joining.erase(m_self);
        }
    }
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
        TakeOffice();
        if (m_exchange)
        {
            m_exchange->ReportToAll(now);
        }
    }
}

void
FederationCore::TakeOffice()
{
    m_leads = true;
    if (m_policy.GetCandidates(m_home).Contains(m_self))
    {
        const Entry self{m_self, m_view.Get(m_self)};
        m_exchange = std::make_unique<WanExchange>(m_roster, m_policy, self, m_view, m_sequence);
    }
}

std::optional<NewsFrame>
FederationCore::NextFrame()
{
    if (auto news = m_exchange ? m_exchange->TakeNews() : std::vector<Entry>(); !news.empty())
    {
        return NewsFrame{m_self, false, false, 0, std::move(news)};
    }
    if (m_snapshotToSend.empty() && std::exchange(m_snapshotWanted, false))
    {
        m_snapshotToSend.push_back({m_self, true, false, 0, {}});
        for (const Entry& entry : m_view.GetEntries(m_roster.GetAllHosts()))
        {
            if (m_snapshotToSend.back().entries.size() == NewsFrame::MAX_ENTRIES)
            {
                m_snapshotToSend.push_back(
                    {m_self, true, false, m_snapshotToSend.back().part + 1, {}});
            }
            m_snapshotToSend.back().entries.push_back(entry);
        }
        m_snapshotToSend.back().last = true;
        std::reverse(m_snapshotToSend.begin(), m_snapshotToSend.end());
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
    if (!m_frameOnAir)
    {
        output.frame = m_frameOnAir = NextFrame();
    }
    if (m_exchange)
    {
        output.datagrams = m_exchange->TakeDatagrams(now);
        output.wake = m_exchange->GetNextWake();
    }
    return output;
}

} // namespace ns3::ft
