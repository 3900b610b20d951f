// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FEDERATION_H
#define FT_FEDERATION_H

#include "ns3/ft-choices.h"
#include "ns3/ft-churn.h"
#include "ns3/ft-event-log.h"
#include "ns3/ft-fault-injector.h"
#include "ns3/ft-journal.h"
#include "ns3/ft-radio-monitor.h"
#include "ns3/ft-report.h"
#include "ns3/ft-result-folder.h"
#include "ns3/ft-scenario-expectations.h"

#include <memory>
#include <optional>

namespace ns3::ft
{

class FederationHelper;

/**
 * A network with a detector on every host and the monitors around it: one experiment.
 *
 * A FederationHelper makes it. It lives until Simulator::Destroy. Under MPI, every rank makes the
 * same calls, outside any event, and gets the same report; the first writes the files.
 */
class Federation : public Object
{
  public:
    static TypeId GetTypeId();

    /** Checks the faults against the network, and schedules them. */
    void Inject(const FaultSchedule& faults);
    /** Has the run write events.csv, summary.json and, if asked, pcap files. Call it before. */
    void WriteTo(const std::string& folder, bool pcap = false);
    /** Adds to the settings that the summary lists. */
    void Note(const Settings& settings);
    /** Adds the present attributes of a protocol on top to those in force. */
    void NoteAttributes(const Object& object);
    /** Has Run refuse a choice that takes no effect, and the summary list those in force. */
    void SetChoices(Choices choices);
    AttributesInForce GetAttributesInForce() const;
    /** Fixes the random streams of clocks, churn, network, phases and detectors; gives their
     * number. */
    int64_t AssignStreams(int64_t stream);

    /** Runs the simulator for a time, then finishes. */
    Report Run(const Time& duration);
    /** Like Run, with a progress line; Ctrl-C gives the results so far, marked incomplete. */
    Report RunAttended(const Time& duration);
    /** Judges the run so far and publishes the files; for scripts that run the simulator. */
    Report Finish();
    /** Judges the run so far. It may go on. */
    Report GetReport() const;

    /** Lets the monitor of a protocol on top add its properties and facts to each report. */
    void AddReporter(std::function<void(Report&)> reporter);
    /** Whether the run writes a folder. */
    bool IsWriting() const;
    /** Announces a further file of the results, so that one in its way is found before the run. */
    void ReserveResult(const std::string& name);
    /** For such monitors; null if this process writes nothing. */
    EventLog* GetEventLog();
    /** For such monitors, to see what happens on every MPI rank. */
    Journal& GetJournal();
    /** For such monitors, never for a protocol. */
    const GroundTruth& GetGroundTruth() const;

    Ptr<FederatedNetwork> GetNetwork() const;
    const Roster& GetRoster() const;
    Ptr<Host> GetHost(uint32_t host) const;
    /** A host's detector of the whole federation. */
    Ptr<FailureDetector> GetDetector(uint32_t host) const;
    /** A host's detector of its own domain; null if the detector is not hierarchical. */
    Ptr<DomainDetector> GetDomainDetector(uint32_t host) const;

  protected:
    void DoDispose() override;

  private:
    friend class FederationHelper;

    void InstallHosts(Ptr<FederatedNetwork> network, double maxDrift);
    void DrawPhases();
    void StartMonitors();
    void OnCrash(Nanos now, HostId host, Incarnation incarnation, CrashCause cause);
    void OnRecover(Nanos now, HostId host, Incarnation incarnation);
    void OnSuspect(Nanos now,
                   HostId observer,
                   HostId subject,
                   Incarnation incarnation,
                   bool onSilence);
    void OnTrust(Nanos now, HostId observer, HostId subject, Incarnation incarnation);
    void DescribeScenario(Report& report) const;
    HaltCost GetHaltCost(Nanos now) const;

    Ptr<FederatedNetwork> m_network;
    std::shared_ptr<Roster> m_roster;
    FaultTargets m_targets;
    std::vector<Nanos> m_faultTimes;
    InputReport m_inputs;
    Ptr<Churn> m_churn;
    std::vector<Ptr<FailureDetector>> m_detectors;
    std::optional<ScenarioExpectations::Hierarchy> m_hierarchy;

    mutable Journal m_journal;
    std::optional<GroundTruth> m_truth;
    std::optional<DetectorChecker> m_checker;
    std::optional<TrafficMonitor> m_traffic;
    std::optional<RadioMonitor> m_radios;
    std::map<std::pair<HostId, Incarnation>, CrashCause> m_selfHalts;
    ResultFolder::Names m_resultNames{"events.csv", "vertices.csv", "links.csv"};
    std::optional<ResultFolder> m_folder;
    std::optional<EventLog> m_log;
    bool m_writes = false;
    Settings m_notes;
    Settings m_otherAttributes;
    std::optional<Choices> m_choices;
    bool m_complete = true;
    std::vector<std::function<void(Report&)>> m_reporters;

    Ptr<RandomVariableStream> m_drift;
    std::optional<double> m_maxDrift; //!< if the drift comes from it, and not from the attribute
    Ptr<UniformRandomVariable> m_phases = CreateObject<UniformRandomVariable>();
    bool m_randomPhases = true;
    Time m_horizon;
};

} // namespace ns3::ft

#endif // FT_FEDERATION_H
