// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_OUTPUT_QUEUE_H
#define FT_OUTPUT_QUEUE_H

#include "ns3/ft-nanos.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace ns3::ft
{

/**
 * One direction of a cable: a first-in first-out queue that drops at its tail, and a transmitter.
 *
 * It knows nothing of ns-3 and holds no frames. It works out when each will leave as soon as it
 * comes, and makes up for the cross traffic since the last one, so neither needs an event.
 * The times that it is given must not go back.
 */
class OutputQueue
{
  public:
    /** When a frame is on the wire. */
    struct Turn
    {
        Nanos start{};
        Nanos end{};
    };

    /** Other people's traffic, in bursts of one length that each take a frame's place. */
    struct Load
    {
        Nanos burst{};
        std::function<Nanos()> drawGap; //!< from one burst's coming to the next
    };

    /**
     * @param capacity how many frames can wait behind the one on the wire
     * @param gap the silence between two frames
     */
    OutputQueue(uint32_t capacity, Nanos gap);

    void SetLoad(Load load);
    /** The turn of a frame that comes now and lasts so long; nothing if the queue is full. */
    std::optional<Turn> Admit(Nanos now, Nanos length);
    /** Going off empties the queue, and no bursts come until it is on again. */
    void SetOn(Nanos now, bool on);
    /** How many bursts have been admitted. */
    uint64_t CountBursts(Nanos now);

  private:
    void CatchUp(Nanos now);
    std::optional<Turn> Append(Nanos now, Nanos length);

    uint32_t m_capacity;
    Nanos m_gap;
    Nanos m_freeFrom{};
    std::vector<Nanos> m_starts; //!< of the frames that had to wait
    std::size_t m_started = 0;   //!< how many of those wait no more
    bool m_on = true;
    Load m_load;
    std::optional<Nanos> m_nextBurst;
    uint64_t m_bursts = 0;
};

} // namespace ns3::ft

#endif // FT_OUTPUT_QUEUE_H
