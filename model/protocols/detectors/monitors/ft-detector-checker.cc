// SPDX-License-Identifier: GPL-2.0-only

#include "ft-detector-checker.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <algorithm>

namespace ns3::ft
{

Interval
Recurrence::Estimate() const
{
    return EstimateRate({{count, secondsAtRisk}}).Invert();
}

DetectorChecker::DetectorChecker(const Roster& roster, const GroundTruth& truth)
    : m_roster(roster),
      m_truth(truth),
      m_opinions(roster.GetAllHosts().size),
      m_warmUps(roster.GetDomainCount())
{
}

void
DetectorChecker::OnSelfHalt(HostId host, Incarnation incarnation)
{
    m_selfHalts.emplace(host, incarnation);
}

void
DetectorChecker::SetWarmUp(DomainId domain, Nanos end)
{
    m_warmUps.at(domain) = end;
}

DetectorChecker::Opinion&
DetectorChecker::GetOpinion(HostId observer, HostId subject)
{
    auto& opinions = m_opinions.at(subject);
    if (opinions.empty())
    {
        opinions.resize(m_opinions.size());
        m_suspectedSubjects.push_back(subject);
    }
    return opinions.at(observer);
}

DetectorChecker::Samples&
DetectorChecker::GetSamples(Measurements& measured, HostId observer, HostId subject) const
{
    return measured.byDistance[m_roster.GetNeighbours(subject).Contains(observer) ? 0 : 1];
}

void
DetectorChecker::OnSuspect(HostId observer,
                           HostId subject,
                           Incarnation incarnation,
                           Nanos now,
                           bool onSilence)
{
    Opinion& opinion = GetOpinion(observer, subject);
    if (opinion.suspectedSince != NEVER)
    {
        return;
    }
    // An old crash is no excuse once the observer has trusted a later incarnation.
    opinion.incarnation = std::max(opinion.incarnation, incarnation);
    if (onSilence && m_truth.GetUpSince(subject) < m_truth.GetUpSince(observer))
    {
        opinion.incarnation = m_truth.GetCrashes(subject).size();
    }
    opinion.suspectedSince = now;
    opinion.mistaken = opinion.incarnation >= m_truth.GetCrashes(subject).size() ? 1 : 0;
    if (opinion.mistaken == 0)
    {
        return;
    }
    const auto keepIfFirst = [&](std::optional<Mistake>& first) {
        if (!first)
        {
            first = {{observer, subject, now},
                     m_describeEvidence ? "; " + m_describeEvidence(observer, subject) : ""};
        }
    };
    keepIfFirst(m_firstMistake);
    if (m_roster.GetNeighbours(subject).Contains(observer))
    {
        keepIfFirst(m_firstLocalMistake);
    }
}

void
DetectorChecker::SetEvidence(std::function<std::string(HostId, HostId)> describe)
{
    m_describeEvidence = std::move(describe);
}

void
DetectorChecker::OnTrust(HostId observer, HostId subject, Incarnation incarnation, Nanos now)
{
    Opinion& opinion = GetOpinion(observer, subject);
    if (opinion.suspectedSince == NEVER)
    {
        return;
    }
    // The suspicion was final for the incarnations before the one that is now trusted.
    const auto ended = std::min<uint32_t>(incarnation, m_truth.GetCrashes(subject).size());
    Measure({observer, subject, now}, opinion, ended, opinion.suspectedSince == now, m_measured);
    opinion.suspectedSince = NEVER;
    opinion.incarnation = ended;
    opinion.reported = std::max<uint32_t>(opinion.reported, ended);
}

void
DetectorChecker::OnObserverCrash(HostId observer, Nanos now)
{
    for (const HostId subject : m_suspectedSubjects)
    {
        Opinion& opinion = m_opinions[subject][observer];
        if (opinion.suspectedSince != NEVER)
        {
            Measure({observer, subject, now},
                    opinion,
                    m_truth.GetCrashes(subject).size(),
                    false,
                    m_measured);
        }
        opinion = {};
    }
}

void
DetectorChecker::Measure(const Case& end,
                         const Opinion& opinion,
                         uint32_t crashes,
                         bool withdrawnAtOnce,
                         Measurements& into) const
{
    const std::vector<Nanos>& crashTimes = m_truth.GetCrashes(end.subject);
    const Nanos start = opinion.suspectedSince;
    Samples& samples = GetSamples(into, end.observer, end.subject);
    if (opinion.mistaken != 0)
    {
        const bool cameTrue = opinion.incarnation < crashTimes.size();
        samples.mistake.Add((cameTrue ? crashTimes[opinion.incarnation] : end.time) - start);
    }
    for (uint32_t crash = opinion.reported; crash < crashes; ++crash)
    {
        // No sample if the observer started later, or never trusted that incarnation.
        const Nanos crashTime = crashTimes[crash];
        if (crashTime < m_truth.GetUpSince(end.observer) ||
            (crashTime > start && crash != opinion.incarnation))
        {
            continue;
        }
        const Nanos length = std::max(start - crashTime, Nanos(0));
        if (!m_selfHalts.contains({end.subject, crash}))
        {
            const bool revealed = withdrawnAtOnce || crash < opinion.incarnation;
            (revealed ? samples.revelation : samples.detection).Add(length);
        }
        if (m_roster.GetNeighbours(end.subject).Contains(end.observer))
        {
            const DomainId domain = m_roster.GetDomain(end.subject);
            const Nanos counted = start - std::max(crashTime, m_warmUps[domain]);
            if (Case& slowest = into.slowestLocal[domain]; counted > slowest.length)
            {
                slowest = {end.observer, end.subject, crashTime, counted};
            }
        }
    }
}

/** One judgement of the run so far. */
class DetectorChecker::Trial
{
  public:
    Trial(const DetectorChecker& checker, Nanos now, Expectations& expectations)
        : m_checker(checker),
          m_truth(checker.m_truth),
          m_now(now),
          m_expectations(expectations),
          m_measured(checker.m_measured)
    {
    }

    DetectorFindings Run()
    {
        // Eventual weak accuracy needs one live host that nobody goes on suspecting.
        std::optional<Verdict> best;
        for (const HostId subject : m_checker.m_roster.GetAllHosts())
        {
            const bool hasHistory =
                !m_checker.m_opinions[subject].empty() || !m_truth.GetCrashes(subject).empty();
            const Verdict trusted = hasHistory ? Examine(subject) : Verdict::HELD;
            best = m_truth.IsUp(subject) ? std::min(best.value_or(trusted), trusted) : best;
        }
        m_found.eventualWeakAccuracy.verdict = best.value_or(Verdict::HELD);
        if (m_found.eventualWeakAccuracy.verdict != Verdict::HELD)
        {
            m_found.eventualWeakAccuracy.witness = "every live host is still suspected by another";
        }
        std::ranges::stable_sort(m_found.crashes,
                                 [](const auto& x, const auto& y) { return x.time < y.time; });
        JudgeAccuracy(m_found.accuracy, m_checker.m_firstMistake);
        JudgeAccuracy(m_found.localAccuracy, m_checker.m_firstLocalMistake);
        JudgeLocalBound();
        const Roster& roster = m_checker.m_roster;
        double local = 0;
        for (DomainId domain; domain < roster.GetDomainCount(); ++domain)
        {
            local += m_truth.GetPairSeconds(roster.GetHosts(domain), m_now);
        }
        const double all = m_truth.GetPairSeconds(roster.GetAllHosts(), m_now);
        m_found.local = Summarize(m_measured.byDistance[0], local);
        m_found.remote = Summarize(m_measured.byDistance[1], std::max(all - local, 0.0));
        return std::move(m_found);
    }

  private:
    static Qos Summarize(const Samples& samples, double secondsAtRisk)
    {
        const Statistics mistakes = samples.mistake.Summarize();
        Recurrence recurrence{mistakes.count, secondsAtRisk};
        if (const auto seconds = recurrence.Estimate().estimate)
        {
            const Nanos mean = Scale(std::chrono::seconds(1), *seconds);
            recurrence.mean = mean <= LONGEST_TIME ? mean : NEVER;
        }
        return {samples.detection.Summarize(),
                samples.revelation.Summarize(),
                mistakes,
                recurrence};
    }

    /** Gives the worst verdict on those that suspect the subject while it is up. */
    Verdict Examine(HostId subject)
    {
        const std::vector<Nanos>& crashes = m_truth.GetCrashes(subject);
        for (Incarnation incarnation = 0; incarnation < crashes.size(); ++incarnation)
        {
            m_found.crashes.push_back({subject, incarnation, crashes[incarnation]});
        }
        Verdict trusted = Verdict::HELD;
        const auto& opinions = m_checker.m_opinions[subject];
        for (const HostId observer : m_checker.m_roster.GetAllHosts())
        {
            if (observer == subject || !m_truth.IsUp(observer))
            {
                continue;
            }
            const Opinion opinion = opinions.empty() ? Opinion{} : opinions[observer];
            if (opinion.suspectedSince == NEVER)
            {
                ExamineTrust(observer, subject, opinion);
            }
            else
            {
                trusted = std::max(trusted, ExamineSuspicion(observer, subject, opinion));
            }
        }
        return trusted;
    }

    Verdict ExamineSuspicion(HostId observer, HostId subject, const Opinion& opinion)
    {
        const std::size_t crashes = m_truth.GetCrashes(subject).size();
        m_checker.Measure({observer, subject, m_now}, opinion, crashes, false, m_measured);
        if (!m_truth.IsUp(subject))
        {
            return Verdict::HELD;
        }
        const Nanos recovered = m_truth.GetUpSince(subject);
        return opinion.incarnation < crashes && opinion.suspectedSince <= recovered
                   ? Charge(m_found.recovery,
                            {observer, subject, recovered},
                            "recovered",
                            "still suspects it")
                   : Charge(opinion.mistaken != 0 ? m_found.eventualAccuracy : m_found.recovery,
                            {observer, subject, opinion.suspectedSince},
                            "was up",
                            "still suspects it");
    }

    void ExamineTrust(HostId observer, HostId subject, const Opinion& opinion)
    {
        const std::vector<Nanos>& crashes = m_truth.GetCrashes(subject);
        for (uint32_t crash = opinion.reported; crash < crashes.size(); ++crash)
        {
            // An observer owes no report of an outage that was over before it started.
            const bool stillDown = crash + 1 == crashes.size() && !m_truth.IsUp(subject);
            if (stillDown || crashes[crash] >= m_truth.GetUpSince(observer))
            {
                CrashOutcome& outcome =
                    m_found.crashes[m_found.crashes.size() - crashes.size() + crash];
                ++outcome.unaware;
                outcome.verdict = std::max(outcome.verdict,
                                           Charge(m_found.completeness,
                                                  {observer, subject, crashes[crash]},
                                                  "crashed",
                                                  "does not suspect it"));
            }
        }
    }

    /** Records that an observer lags behind an event. The worst and earliest is the witness. */
    Verdict Charge(Property& property, const Case& lag, const char* event, const char* state)
    {
        const Nanos since = std::max(lag.time, m_truth.GetUpSince(lag.observer));
        const auto deadline = m_expectations.GetDeadline(lag.observer, lag.subject, since);
        const Verdict verdict = m_now > deadline.time ? Verdict::FAILED : Verdict::UNDECIDED;
        Nanos& witnessTime = m_witnessTimes[&property];
        if (verdict > property.verdict || (verdict == property.verdict && lag.time < witnessTime))
        {
            witnessTime = lag.time;
            property.verdict = verdict;
            property.witness = Concat("host ",
                                      lag.subject,
                                      ' ',
                                      event,
                                      " at ",
                                      FormatInstant(lag.time),
                                      ", and at ",
                                      FormatInstant(m_now),
                                      " host ",
                                      lag.observer,
                                      ' ',
                                      state);
            property.brokenAssumption = deadline.brokenAssumption;
        }
        return verdict;
    }

    void JudgeAccuracy(Property& accuracy, const std::optional<Mistake>& mistake)
    {
        if (mistake)
        {
            accuracy.verdict = Verdict::FAILED;
            accuracy.witness = Concat("at ",
                                      FormatInstant(mistake->time),
                                      " host ",
                                      mistake->observer,
                                      " suspected host ",
                                      mistake->subject,
                                      ", which was up",
                                      mistake->evidence);
            accuracy.brokenAssumption =
                m_expectations.ExplainMistake(mistake->observer, mistake->subject);
        }
    }

    void JudgeLocalBound()
    {
        for (const auto& [domain, slowest] : m_measured.slowestLocal)
        {
            const Nanos bound = m_expectations.GetLocalBound(domain);
            if (slowest.length > bound)
            {
                m_found.localBound.verdict = Verdict::FAILED;
                m_found.localBound.witness = Concat("host ",
                                                    slowest.subject,
                                                    " crashed at ",
                                                    FormatInstant(slowest.time),
                                                    ", and host ",
                                                    slowest.observer,
                                                    " took ",
                                                    FormatTime(slowest.length),
                                                    " to suspect it; the bound is ",
                                                    FormatTime(bound));
                m_found.localBound.brokenAssumption =
                    m_expectations.ExplainMistake(slowest.observer, slowest.subject);
                return;
            }
        }
    }

    const DetectorChecker& m_checker;
    const GroundTruth& m_truth;
    Nanos m_now;
    Expectations& m_expectations;
    Measurements m_measured;
    DetectorFindings m_found;
    std::map<const Property*, Nanos> m_witnessTimes;
};

DetectorFindings
DetectorChecker::Judge(Nanos now, Expectations& expectations) const
{
    return Trial(*this, now, expectations).Run();
}

} // namespace ns3::ft
