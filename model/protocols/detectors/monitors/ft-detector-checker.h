// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_DETECTOR_CHECKER_H
#define FT_DETECTOR_CHECKER_H

#include "ns3/ft-ground-truth.h"
#include "ns3/ft-intervals.h"
#include "ns3/ft-roster.h"
#include "ns3/ft-statistics.h"
#include "ns3/ft-verdict.h"

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <set>

namespace ns3::ft
{

/** What may be expected of a detector in a scenario. */
class Expectations
{
  public:
    /** The instant by which an observer must have caught up with a subject. */
    struct Deadline
    {
        Nanos time = NEVER;
        std::string brokenAssumption{};
    };

    virtual ~Expectations() = default;
    /** @param since when the subject changed, or the observer started if that was later */
    virtual Deadline GetDeadline(HostId observer, HostId subject, Nanos since) = 0;
    /** The stated bound on detection inside a domain; NEVER if there is none. */
    virtual Nanos GetLocalBound(DomainId domain) = 0;
    /** The assumption, if any, whose breach explains a false suspicion. */
    virtual std::string ExplainMistake(HostId observer, HostId subject) = 0;
};

/** T_MR: the time at risk, for which observer and subject were both up, over the mistakes. */
struct Recurrence
{
    std::size_t count = 0; //!< of mistakes
    double secondsAtRisk = 0;
    Nanos mean = NEVER; //!< NEVER without mistakes, and past 20 years

    /** In seconds. Without mistakes there is only the lower bound. */
    Interval Estimate() const;
};

/** Chen, Toueg and Aguilera's metrics, over pairs of observer and subject. */
struct Qos
{
    /** T_D. It leaves out hosts that halted themselves, and the crashes of the next field. */
    Statistics detectionTime;
    /** From a crash that the observer did not detect until a later incarnation revealed it. */
    Statistics revealedByRestart;
    Statistics mistakeDuration; //!< T_M
    Recurrence mistakeRecurrence;
};

/** What became of one crash. */
struct CrashOutcome
{
    HostId host;
    Incarnation incarnation = 0;
    Nanos time{};
    Verdict verdict = Verdict::HELD;
    uint32_t unaware = 0; //!< live observers that have not reported it
};

/** All that the checker found. */
struct DetectorFindings
{
    Property accuracy{"strong_accuracy"};
    Property localAccuracy{"local_accuracy"};
    Property eventualAccuracy{"eventual_strong_accuracy"};
    Property eventualWeakAccuracy{"eventual_weak_accuracy"};
    Property completeness{"strong_completeness"};
    Property recovery{"trust_after_recovery"};
    Property localBound{"local_detection_bound"};
    Qos local;                         //!< observer and subject in one domain
    Qos remote;                        //!< in different domains
    std::vector<CrashOutcome> crashes; //!< in order of time
};

/** Holds any detector's suspicions against the ground truth. It knows no protocol. */
class DetectorChecker
{
  public:
    /** The roster and the truth must outlive the checker. */
    DetectorChecker(const Roster& roster, const GroundTruth& truth);

    /** Counts the local bound from this time for earlier crashes, while hosts await admission. */
    void SetWarmUp(DomainId domain, Nanos end);

    /** Has the witness of a false suspicion end with what this says at that moment. */
    void SetEvidence(std::function<std::string(HostId observer, HostId subject)> describe);

    /**
     * @param onSilence a timeout caused it, so the incarnation is only the last that the observer
     *        knew of; if the host has been up since before the observer, it is a mistake
     */
    void OnSuspect(HostId observer,
                   HostId subject,
                   Incarnation incarnation,
                   Nanos now,
                   bool onSilence = false);
    void OnTrust(HostId observer, HostId subject, Incarnation incarnation, Nanos now);
    /** Forgets a host's opinions. Call it before the truth records the crash. */
    void OnObserverCrash(HostId observer, Nanos now);

    /** An incarnation has halted itself, so its crash is the detector's doing and no sample. */
    void OnSelfHalt(HostId host, Incarnation incarnation);

    /** The findings if the run ended now. */
    DetectorFindings Judge(Nanos now, Expectations& expectations) const;

  private:
    /** What one observer thinks of one subject. */
    struct Opinion
    {
        Nanos suspectedSince = NEVER;
        Incarnation incarnation = 0;
        uint32_t reported : 31; //!< how many of the subject's crashes are accounted for
        uint32_t mistaken : 1;
    };

    /** One observer, subject and time. */
    struct Case
    {
        HostId observer;
        HostId subject;
        Nanos time{};
        Nanos length{};
    };

    struct Mistake : Case
    {
        std::string evidence;
    };

    struct Samples
    {
        Distribution detection;
        Distribution revelation;
        Distribution mistake;
    };

    struct Measurements
    {
        std::array<Samples, 2> byDistance; //!< local, remote
        std::map<DomainId, Case> slowestLocal;
    };

    class Trial;

    Opinion& GetOpinion(HostId observer, HostId subject);
    Samples& GetSamples(Measurements& measured, HostId observer, HostId subject) const;
    void Measure(const Case& end,
                 const Opinion& opinion,
                 uint32_t crashes,
                 bool withdrawnAtOnce,
                 Measurements& into) const;

    const Roster& m_roster;
    const GroundTruth& m_truth;
    std::vector<std::vector<Opinion>> m_opinions; //!< by subject, once it is suspected
    std::vector<HostId> m_suspectedSubjects;
    std::vector<Nanos> m_warmUps; //!< by domain
    std::set<std::pair<HostId, Incarnation>> m_selfHalts;
    std::function<std::string(HostId, HostId)> m_describeEvidence;
    std::optional<Mistake> m_firstMistake;
    std::optional<Mistake> m_firstLocalMistake;
    Measurements m_measured;
};

} // namespace ns3::ft

#endif // FT_DETECTOR_CHECKER_H
