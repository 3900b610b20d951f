// SPDX-License-Identifier: GPL-2.0-only

#include "ft-pool-relay.h"

#include <algorithm>
#include <utility>

namespace ns3::ft
{

namespace
{

/** Datagrams in one millisecond, so that no device queue overflows. */
constexpr uint32_t RELAY_BURST = 32;

template <typename Test>
bool
AnyOf(HostRange hosts, const Test& test)
{
    for (const HostId host : hosts)
    {
        if (test(host))
        {
            return true;
        }
    }
    return false;
}

} // namespace

PoolRelay::PoolRelay(const Roster& roster,
                     const RelayPolicy& policy,
                     HostId self,
                     Incarnation incarnation,
                     Nanos now,
                     Driver driver)
    : m_roster(roster),
      m_policy(policy),
      m_self(self),
      m_home(roster.GetNeighbours(self)),
      m_driver(std::move(driver)),
      m_speaker(m_home.first)
{
    if (incarnation > 0)
    {
        m_opinions[self] = {incarnation, false};
        ReviewAt(self, now);
    }
}

bool
PoolRelay::IsHost(uint32_t subject) const
{
    return subject < m_roster.GetAllHosts().size;
}

HostRange
PoolRelay::GetGateways(DomainId domain) const
{
    return m_policy.GetGateways(m_roster.GetHosts(domain));
}

bool
PoolRelay::IsGateway(HostId host) const
{
    return GetGateways(m_roster.GetDomain(host)).Contains(host);
}

uint32_t
PoolRelay::GetSilence(DomainId domain) const
{
    return m_roster.GetAllHosts().size + domain;
}

bool
PoolRelay::IsOurs(uint32_t subject) const
{
    return !IsHost(subject) || m_home.Contains(HostId(subject));
}

Notice
PoolRelay::GetNotice(uint32_t subject) const
{
    const auto found = m_notices.find(subject);
    return found != m_notices.end() ? found->second : Notice{subject};
}

Status
PoolRelay::GetOpinion(uint32_t subject) const
{
    const auto found = m_opinions.find(subject);
    return found != m_opinions.end() ? found->second : Status{};
}

bool
PoolRelay::VouchesFor(uint32_t subject) const
{
    if (IsHost(subject))
    {
        return subject == m_self || m_driver.vouchesFor(HostId(subject));
    }
    return AnyOf(GetGateways(DomainId(subject - GetSilence({}))), m_driver.vouchesFor);
}

void
PoolRelay::OnDomainOpinion(const Entry& opinion, Nanos now)
{
    m_opinions[opinion.host] = opinion.status;
    ReviewAt(opinion.host, now);
    if (!opinion.status.crashed && (IsGateway(m_self) || IsGateway(opinion.host)))
    {
        OweAll(opinion.host, now);
    }
    ChooseSpeaker(now);
}

void
PoolRelay::OnWanOpinion(const Entry& opinion, Nanos now)
{
    if (m_home.Contains(opinion.host))
    {
        return;
    }
    if (opinion.status.crashed)
    {
        m_silentGateways.insert(opinion.host);
    }
    else
    {
        m_silentGateways.erase(opinion.host);
    }
    const DomainId domain = m_roster.GetDomain(opinion.host);
    const bool silent = !AnyOf(GetGateways(domain),
                               [this](HostId host) { return !m_silentGateways.contains(host); });
    if (std::exchange(m_opinions[GetSilence(domain)].crashed, silent) != silent)
    {
        ReviewAt(GetSilence(domain), now);
    }
}

void
PoolRelay::ChooseSpeaker(Nanos now)
{
    HostId speaker = m_home.first;
    while (GetOpinion(speaker).crashed)
    {
        ++speaker;
    }
    if (!m_policy.GetGateways(m_home).Contains(speaker) ||
        std::exchange(m_speaker, speaker) == speaker)
    {
        return;
    }
    // Nobody knows how far the last speaker got, so everything is sent again.
    if (speaker != m_self)
    {
        OweAll(speaker, now);
        return;
    }
    for (const HostId peer : ListAudience(true))
    {
        OweAll(peer, now);
    }
    for (const auto& [subject, notice] : m_notices)
    {
        ReviewAt(subject, now + m_policy.holdOff);
    }
    for (const auto& [subject, opinion] : m_opinions)
    {
        if (opinion.crashed || opinion.incarnation > GetNotice(subject).incarnation)
        {
            ReviewAt(subject, now);
        }
    }
}

void
PoolRelay::ReviewAt(uint32_t subject, Nanos time)
{
    if (m_speaker == m_self && IsOurs(subject))
    {
        Nanos& review = m_reviews.try_emplace(subject, time).first->second;
        review = std::min(review, time);
    }
}

/** Issues a notice if the one in force differs from this host's opinion. */
void
PoolRelay::Review(uint32_t subject, Nanos now)
{
    const Status opinion = GetOpinion(subject);
    const Notice held = GetNotice(subject);
    if (opinion.incarnation > held.incarnation)
    {
        Merge({subject, opinion.incarnation, opinion.crashed ? 1U : 0U}, m_self, now);
    }
    else if (opinion.crashed == held.IsSuspicion())
    {
        return;
    }
    else if (opinion.crashed && opinion.incarnation < held.incarnation &&
             now < m_restarts.at(subject) + m_policy.holdOff)
    {
        // The pool may be about to hear from the new incarnation.
        ReviewAt(subject, m_restarts.at(subject) + m_policy.holdOff);
    }
    else if (opinion.crashed || (opinion.incarnation == held.incarnation && VouchesFor(subject)))
    {
        Merge({subject, held.incarnation, held.turns + 1}, m_self, now);
    }
    else
    {
        // A restarted speaker trusts everybody at first, which must not bring the dead back.
        ReviewAt(subject, now + m_policy.holdOff);
    }
}

void
PoolRelay::Merge(const Notice& notice, HostId source, Nanos now)
{
    const uint32_t subject = notice.subject;
    const Notice before = GetNotice(subject);
    if (!notice.Outranks(before))
    {
        return;
    }
    m_notices[subject] = notice;
    if (notice.incarnation > before.incarnation)
    {
        m_restarts[subject] = now;
    }
    if (m_speaker == m_self)
    {
        for (const HostId peer : ListAudience(m_home.Contains(HostId(subject))))
        {
            if (peer != source && Concerns(peer, subject))
            {
                Owe(peer, subject, now);
            }
        }
        if (source != m_self)
        {
            ReviewAt(subject, subject == m_self ? now : now + m_policy.holdOff);
        }
        if (!IsOurs(subject))
        {
            Echo(HostId(subject), now);
        }
    }
    else if (source != m_speaker)
    {
        // The speaker's own copy may have been lost.
        Owe(m_speaker, subject, now);
    }
    Publish(notice, before);
}

/** A notice may be the last word of a dead speaker, which only its successor can take back. */
void
PoolRelay::Echo(HostId host, Nanos now)
{
    for (const HostId gateway : GetGateways(m_roster.GetDomain(host)))
    {
        if (IsGateway(host))
        {
            // The speaker may have changed, and a gateway that is back has lost its memory.
            OweAll(gateway, now);
        }
        else if (Owe(gateway, host, now); !GetNotice(gateway).IsSuspicion())
        {
            return;
        }
    }
}

void
PoolRelay::Publish(const Notice& notice, const Notice& before) const
{
    const auto report = [this](HostId host, bool restarted) {
        const Notice held = GetNotice(host);
        const bool silent = GetNotice(GetSilence(m_roster.GetDomain(host))).IsSuspicion();
        m_driver.report({{host, {held.incarnation, held.IsSuspicion() || silent}}, !restarted},
                        silent && !held.IsSuspicion());
    };
    if (!IsHost(notice.subject))
    {
        for (const HostId host : m_roster.GetHosts(DomainId(notice.subject - GetSilence({}))))
        {
            report(host, false);
        }
    }
    else if (!IsOurs(notice.subject))
    {
        report(HostId(notice.subject), notice.incarnation > before.incarnation);
    }
}

void
PoolRelay::OnMessage(const RelayMessage& message, Nanos now)
{
    if (!IsHost(message.sender) || message.sender == m_self)
    {
        return;
    }
    const uint32_t subjects = GetSilence(DomainId(m_roster.GetDomainCount()));
    RelayMessage answer{m_self, true};
    for (const Notice& notice : message.notices)
    {
        if (notice.subject < subjects && notice.subject != GetSilence(m_roster.GetDomain(m_self)))
        {
            Merge(notice, message.sender, now);
            answer.notices.push_back(GetNotice(notice.subject));
        }
    }
    if (message.acknowledges)
    {
        TakeAcknowledgement(message, now);
    }
    else
    {
        // The news goes on before the answer goes back.
        OnWake(now);
        m_driver.send(message.sender, std::move(answer));
    }
}

/** The other hosts of this domain and, if asked for, the gateways of all others. */
std::vector<HostId>
PoolRelay::ListAudience(bool acrossWan) const
{
    std::vector<HostId> audience;
    const auto add = [&](HostRange hosts) {
        for (const HostId host : hosts)
        {
            if (host != m_self)
            {
                audience.push_back(host);
            }
        }
    };
    add(m_home);
    for (DomainId domain; acrossWan && domain < m_roster.GetDomainCount(); ++domain)
    {
        add(domain != m_roster.GetDomain(m_self) ? GetGateways(domain) : HostRange());
    }
    return audience;
}

bool
PoolRelay::Concerns(HostId peer, uint32_t subject) const
{
    const HostId host(subject);
    if (m_home.Contains(peer))
    {
        return IsGateway(peer) || !m_home.Contains(host);
    }
    // A domain that has lost its memory must hear what is believed of it.
    return m_home.Contains(host) || m_roster.GetNeighbours(peer).Contains(host);
}

void
PoolRelay::Owe(HostId peer, uint32_t subject, Nanos now)
{
    Backlog& backlog = m_backlogs[peer];
    backlog.subjects.insert(subject);
    backlog.attempts = 0;
    SetDue(peer, std::min(backlog.due, now));
}

void
PoolRelay::OweAll(HostId peer, Nanos now)
{
    for (const auto& [subject, notice] : m_notices)
    {
        if (Concerns(peer, subject))
        {
            Owe(peer, subject, now);
        }
    }
}

void
PoolRelay::SetDue(HostId peer, Nanos due)
{
    const uint32_t rank = m_roster.GetNeighbours(peer).RankOf(peer);
    m_turns.erase({std::exchange(m_backlogs.at(peer).due, due), rank, peer});
    if (due != NEVER)
    {
        m_turns.emplace(due, rank, peer);
    }
}

void
PoolRelay::Settle(HostId peer)
{
    SetDue(peer, NEVER);
    m_backlogs.erase(peer);
}

/** A suspect gets everything when it is back. Until then, another gateway must have the news. */
bool
PoolRelay::IsExcused(HostId peer) const
{
    if (m_home.Contains(peer))
    {
        return GetOpinion(peer).crashed;
    }
    return GetNotice(peer).IsSuspicion() &&
           AnyOf(GetGateways(m_roster.GetDomain(peer)), [this](HostId other) {
               return !GetNotice(other).IsSuspicion() && !m_backlogs.contains(other);
           });
}

void
PoolRelay::TakeAcknowledgement(const RelayMessage& message, Nanos now)
{
    const auto found = m_backlogs.find(message.sender);
    if (found == m_backlogs.end())
    {
        return;
    }
    std::size_t settled = 0;
    for (const Notice& notice : message.notices)
    {
        if (!GetNotice(notice.subject).Outranks(notice))
        {
            settled += found->second.subjects.erase(notice.subject);
        }
    }
    if (found->second.subjects.empty())
    {
        Settle(message.sender);
    }
    else if (settled > 0 && message.notices.size() == RelayMessage::MAX_NOTICES)
    {
        SetDue(message.sender, now);
    }
}

void
PoolRelay::Attempt(HostId peer, Nanos now)
{
    Backlog& backlog = m_backlogs.at(peer);
    if (backlog.attempts > 0 && IsExcused(peer))
    {
        Settle(peer);
        return;
    }
    RelayMessage message{m_self};
    for (auto subject = backlog.subjects.begin();
         subject != backlog.subjects.end() && message.notices.size() < RelayMessage::MAX_NOTICES;
         ++subject)
    {
        message.notices.push_back(GetNotice(*subject));
    }
    SetDue(peer, now + m_policy.retryInterval * (1 << std::min(backlog.attempts++ / 4, 3U)));
    --m_burstLeft;
    m_driver.send(peer, std::move(message));
}

void
PoolRelay::OnWake(Nanos now)
{
    for (const auto& [subject, time] : std::exchange(m_reviews, {}))
    {
        time <= now&& m_speaker == m_self ? Review(subject, now) : ReviewAt(subject, time);
    }
    if (now >= m_burstEnd)
    {
        m_burstEnd = now + std::chrono::milliseconds(1);
        m_burstLeft = RELAY_BURST;
    }
    while (m_burstLeft > 0 && !m_turns.empty() && std::get<Nanos>(*m_turns.begin()) <= now)
    {
        Attempt(std::get<HostId>(*m_turns.begin()), now);
    }
}

Nanos
PoolRelay::GetWakeTime() const
{
    Nanos wake = m_turns.empty() ? NEVER : std::get<Nanos>(*m_turns.begin());
    wake = m_burstLeft > 0 ? wake : std::max(wake, m_burstEnd);
    for (const auto& [subject, time] : m_reviews)
    {
        wake = std::min(wake, time);
    }
    return wake;
}

} // namespace ns3::ft
