// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FEDERATION_H
#define FT_FEDERATION_H

#include "ns3/ft-churn.h"
#include "ns3/ft-experiment.h"
#include "ns3/ft-radio-monitor.h"
#include "ns3/ft-report.h"
#include "ns3/ft-scenario-expectations.h"

#include <memory>
#include <optional>

namespace ns3::ft
{

class FederationHelper;

/** The Experiment on domains of hosts, each with a failure detector. A FederationHelper makes it.
 */
class Federation : public Experiment
{
  public:
    static TypeId GetTypeId();

    using Experiment::WriteTo;
    /** Likewise, with pcap files if asked. */
    void WriteTo(const std::string& folder, bool pcap);
    AttributesInForce GetAttributesInForce() const override;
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

    Ptr<FederatedNetwork> GetNetwork() const;
    const Roster& GetRoster() const;
    /** A host's detector of its own domain; null if the detector is not hierarchical. */
    Ptr<DomainDetector> GetDomainDetector(uint32_t host) const;

  protected:
    void DoDispose() override;

  private:
    friend class FederationHelper;

    void InstallHosts(Ptr<FederatedNetwork> network, double maxDrift);
    void DrawPhases();
    void StartMonitors();
    void StartChurn(Ptr<Churn> churn);
    void OnCrash(Nanos now, HostId host, Incarnation incarnation, CrashCause cause) override;
    void OnSuspect(Nanos now,
                   HostId observer,
                   HostId subject,
                   Incarnation incarnation,
                   bool onSilence);
    void OnTrust(Nanos now, HostId observer, HostId subject, Incarnation incarnation);
    void DescribeScenario(Report& report) const;
    void JudgeDetector(Report& report) const;
    void ListCrashes(Report& report) const;
    HaltCost GetHaltCost(Nanos now) const;

    Ptr<FederatedNetwork> m_network;
    std::shared_ptr<Roster> m_roster;
    std::vector<Vertex> m_vertices;
    Ptr<Churn> m_churn;
    std::optional<ScenarioExpectations::Hierarchy> m_hierarchy;

    std::optional<DetectorChecker> m_checker;
    std::optional<TrafficMonitor> m_traffic;
    std::optional<RadioMonitor> m_radios;
    std::map<std::pair<HostId, Incarnation>, CrashCause> m_selfHalts;

    Ptr<RandomVariableStream> m_drift;
    std::optional<double> m_maxDrift; //!< if the drift comes from it, and not from the attribute
    Ptr<UniformRandomVariable> m_phases = CreateObject<UniformRandomVariable>();
    bool m_randomPhases = true;
    Time m_horizon;
};

} // namespace ns3::ft

#endif // FT_FEDERATION_H
