// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ROTATING_CORE_H
#define FT_ROTATING_CORE_H

#include "ns3/ft-consensus-core.h"

#include <map>

namespace ns3::ft
{

/**
 * Consensus in n rounds on a perfect detector, bearing n - 1 crashes.
 *
 * In round r process r sends its estimate, and the others adopt it or suspect r. After the round
 * of a process that stays up, all estimates are the same.
 */
class RotatingCore : public ConsensusCore
{
  public:
    void Propose(std::string value, ConsensusContext& context) override;
    void Receive(ProcessId from, ConsensusMessage message, ConsensusContext& context) override;
    void Advance(ConsensusContext& context) override;

    /** Orders states, so that an explorer can tell them apart. */
    bool operator<(const RotatingCore& other) const;

  private:
    std::string m_estimate;
    uint32_t m_round = 0;
    std::map<ProcessId, std::string> m_heard; //!< from the coordinators of rounds yet to end
};

} // namespace ns3::ft

#endif // FT_ROTATING_CORE_H
