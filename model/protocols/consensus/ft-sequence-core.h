// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_SEQUENCE_CORE_H
#define FT_SEQUENCE_CORE_H

#include "ns3/ft-bytes.h"
#include "ns3/ft-consensus-core.h"
#include "ns3/ft-decision-log.h"
#include "ns3/ft-nanos.h"

#include <deque>
#include <functional>

namespace ns3::ft
{

/** What a SequenceCore needs of reliable, ordered links. Hosts go by their rank in the group. */
class SequenceLinks
{
  public:
    virtual ~SequenceLinks() = default;
    virtual void Send(uint32_t rank, const Payload& message) = 0;
    virtual bool IsSuspected(uint32_t rank, Incarnation incarnation) const = 0;
    /** Whether messages for the host's last incarnation are being dropped. */
    virtual bool HasGivenUp(uint32_t rank) const = 0;
    /** NEVER until one has been measured. */
    virtual Nanos GetRoundTrip(uint32_t rank) const = 0;
    /** A decision has shown that this incarnation exists. */
    virtual void HearOf(uint32_t rank, Incarnation incarnation) = 0;
    /** The algorithm is about to send a message, to one process or to all. */
    virtual void OnStep(uint64_t instance, const ConsensusMessage& message) = 0;
    /** The algorithm has asked about a voter, and is told that it is suspected. */
    virtual void OnSkip(uint64_t instance, uint32_t rank, Incarnation incarnation) = 0;
};

/** The outcome of an instance. */
struct Decision
{
    uint64_t instance = 0;
    std::string value;
    uint32_t rounds = 0;
};

/**
 * One host's part in a sequence of consensus instances, as a state machine.
 *
 * It runs one ConsensusCore at a time, in a slot. Each slot decides a Decree, which fixes the
 * voters and the coordinators of the next. Every host concludes the slots in order, relays each
 * outcome to all, and keeps it until a later decree says that all have it.
 *
 * A host that has restarted neither votes nor decides until a decree names its new incarnation and
 * it holds every outcome that is still kept. From then on the group keeps outcomes for it, and it
 * for the group, so no restart leaves a gap. If no value is waiting, the others spend a slot on
 * that alone; such a slot is no instance.
 */
class SequenceCore : private ConsensusContext
{
  public:
    /** What stays the same through an incarnation. */
    struct Setup
    {
        uint32_t size = 1;
        uint32_t rank = 0;
        Incarnation incarnation = 0;
        std::function<std::unique_ptr<ConsensusCore>()> createCore;
        /** If set, the coordinators are ranked by their round trip to so many others. */
        std::optional<uint32_t> adaptTo{};
    };

    /** What comes before the value in a message. */
    struct Heading
    {
        uint64_t slot = 0;
        bool isOutcome = false;
        uint64_t subject = 0; //!< an outcome's instance, or else the kind
        uint32_t round = 0;
        uint32_t stamp = 0; //!< in an outcome, the sender's reach in microseconds
        std::string_view value{};
    };

    /** Nothing if the bytes are too few. */
    static std::optional<Heading> ReadHeading(std::string_view bytes);

    SequenceCore(Setup setup, SequenceLinks& links);

    /** The first instance for which this host has neither a proposal nor a decision. */
    uint64_t GetNextInstance() const;
    /** Proposes for that instance. */
    void Propose(std::string value);
    void Receive(uint32_t rank, std::string_view bytes);
    void OnSuspicion();
    /** A host is back, and has missed messages. */
    void OnReturn(uint32_t rank, Incarnation incarnation);
    /** The next decision for the user. Instances only rise. */
    std::optional<Decision> TakeDecision();

    /** Whether this incarnation takes part in the present slot. */
    bool IsVoter() const;
    /** The ranks in the order in which they coordinate the present slot. */
    const std::vector<uint32_t>& GetOrder() const;
    /** For each rank, the incarnation that votes in the present slot. */
    const std::vector<Incarnation>& GetVoters() const;
    /** How many outcomes it keeps. */
    std::size_t CountKept() const;

  private:
    /** An algorithm's message that waits for this host to propose in its slot. */
    struct Waiting
    {
        uint64_t slot;
        uint32_t rank;
        ConsensusMessage message;
    };

    uint32_t GetSize() const override;
    ProcessId GetSelf() const override;
    bool IsSuspected(ProcessId process) const override;
    void Send(ProcessId to, const ConsensusMessage& message) override;
    void SendToAll(const ConsensusMessage& message) override;
    void Decide(const std::string& value, uint32_t rounds) override;

    Payload Encode(const ConsensusMessage& message) const;
    Payload Encode(const Outcome& outcome) const;
    void SendToOthers(const Payload& message);
    void ReceiveOutcome(uint32_t rank, const Heading& heading);
    Outcome Decode(uint64_t slot, uint64_t instance, uint32_t rounds, std::string_view bytes) const;
    void Feed(uint32_t rank, ConsensusMessage message);
    void Settle();
    void OpenSlot();
    void JoinAt(const Outcome& outcome);
    void Conclude(const Outcome& outcome);
    void Deliver(const Outcome& outcome);
    void Install(const Decree& decree);
    void Welcome(uint32_t rank, Incarnation incarnation);
    void SendLog(uint32_t rank);
    uint64_t FindOldestNeeded() const;
    Nanos MeasureReach() const;
    std::vector<uint32_t> ChooseLeaders() const;

    Setup m_setup;
    SequenceLinks& m_links;

    uint64_t m_slot = 0;
    uint64_t m_instance = 0; //!< that the slot decides, if it decides a value
    std::unique_ptr<ConsensusCore> m_core;
    bool m_decided = false; //!< the core has, and is not called again
    std::vector<Waiting> m_inbox;
    DecisionLog m_log;
    uint64_t m_oldestNeeded = 0;

    std::vector<uint32_t> m_order;
    std::vector<ProcessId> m_places; //!< by rank, as are the next four
    std::vector<Incarnation> m_voters;
    std::vector<Incarnation> m_incarnations;
    std::vector<uint64_t> m_concluded; //!< one past the last outcome that the host has relayed
    std::vector<Nanos> m_reaches;
    bool m_hostWaitsToVote = false;

    std::deque<std::string> m_proposals; //!< for m_instance and those after it
    std::deque<Decision> m_decisions;
    uint64_t m_undelivered = 0;
};

} // namespace ns3::ft

#endif // FT_SEQUENCE_CORE_H
