// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CONSENSUS_MONITOR_H
#define FT_CONSENSUS_MONITOR_H

#include "ns3/ft-consensus-application.h"
#include "ns3/ft-consensus-checker.h"
#include "ns3/ft-federation.h"
#include "ns3/ft-message-recorder.h"
#include "ns3/ft-mistake-ledger.h"

namespace ns3::ft
{

/**
 * Watches one group's consensus: it feeds the checker and the event log, and adds to the
 * federation's report the verdicts, the assumption that a failed run broke, and the metrics.
 */
class ConsensusMonitor : public Checker
{
  public:
    /** The applications are those of the hosts, in order. It must outlive the simulation. */
    ConsensusMonitor(Ptr<Federation> federation,
                     const HostGroup& hosts,
                     std::vector<Ptr<ConsensusApplication>> applications,
                     Ptr<ConsensusAlgorithm> algorithm);
    ConsensusMonitor(const ConsensusMonitor&) = delete;
    ConsensusMonitor& operator=(const ConsensusMonitor&) = delete;

    const ConsensusChecker& GetChecker() const;
    /** The sum over the hosts. */
    LinkTraffic GetTraffic() const;
    /** Says how many instances the run is meant to have. */
    void Plan(uint64_t instances);
    void Judge(Summary& report) const override;
    void WriteTables(const std::string& folder) const override;

  private:
    void OnPropose(Nanos now, HostId host, uint64_t instance, const std::string& value);
    void OnDecide(Nanos now,
                  HostId host,
                  uint64_t instance,
                  const std::string& value,
                  uint32_t rounds);
    void OnStep(Nanos now, uint64_t instance);
    void OnSend(Nanos now, HostId sender, HostId receiver, std::string_view message);
    void OnReceive(Nanos now, HostId sender, HostId receiver, std::string_view message);
    void OnCrash(Nanos now, HostId host, Incarnation ended, CrashCause cause);

    /** For each host, 1 if the rank that runs it finds a test true. */
    std::vector<uint64_t> FindHosts(
        const std::function<bool(const ConsensusApplication&)>& test) const;
    /** The hosts that are up, and that some live voter counts among the voters. */
    uint64_t CountVoters() const;
    void ExplainDisagreement();
    Property JudgeAgreement(const Summary& report) const;
    Property JudgeTermination(const Summary& report) const;
    std::string ExplainMistakes(const Summary& report) const;
    std::string ExplainGap(const Summary& report) const;
    std::string ExplainLostVoters(const ConsensusChecker::Obligation& obligation) const;
    std::string ExplainDetector(const Summary& report) const;
    std::string ExplainCut() const;
    std::string ExplainDelay(const ConsensusChecker::Obligation& obligation,
                             const Summary& report) const;
    Nanos GetQuietTime() const;
    Nanos GetAllowance() const;
    void AddMetrics(Summary& report, const std::string& suffix) const;

    Ptr<Federation> m_federation;
    HostGroup m_hosts;
    std::vector<Ptr<ConsensusApplication>> m_applications;
    Ptr<ConsensusAlgorithm> m_algorithm;
    ConsensusTerms m_terms;
    DetectorClass m_detectorClass;
    ConsensusChecker m_checker;
    MessageRecorder m_recorder;
    MistakeLedger m_ledger;
    std::optional<MistakeLedger::Mistake> m_cause; //!< of the first disagreement
    std::size_t m_crashesInDisagreement = 0;
    Nanos m_lastProgress{};
    uint64_t m_planned = 0;
    mutable bool m_isFirstGroup = true;
};

} // namespace ns3::ft

#endif // FT_CONSENSUS_MONITOR_H
