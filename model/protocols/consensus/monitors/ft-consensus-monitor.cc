// SPDX-License-Identifier: GPL-2.0-only

#include "ft-consensus-monitor.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ns3::ft
{

using namespace std::chrono_literals;

ConsensusMonitor::ConsensusMonitor(Ptr<Federation> federation,
                                   const HostGroup& hosts,
                                   std::vector<Ptr<ConsensusApplication>> applications,
                                   Ptr<ConsensusAlgorithm> algorithm)
    : m_federation(federation),
      m_hosts(hosts),
      m_applications(std::move(applications)),
      m_algorithm(algorithm),
      m_terms(algorithm->GetTerms(hosts.size)),
      m_detectorClass(m_applications.at(0)->GetDetector()->GetClass()),
      m_checker(hosts, federation->GetGroundTruth()),
      m_recorder(m_applications.at(0)->GetRecordedInstance(), algorithm),
      m_ledger(federation->GetGroundTruth())
{
    using Self = ConsensusMonitor;
    Journal& journal = federation->GetJournal();
    const auto onCrash = journal.Route(this, &Self::OnCrash);
    const auto onPropose = journal.Route(this, &Self::OnPropose);
    const auto onSuspect = journal.Route(&m_ledger, &MistakeLedger::OnSuspect);
    const auto onSkip = journal.Route(&m_ledger, &MistakeLedger::OnSkip);
    const auto onSend = journal.Route(this, &Self::OnSend);
    const auto onReceive = journal.Route(this, &Self::OnReceive);
    const auto onDecide = ToCallback<Callback<void, HostId, const Decision&>>(
        [note = journal.Route(this, &Self::OnDecide)](HostId host, const Decision& decision) {
            note(host, decision.instance, decision.value, decision.rounds);
        });
    const auto onStep = ToCallback<Callback<void, HostId, uint64_t, const ConsensusMessage&>>(
        [note = journal.Route(this, &Self::OnStep)](HostId,
                                                    uint64_t instance,
                                                    const ConsensusMessage&) { note(instance); });
    for (const auto& application : m_applications)
    {
        if (Ranks::Runs(*application->GetNode()))
        {
            application->TraceConnectWithoutContext("Propose", onPropose);
            application->TraceConnectWithoutContext("Decide", onDecide);
            application->TraceConnectWithoutContext("Step", onStep);
            application->TraceConnectWithoutContext("Send", onSend);
            application->TraceConnectWithoutContext("Receive", onReceive);
            application->GetHost().TraceConnectWithoutContext("Crash", onCrash);
            if (m_terms.needsPerfectDetector)
            {
                application->GetDetector()->TraceConnectWithoutContext("Suspect", onSuspect);
                application->TraceConnectWithoutContext("Skip", onSkip);
            }
        }
    }
}

void
ConsensusMonitor::OnPropose(Nanos now, HostId host, uint64_t instance, const std::string& value)
{
    m_lastProgress = now;
    m_checker.OnPropose(host, instance, value, m_lastProgress);
    m_federation->GetEventLog().Publish({now, host, "propose", instance, ShowValue(value)});
}

void
ConsensusMonitor::OnDecide(Nanos now,
                           HostId host,
                           uint64_t instance,
                           const std::string& value,
                           uint32_t rounds)
{
    m_lastProgress = now;
    m_recorder.OnReached(instance + 1);
    const bool wasSafe = !m_checker.GetUnsafeInstance();
    const bool hadAgreed = !m_checker.GetDisagreement();
    m_checker.OnDecide(host, instance, value, rounds, m_lastProgress);
    if (wasSafe && m_checker.GetUnsafeInstance() && instance > 0 && m_recorder.GetInstance() == 0)
    {
        m_recorder.TurnTo(instance, m_checker.GetTimes(instance).start);
    }
    if (hadAgreed && m_checker.GetDisagreement())
    {
        ExplainDisagreement();
    }
    m_federation->GetEventLog().Publish({now, host, "decide", instance, ShowValue(value)});
}

void
ConsensusMonitor::OnStep(Nanos now, uint64_t instance)
{
    m_lastProgress = now;
    m_recorder.OnReached(instance);
}

void
ConsensusMonitor::OnSend(Nanos now, HostId sender, HostId receiver, std::string_view message)
{
    if (m_federation->IsWriting())
    {
        m_recorder.OnMessage(now, false, sender, receiver, message);
    }
}

void
ConsensusMonitor::OnReceive(Nanos now, HostId sender, HostId receiver, std::string_view message)
{
    if (m_federation->IsWriting())
    {
        m_recorder.OnMessage(now, true, sender, receiver, message);
    }
}

void
ConsensusMonitor::OnCrash(Nanos /*now*/, HostId host, Incarnation /*ended*/, CrashCause /*cause*/)
{
    m_checker.OnCrash(host);
}

const ConsensusChecker&
ConsensusMonitor::GetChecker() const
{
    return m_checker;
}

LinkTraffic
ConsensusMonitor::GetTraffic() const
{
    LinkTraffic sent;
    for (const auto& application : m_applications)
    {
        sent = sent + application->GetTraffic();
    }
    const auto sums =
        Ranks::Sum({sent.messages, sent.datagrams, sent.repeats, sent.bytes, sent.overflows});
    return {sums[0], sums[1], sums[2], sums[3], sums[4]};
}

std::vector<uint64_t>
ConsensusMonitor::FindHosts(const std::function<bool(const ConsensusApplication&)>& test) const
{
    std::vector<uint64_t> found;
    found.reserve(m_applications.size());
    for (const auto& application : m_applications)
    {
        found.push_back(Ranks::Runs(*application->GetNode()) && test(*application) ? 1 : 0);
    }
    return Ranks::Sum(found);
}

std::string
ConsensusMonitor::ExplainMistakes(const Summary& report) const
{
    const Property* accuracy = report.FindProperty("strong_accuracy");
    return accuracy != nullptr && accuracy->verdict == Verdict::FAILED
               ? "the detector makes no mistakes, but " + accuracy->witness
               : "";
}

void
ConsensusMonitor::ExplainDisagreement()
{
    const auto& disagreement = m_checker.GetDisagreement().value();
    m_cause = m_ledger.FindCause(disagreement);
    // The slots that readmit hosts come before the instance's first proposal, and count with it.
    const uint64_t instance = disagreement.instance;
    const InstanceTimes last = instance > 0 ? m_checker.GetTimes(instance - 1) : InstanceTimes();
    const Nanos since = last.first == NEVER ? Nanos(0) : last.start + last.first;
    for (const HostId host : m_hosts)
    {
        const std::vector<Nanos>& crashes = m_federation->GetGroundTruth().GetCrashes(host);
        m_crashesInDisagreement +=
            crashes.end() - std::lower_bound(crashes.begin(), crashes.end(), since);
    }
}

Property
ConsensusMonitor::JudgeAgreement(const Summary& report) const
{
    Property agreement = m_checker.GetAgreement();
    agreement.promised = !m_terms.needsPerfectDetector || m_detectorClass == DetectorClass::PERFECT;
    if (agreement.verdict != Verdict::FAILED || !m_terms.needsPerfectDetector)
    {
        return agreement;
    }
    if (m_cause)
    {
        const std::string mistake = Concat("at ",
                                           FormatInstant(m_cause->suspected),
                                           " host ",
                                           m_cause->observer,
                                           " suspected host ",
                                           m_cause->subject,
                                           ", which was up");
        agreement.witness += Concat("; ",
                                    mistake,
                                    ", and at ",
                                    FormatInstant(m_cause->acted),
                                    " it went on without it");
        agreement.brokenAssumption = "the detector makes no mistakes, but " + mistake;
    }
    else if (m_crashesInDisagreement > m_terms.crashesBorne &&
             m_terms.crashesBorne + 1 < m_hosts.size)
    {
        agreement.brokenAssumption = Concat("the algorithm bears ",
                                            CountOf(m_terms.crashesBorne, "crash", "crashes"),
                                            " in an instance, but this one had ",
                                            m_crashesInDisagreement);
    }
    else
    {
        agreement.brokenAssumption = ExplainMistakes(report);
    }
    return agreement;
}

uint64_t
ConsensusMonitor::CountVoters() const
{
    const GroundTruth& truth = m_federation->GetGroundTruth();
    std::vector<uint64_t> counted;
    for (const HostId host : m_hosts)
    {
        const auto counts = [&](const Ptr<ConsensusApplication>& application) {
            return application->CountsAsVoter(host, truth.GetCrashes(host).size());
        };
        const bool votes = truth.IsUp(host) && std::ranges::any_of(m_applications, counts);
        counted.push_back(votes ? 1 : 0);
    }
    counted = Ranks::Sum(counted);
    return counted.size() - std::ranges::count(counted, 0);
}

std::string
ConsensusMonitor::ExplainLostVoters(const ConsensusChecker::Obligation& obligation) const
{
    const uint64_t voters = CountVoters();
    const bool votes =
        FindHosts(&ConsensusApplication::IsVoter)[m_hosts.RankOf(obligation.host)] != 0;
    uint32_t up = 0;
    for (const HostId host : m_hosts)
    {
        // A voter needs nobody else to learn what a live host has decided.
        if (votes && m_checker.HasDecided(host, obligation.instance))
        {
            return "";
        }
        up += m_federation->GetGroundTruth().IsUp(host) ? 1 : 0;
    }
    const uint32_t needed = m_hosts.size - m_terms.crashesBorne;
    if (voters >= (m_terms.needsPerfectDetector ? 1 : needed))
    {
        return "";
    }
    return Concat(m_terms.needsPerfectDetector ? "one of the " : "a majority of the ",
                  m_hosts.size,
                  " hosts stays up, but ",
                  CountOf(voters, "has", "have"),
                  up > voters ? Concat(" (",
                                       up - voters,
                                       " more restarted, and may not vote until "
                                       "a decision readmits them)")
                              : "");
}

std::string
ConsensusMonitor::ExplainGap(const Summary& report) const
{
    if (GetTraffic().overflows > 0)
    {
        return "a live host is not suspected for longer than the Backlog of its links lasts";
    }
    // The links drop what they hold for a host that a perfect detector reports.
    return m_detectorClass == DetectorClass::PERFECT || m_terms.needsPerfectDetector
               ? ExplainMistakes(report)
               : "";
}

std::string
ConsensusMonitor::ExplainDetector(const Summary& report) const
{
    const Property* completeness = report.FindProperty("strong_completeness");
    if (completeness == nullptr)
    {
        for (const HostId host : m_hosts)
        {
            if (!m_federation->GetGroundTruth().GetCrashes(host).empty())
            {
                return Concat("every crash is detected, but there is no detector, and host ",
                              host,
                              " has crashed");
            }
        }
    }
    else if (completeness->verdict == Verdict::FAILED)
    {
        return "every crash is detected, but " + completeness->witness;
    }
    // A dead domain cannot answer for an incarnation that only the links have met.
    const Roster& roster = m_federation->GetRoster();
    const Ptr<FailureDetector> local = m_federation->GetDomainDetector(m_hosts[0]);
    const bool asksDomains = local && local != m_applications[0]->GetDetector() &&
                             m_detectorClass == DetectorClass::PERFECT;
    for (const HostId host : asksDomains ? m_hosts : HostGroup())
    {
        const DomainId domain = roster.GetDomain(host);
        if (!m_federation->GetGroundTruth().IsAnyUp(roster.GetHosts(domain)))
        {
            return Concat("each domain keeps a live host, but domain ", domain, " has none");
        }
    }
    return ExplainGap(report);
}

std::string
ConsensusMonitor::ExplainCut() const
{
    HostSet live;
    for (const HostId host : m_hosts)
    {
        if (m_federation->GetGroundTruth().IsUp(host))
        {
            live.Add(HostSet::Of(host));
        }
    }
    return m_federation->GetFaults().ExplainBlocked(live, live);
}

std::string
ConsensusMonitor::ExplainDelay(const ConsensusChecker::Obligation& obligation,
                               const Summary& report) const
{
    if (std::string cut = ExplainCut(); !cut.empty())
    {
        return cut;
    }
    Wan& wan = *m_federation->GetNetwork()->GetWan();
    const Roster& roster = m_federation->GetRoster();
    const std::vector<uint64_t> voters = FindHosts(&ConsensusApplication::IsVoter);
    const std::vector<uint64_t> paused =
        FindHosts([](const auto& application) { return application.GetHost().IsPaused(); });
    const std::vector<Domain>& domains = m_federation->GetNetwork()->GetDomains();
    const DomainId here = roster.GetDomain(obligation.host);
    for (const HostId host : m_hosts)
    {
        const DomainId there = roster.GetDomain(host);
        if (!m_federation->GetGroundTruth().IsUp(host))
        {
            continue;
        }
        const uint32_t from = domains[there].vertex;
        const uint32_t to = domains[here].vertex;
        if (here != there &&
            (wan.GetLoss() == 1 || (!wan.GetRoute(from, to) && wan.AreLinked(from, to))))
        {
            return Concat("live hosts can reach each other, but nothing passes between domains ",
                          here,
                          " and ",
                          there);
        }
        if (paused[m_hosts.RankOf(host)] != 0)
        {
            return Concat("live hosts take steps, but host ", host, " is paused");
        }
        if (voters[m_hosts.RankOf(host)] != 0 &&
            !m_checker.HasProposed(host, obligation.instance) &&
            !m_checker.HasDecided(host, obligation.instance))
        {
            return Concat("every live host proposes, but host ", host, " has not");
        }
    }
    for (const Wan::Link& link : wan.GetLinks())
    {
        if (link.ports[0]->GetLoss() == 1 || link.ports[1]->GetLoss() == 1)
        {
            return Concat("links lose only some packets, but that between ",
                          link.ends[0],
                          " and ",
                          link.ends[1],
                          " loses all");
        }
    }
    const FaultInjector& faults = m_federation->GetFaults();
    const std::string cause = ExplainDetector(report);
    return cause.empty() && faults.FindFirst(Action::CLOCK_JUMP) != nullptr
               ? "clocks do not jump, but " + faults.DescribeFirst(Action::CLOCK_JUMP)
               : cause;
}

Nanos
ConsensusMonitor::GetQuietTime() const
{
    Nanos since = std::max({m_lastProgress,
                            m_federation->GetNetwork()->GetWan()->GetLastChange(),
                            m_federation->GetFaults().GetLastDisturbance()});
    for (const HostId host : m_hosts)
    {
        since = std::max(since, m_federation->GetGroundTruth().GetLastChange(host));
    }
    return TrueNow() - since;
}

Nanos
ConsensusMonitor::GetAllowance() const
{
    const Wan& wan = *m_federation->GetNetwork()->GetWan();
    const FaultInjector& faults = m_federation->GetFaults();
    double passes =
        (wan.GetLoss() < 1 ? 1 - wan.GetLoss() : 1) * (1 - faults.GetPairs().GetWorstDrop());
    for (const Wan::Link& link : wan.GetLinks())
    {
        const double loss = std::max(link.ports[0]->GetLoss(), link.ports[1]->GetLoss());
        passes *= loss < 1 ? 1 - loss : 1;
    }
    TimeValue horizon;
    TimeValue retry;
    m_federation->GetAttribute("Horizon", horizon);
    m_applications[0]->GetAttribute("LongestRetry", retry);
    // So many tries that chance alone would lose them all once in a billion times.
    const double tries = passes < 1 ? std::log(1e-9) / std::log1p(-passes) : 0;
    // A step may wait for a message, its ack and a timer, each of them held up.
    constexpr int HOLD_UPS = 3;
    return ToNanos(horizon.Get()) + Scale(ToNanos(retry.Get()), tries) +
           std::min(Scale(faults.GetLongestHoldUp(), HOLD_UPS), LONGEST_TIME);
}

Property
ConsensusMonitor::JudgeTermination(const Summary& report) const
{
    Property termination = m_checker.GetContinuity();
    termination.promised = m_terms.needsPerfectDetector
                               ? m_detectorClass == DetectorClass::PERFECT
                               : m_detectorClass != DetectorClass::UNRELIABLE;
    if (termination.verdict == Verdict::FAILED)
    {
        termination.brokenAssumption = ExplainGap(report);
        return termination;
    }
    const auto obligation = m_checker.FindObligation();
    if (!obligation)
    {
        if (m_planned > 0 && m_checker.GetTimes(m_planned - 1).first == NEVER)
        {
            termination.verdict = Verdict::UNDECIDED;
            termination.witness =
                Concat("the run ended before any live host proposed for instance ", m_planned - 1);
        }
        return termination;
    }
    const Nanos restarted = m_federation->GetGroundTruth().GetUpSince(obligation->host);
    termination.witness =
        obligation->forgotten
            ? Concat("host ",
                     obligation->host,
                     " decided instance ",
                     obligation->instance,
                     " before its restart at ",
                     FormatInstant(restarted),
                     ", and has not learnt the decision again")
            : Concat("host ",
                     obligation->host,
                     " is up and has not decided instance ",
                     obligation->instance,
                     ", proposed at ",
                     FormatInstant(m_checker.GetTimes(obligation->instance).start));
    // Without its voters an instance can end only on what is still on its way.
    std::string cause = ExplainLostVoters(*obligation);
    const bool hopeless =
        !cause.empty() && GetQuietTime() > 1s + m_federation->GetFaults().GetLongestHoldUp();
    termination.verdict =
        hopeless || GetQuietTime() > GetAllowance() ? Verdict::FAILED : Verdict::UNDECIDED;
    termination.brokenAssumption =
        cause.empty() && GetQuietTime() > 1s ? ExplainDelay(*obligation, report) : std::move(cause);
    return termination;
}

void
ConsensusMonitor::Plan(uint64_t instances)
{
    m_planned = instances;
}

void
ConsensusMonitor::WriteTables(const std::string& folder) const
{
    if (m_isFirstGroup)
    {
        m_recorder.Write(folder + "/messages.csv");
    }
}

void
ConsensusMonitor::Judge(Summary& report) const
{
    // Only a second group needs a name.
    m_isFirstGroup = std::ranges::none_of(report.properties, [](const Property& property) {
        return property.name == "termination";
    });
    const std::string suffix =
        m_isFirstGroup ? "" : Concat('_', m_hosts[0], '-', m_hosts[m_hosts.size - 1]);
    for (Property property : {m_checker.GetValidity(),
                              m_checker.GetIntegrity(),
                              JudgeAgreement(report),
                              JudgeTermination(report)})
    {
        property.name += suffix;
        report.properties.push_back(property);
    }
    AddMetrics(report, suffix);
    if (m_isFirstGroup && m_federation->IsWriting())
    {
        m_recorder.AddTo(report);
    }
}

void
ConsensusMonitor::AddMetrics(Summary& report, const std::string& suffix) const
{
    const std::string algorithm = m_algorithm->GetInstanceTypeId().GetName();
    const ConsensusTimings timings = m_checker.GetTimings();
    const LinkTraffic traffic = GetTraffic();
    const auto count = [](uint64_t number) { return static_cast<int64_t>(number); };
    for (const Fact& fact : std::vector<Fact>{{"algorithm", algorithm},
                                              {"hosts", count(m_hosts.size)},
                                              {"crashes_borne", count(m_terms.crashesBorne)},
                                              {"instances_proposed", count(timings.proposed)},
                                              {"instances_decided", count(timings.decided)},
                                              {"first_decision", timings.first},
                                              {"second_decision", timings.second},
                                              {"majority_decision", timings.majority},
                                              {"last_decision", timings.last},
                                              {"mean_rounds", timings.meanRounds},
                                              {"most_rounds", count(timings.mostRounds)},
                                              {"messages", count(traffic.messages)},
                                              {"datagrams", count(traffic.datagrams)},
                                              {"repeated_datagrams", count(traffic.repeats)},
                                              {"bytes", count(traffic.bytes)}})
    {
        report.facts.push_back({"/metrics/consensus" + suffix + '/' + fact.path, fact.value});
    }

    std::ostringstream text;
    text << '\n'
         << algorithm << " among " << CountOf(m_hosts.size, "host", "hosts") << ", bearing "
         << CountOf(m_terms.crashesBorne, "crash", "crashes") << ": " << timings.decided << " of "
         << CountOf(timings.proposed, "instance", "instances") << " decided, in at most "
         << CountOf(timings.mostRounds, "round", "rounds") << '\n'
         << traffic.messages << " messages in " << traffic.datagrams << " datagrams ("
         << traffic.repeats << " repeated), " << traffic.bytes << " bytes\n";
    PrintStatistics(text,
                    {{"first decision", timings.first},
                     {"second decision", timings.second},
                     {"majority decision", timings.majority},
                     {"last decision", timings.last}});
    report.appendix += text.str();
}

} // namespace ns3::ft
