// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CONSENSUS_APPLICATION_H
#define FT_CONSENSUS_APPLICATION_H

#include "ns3/ft-consensus-algorithm.h"
#include "ns3/ft-consensus-process.h"
#include "ns3/ft-datagram-environment.h"

namespace ns3::ft
{

/**
 * Runs a ConsensusProcess on a simulated host.
 *
 * Every host of the group proposes for each instance, and each learns the decisions in order
 * through the Decide trace source. A ConsensusHelper installs it.
 */
class ConsensusApplication : public HostApplication, private ConsensusObserver
{
  public:
    /** The longest value. */
    static constexpr std::size_t MAX_VALUE_BYTES = 1 << 20;
    /** The largest group. Each instance costs n * n messages. */
    static constexpr uint32_t MAX_HOSTS = 2048;

    /** Signature of the Propose trace source. */
    using ProposeCallback = void (*)(HostId host, uint64_t instance, const std::string& value);
    /** Signature of the Decide trace source. */
    using DecideCallback = void (*)(HostId host, const Decision& decision);
    /** Signature of the Step trace source. */
    using StepCallback = void (*)(HostId host, uint64_t instance, const ConsensusMessage& message);
    /** Signature of the Skip trace source. */
    using SkipCallback = void (*)(HostId host, uint64_t instance, HostId voter, Incarnation which);
    /** Signature of the Send and Receive trace sources. SequenceCore::ReadHeading reads it. */
    using MessageCallback = void (*)(HostId sender, HostId receiver, std::string_view message);
    /** Signature of the Tx trace source. */
    using TxCallback = void (*)(HostId host, HostId to, Ptr<const Packet> payload);

    static TypeId GetTypeId();
    ConsensusApplication();

    /** Throws an InputError if the algorithm cannot keep its promise on this detector. */
    void Configure(Ptr<ConsensusAlgorithm> algorithm,
                   Ptr<FailureDetector> detector,
                   const HostGroup& group);

    /** The first instance for which this host has neither a proposal nor a decision. */
    uint64_t GetNextInstance() const;
    /** Proposes any bytes for that instance. A host that is down proposes nothing. */
    void Propose(std::string value);

    /** False while the host is down, and after a restart until the group has readmitted it. */
    bool IsVoter() const;
    /** The hosts in the order in which they coordinate, as this one last learnt it. */
    std::vector<HostId> GetCoordinators() const;
    /** Whether this host, as a voter, counts that incarnation of a host among the voters. */
    bool CountsAsVoter(HostId host, Incarnation incarnation) const;
    /** How many past decisions it keeps for other hosts. */
    std::size_t CountKeptDecisions() const;
    /** The links of its last incarnation. It must have started. */
    const LinkCore& GetLinks() const;
    /** Over all its incarnations. */
    LinkTraffic GetTraffic() const;
    Ptr<FailureDetector> GetDetector() const;
    /** For the monitor: the instance whose messages it records. */
    uint64_t GetRecordedInstance() const;

  protected:
    void OnStart() override;
    void DoDispose() override;

  private:
    void OnDecide(const Decision& decision) override;
    void OnStep(uint64_t instance, const ConsensusMessage& message) override;
    void OnSkip(uint64_t instance, HostId voter, Incarnation incarnation) override;
    void OnSend(HostId to, std::string_view message) override;
    void OnReceive(HostId from, std::string_view message) override;

    void CheckDetector() const;

    Ptr<ConsensusAlgorithm> m_algorithm;
    Ptr<FailureDetector> m_detector;
    HostGroup m_group;
    DatagramEnvironment m_environment;
    std::unique_ptr<ConsensusProcess> m_process;
    LinkTraffic m_earlierTraffic;

    bool m_adaptive = false;
    bool m_allowWeakDetector = false;
    uint16_t m_port = 0;
    Time m_lag;
    Time m_firstRetry;
    Time m_longestRetry;
    Time m_ackDelay;
    uint32_t m_burst = 0;
    uint32_t m_backlog = 0;
    uint32_t m_recordedInstance = 0;

    TracedCallback<HostId, uint64_t, const std::string&> m_proposeTrace;
    TracedCallback<HostId, const Decision&> m_decideTrace;
    TracedCallback<HostId, uint64_t, const ConsensusMessage&> m_stepTrace;
    TracedCallback<HostId, uint64_t, HostId, Incarnation> m_skipTrace;
    TracedCallback<HostId, HostId, std::string_view> m_sendTrace;
    TracedCallback<HostId, HostId, std::string_view> m_receiveTrace;
    TracedCallback<HostId, HostId, Ptr<const Packet>> m_txTrace;
};

} // namespace ns3::ft

#endif // FT_CONSENSUS_APPLICATION_H
