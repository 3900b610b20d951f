// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CONSENSUS_PROCESS_H
#define FT_CONSENSUS_PROCESS_H

#include "ns3/ft-reliable-process.h"
#include "ns3/ft-sequence-core.h"

namespace ns3::ft
{

/** What a ConsensusProcess tells its user and the monitors. */
class ConsensusObserver
{
  public:
    virtual ~ConsensusObserver() = default;
    /** The user may propose from within it. */
    virtual void OnDecide(const Decision& decision) = 0;
    virtual void OnStep(uint64_t instance, const ConsensusMessage& message) = 0;
    virtual void OnSkip(uint64_t instance, HostId voter, Incarnation incarnation) = 0;
    virtual void OnSend(HostId to, std::string_view message) = 0;
    virtual void OnReceive(HostId from, std::string_view message) = 0;
};

/** A sequence of consensus instances over reliable links, on any failure detector. */
class ConsensusProcess : public ReliableProcess, private SequenceLinks
{
  public:
    ConsensusProcess(SequenceCore::Setup setup,
                     const LinkPolicy& policy,
                     ConsensusObserver& observer,
                     HostGroup members = {});

    /** Proposes for the sequence's next instance. */
    void Propose(const std::string& value);
    const SequenceCore& GetSequence() const;

  private:
    void OnMessage(HostId from, std::string_view message) override;
    void OnReturn(HostId host, Incarnation incarnation) override;
    void OnSuspicion(HostId host) override;

    using ReliableProcess::Send;
    void Send(uint32_t rank, const Payload& message) override;
    bool IsSuspected(uint32_t rank, Incarnation incarnation) const override;
    bool HasGivenUp(uint32_t rank) const override;
    Nanos GetRoundTrip(uint32_t rank) const override;
    void HearOf(uint32_t rank, Incarnation incarnation) override;
    void OnStep(uint64_t instance, const ConsensusMessage& message) override;
    void OnSkip(uint64_t instance, uint32_t rank, Incarnation incarnation) override;

    void Publish();

    ConsensusObserver& m_observer;
    SequenceCore m_sequence;
    bool m_publishing = false;
};

} // namespace ns3::ft

#endif // FT_CONSENSUS_PROCESS_H
