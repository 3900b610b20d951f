// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_QUORUM_CORE_H
#define FT_QUORUM_CORE_H

#include "ns3/ft-consensus-core.h"

#include <map>

namespace ns3::ft
{

/**
 * Consensus in two message delays on a perfect detector, bearing t crashes.
 *
 * The coordinator sends its value, and each process adopts it and echoes it to all. Either t + 1
 * echoes or those of every unsuspected process decide. Only the coordinator's crash ends a round;
 * the next one takes the latest estimate of all the processes that it does not suspect.
 */
class QuorumCore : public ConsensusCore
{
  public:
    /** The kinds of its messages. The coordinator's proposal is the first echo of its round. */
    enum Kind : uint8_t
    {
        ESTIMATE,
        ECHO_VALUE,
    };

    explicit QuorumCore(uint32_t crashesBorne);

    void Propose(std::string value, ConsensusContext& context) override;
    void Receive(ProcessId from, ConsensusMessage message, ConsensusContext& context) override;
    void Advance(ConsensusContext& context) override;

    /** Orders states, so that an explorer can tell them apart. */
    bool operator<(const QuorumCore& other) const;

  private:
    struct Echoes
    {
        std::string value;
        RollCall senders;

        bool operator<(const Echoes& other) const;
    };

    void Adopt(std::string value, ConsensusContext& context);

    uint32_t m_crashesBorne;
    StampedValue m_estimate;
    uint32_t m_round = 0;
    std::map<uint32_t, Echoes> m_echoes; //!< by round
    // For the one round that this process may coordinate.
    RollCall m_reporters;
    StampedValue m_latestReported;
};

} // namespace ns3::ft

#endif // FT_QUORUM_CORE_H
