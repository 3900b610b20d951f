// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CHANDRA_TOUEG_CORE_H
#define FT_CHANDRA_TOUEG_CORE_H

#include "ns3/ft-consensus-core.h"

#include <map>
#include <optional>

namespace ns3::ft
{

/**
 * Chandra and Toueg's rotating coordinator, for an eventually strong detector.
 *
 * In round r, process r mod n gathers a quorum of estimates and proposes the latest; the others
 * ack it, or nack if they suspect the coordinator; a quorum of acks decides.
 */
class ChandraTouegCore : public ConsensusCore
{
  public:
    /** The kinds of its messages. */
    enum Kind : uint8_t
    {
        ESTIMATE,
        PROPOSAL,
        ACK,
        NACK,
        ABORT,
    };

    /**
     * @param quorum a majority of the processes
     * @param waits after its ack a process waits for the decision, an abort or a suspicion; if
     *        not, it goes on to the next round, as published
     */
    ChandraTouegCore(uint32_t quorum, bool waits);

    void Propose(std::string value, ConsensusContext& context) override;
    void Receive(ProcessId from, ConsensusMessage message, ConsensusContext& context) override;
    void Advance(ConsensusContext& context) override;

    /** Orders states, so that an explorer can tell them apart. */
    bool operator<(const ChandraTouegCore& other) const;

  private:
    /** What has been heard of a round that is not over. */
    struct Round
    {
        uint32_t estimates = 0;
        StampedValue latest;
        std::optional<std::string> proposal;
        uint32_t acks = 0;
        uint32_t nacks = 0;
        bool aborted = false;

        bool operator<(const Round& other) const;
    };

    ProcessId GetCoordinator(const ConsensusContext& context) const;
    void BeginRound(ConsensusContext& context);
    /** These two give true when the round is over. */
    bool Coordinate(Round& round, ConsensusContext& context);
    bool Follow(const Round& round, ConsensusContext& context);

    uint32_t m_quorum;
    bool m_waits;
    StampedValue m_estimate;
    uint32_t m_round = 0;
    std::map<uint32_t, Round> m_rounds;
};

} // namespace ns3::ft

#endif // FT_CHANDRA_TOUEG_CORE_H
