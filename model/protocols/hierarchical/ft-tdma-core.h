// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TDMA_CORE_H
#define FT_TDMA_CORE_H

#include "ns3/ft-tdma-plan.h"

#include <functional>
#include <optional>

namespace ns3::ft
{

/** What a TDMA device is doing. */
enum class TdmaState : uint8_t
{
    DEAD,
    IDLE,       //!< its host is silent; it only keeps in step
    LISTENING,  //!< for a frame to join, or for enough silence to found one
    CONTENDING, //!< for one slot after another
    MEMBER,
    REFUSED, //!< the frame is full
};

/** The state as traces name it. */
const char* GetName(TdmaState state);

/** How a device gets its slot. */
struct SlotRule
{
    bool fixed = false;    //!< the slot is the device's id
    bool countdown = true; //!< if not, it takes the first silent slot, as in the paper
};

/**
 * A TDMA device's access to the medium, free of any radio or simulator.
 *
 * Times are on the device's clock, whose reading means nothing to others: the frame's phase comes
 * from the last heartbeat that was heard or sent.
 */
class TdmaCore
{
  public:
    /** What to put on the air now. */
    enum class Transmission : uint8_t
    {
        NONE,
        BURST,
        HEARTBEAT,
    };

    /**
     * @param id unique in the domain, and less than the number of its devices
     * @param draw gives a random number from 0 to below 1
     */
    TdmaCore(const TdmaPlan& plan,
             SlotRule rule,
             uint32_t id,
             std::function<double()> draw,
             Nanos now);

    /** The host shows that it is alive. */
    void Kick(Nanos now);
    /** Gives up the slot, until the next kick. */
    void Leave();
    /** A heartbeat has ended, at this position in its sender's frame. */
    void OnHeartbeat(Nanos position, Nanos now);
    /** Something was on the air, decoded or not. */
    void OnEnergy(Nanos now);
    /** Call it at GetNextWake, with the radio's carrier sense. */
    Transmission Wake(Nanos now, bool busy);

    Nanos GetNextWake() const
    {
        return m_wake;
    }

    TdmaState GetState() const
    {
        return m_state;
    }

    /** The slot that a member holds. */
    std::optional<uint32_t> GetSlot() const;
    /** The position of a time in the frame. */
    Nanos GetPosition(Nanos time) const;

  private:
    enum class Step : uint8_t
    {
        AWAIT_SLOT,
        LISTEN,
        COUNT_DOWN,
        SAMPLE_BIT,
        SEND,
    };

    bool IsInStep(Nanos now) const;
    Nanos GetSlotStart() const;
    void Seek(Nanos now);
    void AwaitSlot(int64_t slot);
    void BeginFounding(Nanos now);
    void BeginSlot(Nanos now);
    void Withdraw(Nanos now);
    Transmission Listen(Nanos now);
    Transmission CountDown();
    Transmission Send(Nanos now);

    TdmaPlan m_plan;
    SlotRule m_rule;
    uint32_t m_id;
    std::function<double()> m_draw;

    TdmaState m_state = TdmaState::IDLE;
    Step m_step = Step::AWAIT_SLOT;
    Nanos m_wake = NEVER;
    Nanos m_lastKick{};
    Nanos m_lastEnergy;
    std::optional<Nanos> m_lastStep;

    Nanos m_origin{};   //!< when slot 0 of some frame began
    int64_t m_slot = 0; //!< counted from the origin, on through later frames
    Nanos m_slotStart{};
    bool m_founding = false;
    uint32_t m_bitsDone = 0;
    uint32_t m_slotsTried = 0;
};

} // namespace ns3::ft

#endif // FT_TDMA_CORE_H
