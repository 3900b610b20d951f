// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_MESSAGE_RECORDER_H
#define FT_MESSAGE_RECORDER_H

#include "ns3/ft-consensus-algorithm.h"
#include "ns3/ft-ids.h"
#include "ns3/ft-summary.h"

#include <deque>

namespace ns3::ft
{

/**
 * Keeps the sends and the receipts of one consensus instance, for messages.csv.
 *
 * Messages name a slot, not an instance. Each slot replaces the one before until the instance is
 * over; nobody sends for the next slot before that shows. It also remembers the latest messages of
 * any slot, so that it can turn to an instance that has just gone wrong.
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
    /** Keeps a recent instance, which began at that time, in place of the one so far. */
    void TurnTo(uint64_t instance, Nanos start);
    uint64_t GetInstance() const;
    void AddTo(Summary& report) const;
    void Write(const std::string& path) const;

  private:
    struct Sighting
    {
        Nanos time;
        uint64_t slot;
        uint64_t subject; //!< an outcome's instance, or else the kind
        HostId sender;
        HostId receiver;
        uint32_t round;
        bool received;
        bool isOutcome;
    };

    void Keep(const Sighting& sighting);

    uint64_t m_instance;
    Ptr<const ConsensusAlgorithm> m_algorithm;
    uint64_t m_reached = 0;
    uint64_t m_slot = 0;
    std::vector<Sighting> m_sightings;
    std::deque<Sighting> m_recent;
    bool m_truncated = false;
};

} // namespace ns3::ft

#endif // FT_MESSAGE_RECORDER_H
