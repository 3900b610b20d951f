// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TRIAL_RUNNER_H
#define FT_TRIAL_RUNNER_H

#include "ns3/ft-comparison-result.h"
#include "ns3/ft-run-recording.h"
#include "ns3/ft-scenario.h"

namespace ns3::ft
{

/** A detector with all its settings. */
struct Contender
{
    std::string type; //!< as FederationHelper::SetDetectorType takes it
    Settings attributes{};

    /** A detector on no host, to ask for its period; null if it is not a RivalDetector. */
    Ptr<RivalDetector> MakeRival() const;
};

/** Thrown when an Attendant's user ends a trial, which then measures nothing. */
struct Interrupted : std::exception
{
};

/** Runs one scenario with any detector. A seed gives each the same faults, drifts and episodes. */
class TrialRunner
{
  public:
    /** Seeds count from the present RngRun. Each run has @p crashes more than the scenario's. */
    TrialRunner(const Scenario& scenario, uint32_t crashes, ComparisonResult& result);
    /** Puts the RngRun back. */
    ~TrialRunner();
    TrialRunner(const TrialRunner&) = delete;
    TrialRunner& operator=(const TrialRunner&) = delete;

    /** Simulates the scenario or, for a HeartbeatRival, replays a simulation with its period. */
    Trial Run(const Contender& contender, uint32_t seed);
    /**
     * How long Chandra-Toueg consensus takes until every live host has decided, if its first
     * coordinator crashes as the hosts propose; NEVER if the run ends first.
     */
    Nanos TimeConsensus(const Contender& contender, uint32_t seed);
    /** Sets a trial up and does not run it. The caller destroys the simulator. */
    Ptr<Federation> Build(const Contender& contender, uint32_t seed);

  private:
    /** A simulation, and what it measured. */
    struct Simulation
    {
        std::unique_ptr<RunRecording> recording;
        Trial trial;
    };

    Simulation Simulate(const Contender& contender, uint32_t seed, bool heartbeats);
    void KeepFailures(const Report& report);

    const Scenario& m_scenario;
    uint32_t m_crashes;
    ComparisonResult& m_result;
    Ptr<UniformRandomVariable> m_random;
    std::pair<Nanos, bool> m_recordedSender;   //!< period and broadcast
    std::map<uint32_t, Simulation> m_recorded; //!< by seed
    std::map<std::tuple<std::string, Settings, uint32_t>, Trial> m_simulated;
};

} // namespace ns3::ft

#endif // FT_TRIAL_RUNNER_H
