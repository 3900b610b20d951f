// SPDX-License-Identifier: GPL-2.0-only

#include "ft-scenario-expectations.h"

#include "ns3/channel.h"
#include "ns3/ft-error.h"
#include "ns3/ft-federation-messages.h"
#include "ns3/ft-ranks.h"
#include "ns3/ft-text.h"

#include <cmath>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

/** A report is overdue when chance alone would have lost it so rarely. */
constexpr double NEGLIGIBLE = 1e-9;
/** The frames in a stock ns-3 queue. */
constexpr int QUEUE_FRAMES = 100;

} // namespace

ScenarioExpectations::ScenarioExpectations(const FederatedNetwork& network,
                                           const Roster& roster,
                                           const GroundTruth& truth,
                                           const FaultInjector& faults,
                                           std::optional<Hierarchy> hierarchy,
                                           Nanos horizon)
    : m_network(network),
      m_roster(roster),
      m_truth(truth),
      m_faults(faults),
      m_worstDrop(faults.GetPairs().GetWorstDrop()),
      m_hierarchy(std::move(hierarchy)),
      m_horizon(horizon),
      m_tree(roster.GetDomainCount(), m_hierarchy ? m_hierarchy->policy.levels : 2)
{
    for (const Domain& domain : network.GetDomains())
    {
        uint64_t& lost = m_lostFrames.emplace_back();
        for (auto device = domain.dedicated.Begin(); device != domain.dedicated.End(); ++device)
        {
            lost += Port::Of(*device)->GetLostFrames();
        }
    }
    m_lostFrames = Ranks::Sum(m_lostFrames);
}

Nanos
ScenarioExpectations::GetLocalBound(DomainId domain)
{
    const auto [bound, isNew] = m_localBounds.emplace(domain, NEVER);
    if (isNew && m_hierarchy)
    {
        bound->second =
            m_hierarchy->detectors[m_roster.GetHosts(domain).first]->GetDetectionBound();
    }
    return bound->second;
}

Nanos
ScenarioExpectations::GetAdmission(DomainId domain)
{
    const auto [admission, isNew] = m_admissions.emplace(domain, Nanos(0));
    if (isNew)
    {
        admission->second =
            m_hierarchy->detectors[m_roster.GetHosts(domain).first]->GetBounds().GetWarmUp();
    }
    return admission->second;
}

Expectations::Deadline
ScenarioExpectations::GetDeadline(HostId observer, HostId subject, Nanos since)
{
    if (!m_hierarchy)
    {
        return {std::max(since, m_faults.GetLastDisturbance()) + m_faults.GetLongestHoldUp() +
                    m_horizon,
                ExplainMessageFaults(observer, subject)};
    }
    const std::pair domains(m_roster.GetDomain(observer), m_roster.GetDomain(subject));
    if (domains.first == domains.second)
    {
        const Nanos admission = GetAdmission(domains.first);
        const Nanos heard = m_truth.IsUp(subject) ? since + admission : std::max(since, admission);
        return {heard + GetLocalBound(domains.first), ExplainMistake(observer, subject)};
    }
    if (m_hierarchy->policy.partitionable)
    {
        return GetPartitionableDeadline(observer, subject, since);
    }
    Deadline deadline{since};
    const auto path =
        m_tree.GetPath(m_roster.GetPlace(domains.second), m_roster.GetPlace(domains.first));
    for (std::size_t hop = 1; hop < path.size(); ++hop)
    {
        const Outlook& outlook =
            GetOutlook(m_roster.GetDomainAt(path[hop]), m_roster.GetDomainAt(path[hop - 1]));
        if (outlook.hopeless)
        {
            return {std::max(since, outlook.calmSince) + outlook.allowance,
                    outlook.brokenAssumption};
        }
        deadline.time = std::min(std::max(deadline.time, outlook.calmSince) + outlook.allowance,
                                 4 * LONGEST_TIME);
        deadline.brokenAssumption = deadline.brokenAssumption.empty() ? outlook.brokenAssumption
                                                                      : deadline.brokenAssumption;
    }
    return deadline;
}

Expectations::Deadline
ScenarioExpectations::GetPartitionableDeadline(HostId observer, HostId subject, Nanos since)
{
    const FederationPolicy& policy = m_hierarchy->policy;
    const Outlook& outlook = GetOutlook(m_roster.GetDomain(observer), m_roster.GetDomain(subject));
    if (outlook.hopeless && m_truth.IsUp(subject))
    {
        return {NEVER, outlook.brokenAssumption};
    }
    // Each growth of a timeout has taken that timeout, which bounds it by the time that has passed.
    const Nanos step = policy.unreachableTimeout;
    const Nanos longestTimeout = Scale(step, policy.levels + std::sqrt(2.0 * TrueNow() / step));
    const Nanos allowance =
        std::min(Scale(outlook.allowance + longestTimeout, 2.0 * policy.levels - 3), LONGEST_TIME);
    const std::string silent = FindSilentDomain(m_roster.GetDomain(observer));
    return {std::max({since, outlook.calmSince, m_network.GetWan()->GetLastChange()}) + allowance,
            silent.empty() ? outlook.brokenAssumption : silent};
}

const ScenarioExpectations::Outlook&
ScenarioExpectations::GetOutlook(DomainId observer, DomainId subject)
{
    const auto [outlook, isNew] = m_outlooks.try_emplace({observer, subject});
    if (isNew)
    {
        outlook->second = Assess(observer, subject);
    }
    return outlook->second;
}

std::string
ScenarioExpectations::FindSilentDomain(DomainId domain) const
{
    const HostRange hosts = m_roster.GetHosts(domain);
    if (!m_truth.IsAnyUp(hosts))
    {
        return Concat("each domain keeps a live host, but domain ", domain, " has none");
    }
    if (!m_truth.IsAnyUp(m_hierarchy->policy.GetCandidates(hosts)))
    {
        return Concat("each domain keeps a live replica, but domain ", domain, " has none");
    }
    return "";
}

std::optional<ScenarioExpectations::RoundTrip>
ScenarioExpectations::MeasureRoundTrip(uint32_t from, uint32_t to) const
{
    Wan& wan = *m_network.GetWan();
    const CrossTraffic& load = *m_network.GetCrossTraffic();
    if (!wan.GetRoute(from, to) || !wan.IsRouterUp(from) || !wan.IsRouterUp(to))
    {
        return std::nullopt;
    }
    const double bytes =
        64 + 8.0 * std::min<std::size_t>(m_roster.GetAllHosts().size, WanMessage::MAX_ENTRIES);
    // A loaded LAN keeps a sender waiting for up to a second, and now and then drops its frame.
    const bool loaded = load.GetLoad() > 0;
    RoundTrip trip{2 * wan.GetJitter() + (loaded ? 2s : 0s),
                   (1 - wan.GetLossInto(to)) * (1 - wan.GetLossInto(from)) * (loaded ? 0.7 : 1)};
    trip.time += 2 * m_faults.GetLongestHoldUp();
    trip.chance *= std::pow(1 - m_worstDrop, 2);
    const auto wait = [&](const Wan::Link& link, const Port& sender, const Port& /*receiver*/) {
        const uint64_t rate = std::max<uint64_t>(GetBitRate(sender.GetDevice()), 1);
        const Nanos frame = Scale(1s, 8 * bytes / static_cast<double>(rate));
        const Nanos queue = Scale(std::max(frame, load.GetBurstTime(rate)), QUEUE_FRAMES);
        return static_cast<double>((link.GetDelay() + queue).count());
    };
    // The logarithms of chances add up along a route.
    const auto risk = [&](const Wan::Link& /*link*/, const Port& /*sender*/, const Port& receiver) {
        return -std::log((1 - receiver.GetLoss()) * (1 - load.GetLoad() / QUEUE_FRAMES));
    };
    for (const auto& [start, end] : {std::pair(from, to), std::pair(to, from)})
    {
        const Nanos time = Scale(1ns, wan.FindWorstRoute(start, end, wait).value_or(0));
        trip.time = std::min(trip.time + time, LONGEST_TIME);
        trip.chance *= std::exp(-wan.FindWorstRoute(start, end, risk).value_or(0));
    }
    return trip;
}

ScenarioExpectations::Outlook
ScenarioExpectations::Assess(DomainId observer, DomainId subject)
{
    const Wan& wan = *m_network.GetWan();
    const FederationPolicy& policy = m_hierarchy->policy;
    const uint32_t from = m_network.GetDomains()[subject].vertex;
    const uint32_t to = m_network.GetDomains()[observer].vertex;
    const auto trip = MeasureRoundTrip(from, to);
    const Nanos localBound = std::max(GetLocalBound(observer), GetLocalBound(subject));
    Outlook outlook;

    // What cannot arrive at all is overdue as soon as it could have arrived.
    outlook.allowance = localBound;
    outlook.hopeless = true;
    for (const DomainId domain : {observer, subject})
    {
        if (auto silent = FindSilentDomain(domain); !silent.empty())
        {
            outlook.brokenAssumption = std::move(silent);
            for (const HostId host : policy.GetCandidates(m_roster.GetHosts(domain)))
            {
                outlook.calmSince = std::max(outlook.calmSince, m_truth.GetLastChange(host));
            }
            return outlook;
        }
    }
    outlook.calmSince = std::max(wan.GetLastChange(), m_faults.GetLastDisturbance());
    const HostRange here = m_roster.GetHosts(observer);
    const HostRange there = m_roster.GetHosts(subject);
    const PairFaults& pairs = m_faults.GetPairs();
    if ((trip ? trip->chance == 0 : wan.AreLinked(from, to)) || pairs.AreBlocked(there, here) ||
        pairs.AreBlocked(here, there))
    {
        outlook.allowance += wan.GetConvergenceDelay();
        outlook.brokenAssumption =
            Concat("the WAN stays connected, but nothing passes between domains ",
                   subject,
                   " and ",
                   observer);
        return outlook;
    }

    outlook.hopeless = false;
    for (const auto& [senders, receivers] : {std::pair(here, there), std::pair(there, here)})
    {
        if (auto blocked = m_faults.ExplainBlocked(HostSet(senders), HostSet(receivers));
            !blocked.empty())
        {
            outlook.brokenAssumption = std::move(blocked);
        }
    }
    if (outlook.brokenAssumption.empty())
    {
        outlook.brokenAssumption = ExplainClockJump(here, there);
    }
    uint32_t widest = 0;
    for (const DomainId domain : {observer, subject})
    {
        widest = std::max(widest, m_roster.GetHosts(domain).size);
        for (const HostId host : m_roster.GetHosts(domain))
        {
            outlook.calmSince = std::max(outlook.calmSince, m_truth.GetLastChange(host));
        }
        if (outlook.brokenAssumption.empty())
        {
            outlook.brokenAssumption = ExplainChannelLoss(domain);
        }
    }
    // The longest chain is: join, ask, learn of a forgotten incarnation, time it out, report.
    constexpr int LOCAL_STEPS = 5;
    constexpr int EXCHANGES = 3;
    outlook.allowance = Scale(localBound, LOCAL_STEPS) + GetAdmission(observer) +
                        GetAdmission(subject) + wan.GetConvergenceDelay() +
                        m_faults.GetLongestHoldUp();
    if (!trip || m_network.GetGraph() == nullptr)
    {
        outlook.allowance += m_horizon;
        return outlook;
    }
    const Nanos patience = policy.GetPatience(UINT32_MAX) + m_faults.GetLongestHoldUp();
    const double losses = trip->chance < 1 ? std::log(NEGLIGIBLE) / std::log1p(-trip->chance) : 0;
    Nanos widening{};
    for (uint32_t attempt = 0; policy.GetWidth(attempt) < widest; ++attempt)
    {
        widening += policy.GetPatience(attempt);
    }
    const Nanos pacing = 1ms * (m_roster.GetAllHosts().size / policy.burst);
    outlook.allowance += std::min(Scale(patience + pacing, losses + 1), LONGEST_TIME) +
                         std::min(Scale(trip->time + widening, EXCHANGES), LONGEST_TIME);
    return outlook;
}

std::string
ScenarioExpectations::ExplainChannelLoss(DomainId domain) const
{
    const uint64_t lost = m_lostFrames[domain];
    const auto& detector = m_hierarchy->detectors[m_roster.GetHosts(domain).first];
    const uint32_t borne = detector->GetSynchrony().maxLostFrames;
    return lost <= borne ? ""
                         : Concat("the dedicated channel loses at most ",
                                  borne,
                                  " frames in a row, but that of domain ",
                                  domain,
                                  " lost ",
                                  lost,
                                  " at random");
}

std::string
ScenarioExpectations::ExplainClockJump(HostRange first, HostRange second) const
{
    for (const HostRange hosts : {first, second})
    {
        for (const HostId host :
             m_faults.FindFirst(Action::CLOCK_JUMP) != nullptr ? hosts : HostRange())
        {
            if (m_faults.HasStruck(Action::CLOCK_JUMP, host))
            {
                return Concat("clocks do not jump, but that of host ", host, " did");
            }
        }
    }
    return "";
}

std::string
ScenarioExpectations::ExplainMessageFaults(HostId observer, HostId subject) const
{
    for (std::string cause : {m_faults.ExplainBlocked(HostSet::Of(subject), HostSet::Of(observer)),
                              ExplainClockJump({observer, 1}, {subject, 1})})
    {
        if (!cause.empty())
        {
            return cause;
        }
    }
    // Gossip carries one host's mistake to all, so a fault anywhere may be the cause.
    for (const Action action : {Action::CUT,
                                Action::CUT_ONE_WAY,
                                Action::DROP,
                                Action::DELAY,
                                Action::SLOW,
                                Action::CLOCK_JUMP,
                                Action::PAUSE,
                                Action::PARTITION})
    {
        if (m_faults.FindFirst(action) != nullptr)
        {
            return "messages and timers are on time, but " + m_faults.DescribeFirst(action);
        }
    }
    return "";
}

std::string
ScenarioExpectations::ExplainMistake(HostId observer, HostId subject)
{
    if (!m_hierarchy)
    {
        return ExplainMessageFaults(observer, subject);
    }
    // The first to err is in the subject's domain, and others repeat it.
    if (auto jump = ExplainClockJump({observer, 1}, m_roster.GetNeighbours(subject)); !jump.empty())
    {
        return jump;
    }
    if (m_hierarchy->policy.partitionable && !m_roster.GetNeighbours(subject).Contains(observer))
    {
        if (auto cause = ExplainMessageFaults(observer, subject); !cause.empty())
        {
            return cause;
        }
    }
    const DomainDetector& detector = *m_hierarchy->detectors[observer];
    if (const Nanos safe = detector.GetBounds().timeout; detector.GetTimeout() < safe)
    {
        return Concat("the timeout is at least ",
                      FormatTime(safe),
                      ", but it is set to ",
                      FormatTime(detector.GetTimeout()));
    }
    const double maxDrift = detector.GetSynchrony().maxDrift;
    for (const HostId host : {observer, subject})
    {
        const double drift = m_hierarchy->detectors[host]->GetHost().GetClock().GetDrift();
        if (std::abs(drift) > maxDrift)
        {
            return Concat("clocks drift by at most ",
                          maxDrift,
                          ", but host ",
                          host,
                          "'s does by ",
                          drift);
        }
    }
    return ExplainChannelLoss(m_roster.GetDomain(observer));
}

} // namespace ns3::ft
