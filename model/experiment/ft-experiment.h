// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_EXPERIMENT_H
#define FT_EXPERIMENT_H

#include "ns3/ft-choices.h"
#include "ns3/ft-event-log.h"
#include "ns3/ft-failure-detector.h"
#include "ns3/ft-fault-injector.h"
#include "ns3/ft-fault-log.h"
#include "ns3/ft-ground-truth.h"
#include "ns3/ft-input-report.h"
#include "ns3/ft-journal.h"
#include "ns3/ft-result-folder.h"

namespace ns3::ft
{

class FateRecorder;

/**
 * What all runs have in common: the hosts and their faults, the ground truth, the stream of events
 * with its checkers, the result folder and the run loop. Federation and Election are its kinds.
 *
 * It lives until Simulator::Destroy. Under MPI, every rank makes the same calls, outside any event,
 * and gets the same report; the first writes the files.
 */
class Experiment : public Object
{
  public:
    static TypeId GetTypeId();
    Experiment();

    /** Checks the faults against the network, and schedules them. */
    void Inject(const FaultSchedule& faults);
    /** The hosts that a schedule's cell would name, such as "0-4 domain:Oslo", by position. */
    HostSet FindHosts(const std::string& text) const;
    /** Says whom a schedule means by "leader": a host's position, or nothing if none leads. */
    void SetLeaderFinder(std::function<std::optional<uint32_t>()> find);
    /** Has the run write events.csv, summary.json and its tables. Call it before the run. */
    virtual void WriteTo(const std::string& folder);
    /** Adds a checker, which gets every event, and adds its verdicts and metrics to each report. */
    void AddChecker(std::shared_ptr<Checker> checker);
    /** Adds to the settings that the summary lists. */
    void Note(const Settings& settings);
    /** Adds the present attributes of a protocol on top to those in force. */
    void NoteAttributes(const Object& object);
    /** Has Run refuse a choice that takes no effect, and the summary list those in force. */
    void SetChoices(Choices choices);
    /** The attributes that shape the run. */
    virtual AttributesInForce GetAttributesInForce() const;

    // For checkers, never for a protocol.

    bool IsWriting() const;
    /** Announces a further file of the results, so that one in its way is found before the run. */
    void ReserveResult(const std::string& name);
    EventLog& GetEventLog();
    /** To see what happens on every MPI rank. */
    Journal& GetJournal();
    const GroundTruth& GetGroundTruth() const;
    /** The faults in force, and those that have struck. */
    const FaultInjector& GetFaults() const;
    const FaultNames& GetNames() const;

    /** By its number in a federation, or its position in an election. */
    Ptr<Host> GetHost(uint32_t host) const;
    /** A host's detector of all hosts. Throws an InputError if this kind of run has none. */
    Ptr<FailureDetector> GetDetector(uint32_t host) const;

  protected:
    void DoDispose() override;

    /** Starts to watch the hosts of m_targets. */
    void WatchHosts();
    /** Hears of the faults of a schedule once they have been checked. */
    virtual void OnPlan(const std::vector<PlannedFault>& plan);
    /** Hears of a fault just before it strikes or ends. */
    virtual void OnFault(const PlannedFault& fault, bool ends);
    virtual void OnCrash(Nanos now, HostId position, Incarnation ended, CrashCause cause);
    virtual Nanos GetTime() const;
    /** Runs the simulator for a time. */
    void Simulate(const Time& duration);
    /** Fills in the scenario, the settings and the extent of the run. */
    void Describe(ExperimentSummary& summary) const;
    void RunCheckers(Summary& summary) const;
    /** Null unless this process writes the files, and has not yet done so. */
    ResultFolder* GetFolder();
    /** Closes the events, has the checkers write their tables, and publishes the folder. */
    void Commit(const std::string& summary);

    std::string m_topology = "own network";
    InputReport m_inputs;
    FaultTargets m_targets;
    std::vector<Ptr<FailureDetector>> m_detectors;
    FaultInjector m_injector;
    FaultLog m_faultLog;
    std::shared_ptr<FateRecorder> m_fates; //!< null unless RecordFates is set
    std::vector<Nanos> m_faultTimes;
    GroundTruth m_truth{0};
    mutable Journal m_journal;
    mutable EventLog m_events;
    bool m_complete = true;

  private:
    void OnRecover(Nanos now, HostId position, Incarnation begun);
    void OnStep(const PlannedFault& fault, FaultInjector::Step step, bool isLocal);

    Callback<void, const std::string&> m_logFault;
    bool m_recordsFates = false;
    std::vector<std::shared_ptr<Checker>> m_checkers;
    ResultFolder::Names m_resultNames{"events.csv", "injected.csv", "vertices.csv", "links.csv"};
    std::optional<ResultFolder> m_folder;
    bool m_writes = false;
    Settings m_notes;
    Settings m_otherAttributes;
    std::optional<Choices> m_choices;
};

} // namespace ns3::ft

#endif // FT_EXPERIMENT_H
