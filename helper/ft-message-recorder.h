// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_MESSAGE_RECORDER_H
#define FT_MESSAGE_RECORDER_H

#include "ns3/ft-consensus-algorithm.h"
#include "ns3/ft-ids.h"
#include "ns3/ft-report.h"

namespace ns3::ft
{

/**
 * Keeps the sends and the receipts of one consensus instance, for messages.csv.
 *
 * Messages name a slot, not an instance. Each slot replaces the one before until the instance is
 * over; nobody sends for the next slot before that shows.
 */
class MessageRecorder
{
  public:
    /** It keeps the earliest so many sends and receipts. */
    static constexpr std::size_t MOST_SIGHTINGS = 50'000;

    MessageRecorder(uint64_t instance, Ptr<const ConsensusAlgorithm> algorithm);

    void OnMessage(Nanos now,
                   bool received,
                   HostId sender,
                   HostId receiver,
                   std::string_view message);
    /** Some host is known to have got as far as this instance. */
    void OnReached(uint64_t instance);
    void AddTo(Report& report) const;

  private:
    uint64_t m_instance;
    Ptr<const ConsensusAlgorithm> m_algorithm;
    uint64_t m_reached = 0;
    uint64_t m_slot = 0;
    std::vector<MessageSighting> m_sightings;
    bool m_truncated = false;
};

} // namespace ns3::ft

#endif // FT_MESSAGE_RECORDER_H
