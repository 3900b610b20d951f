// SPDX-License-Identifier: GPL-2.0-only

#include "ft-tdma-core.h"

#include <algorithm>
#include <array>
#include <utility>

namespace ns3::ft
{

namespace
{

Nanos
Modulo(Nanos time, Nanos length)
{
    return (time % length + length) % length;
}

} // namespace

const char*
GetName(TdmaState state)
{
    constexpr std::array NAMES = {"dead", "idle", "listening", "contending", "member", "refused"};
    return NAMES.at(static_cast<std::size_t>(state));
}

TdmaCore::TdmaCore(const TdmaPlan& plan,
                   SlotRule rule,
                   uint32_t id,
                   std::function<double()> draw,
                   Nanos now)
    : m_plan(plan),
      m_rule(rule),
      m_id(id),
      m_draw(std::move(draw)),
      m_lastEnergy(now)
{
}

std::optional<uint32_t>
TdmaCore::GetSlot() const
{
    return m_state == TdmaState::MEMBER ? std::optional<uint32_t>(m_slot % m_plan.slots)
                                        : std::nullopt;
}

Nanos
TdmaCore::GetPosition(Nanos time) const
{
    return Modulo(time - m_origin, m_plan.GetFrameLength());
}

bool
TdmaCore::IsInStep(Nanos now) const
{
    return m_lastStep && now - *m_lastStep <= m_plan.stepLife;
}

Nanos
TdmaCore::GetSlotStart() const
{
    return m_origin + m_slot * m_plan.slotLength;
}

void
TdmaCore::Kick(Nanos now)
{
    m_lastKick = now;
    if (m_state == TdmaState::IDLE)
    {
        Seek(now);
    }
}

void
TdmaCore::Leave()
{
    m_state = TdmaState::IDLE;
    m_wake = NEVER;
}

void
TdmaCore::OnEnergy(Nanos now)
{
    m_lastEnergy = now;
}

void
TdmaCore::OnHeartbeat(Nanos position, Nanos now)
{
    // Whoever spoke last is the reference, so no crash can take the reference away.
    const Nanos frame = m_plan.GetFrameLength();
    m_origin += Modulo(now - position - m_origin + frame / 2, frame) - frame / 2;
    m_lastStep = now;
    m_lastEnergy = now;
    if (m_state == TdmaState::LISTENING || (m_state == TdmaState::CONTENDING && m_founding))
    {
        Seek(now);
    }
}

void
TdmaCore::Seek(Nanos now)
{
    m_slotsTried = 0;
    m_founding = false;
    if (m_rule.fixed && m_id >= m_plan.slots)
    {
        m_state = TdmaState::REFUSED;
        m_wake = NEVER;
    }
    else if (IsInStep(now))
    {
        m_state = TdmaState::CONTENDING;
        m_origin = now - GetPosition(now);
        const int64_t first = m_rule.fixed ? m_id : static_cast<int64_t>(m_draw() * m_plan.slots);
        AwaitSlot(m_origin + first * m_plan.slotLength < now ? first + m_plan.slots : first);
    }
    else
    {
        m_state = TdmaState::LISTENING;
        m_wake = std::max(now, m_lastEnergy + m_plan.silence);
    }
}

void
TdmaCore::AwaitSlot(int64_t slot)
{
    m_slot = slot;
    m_step = Step::AWAIT_SLOT;
    m_wake = GetSlotStart();
}

void
TdmaCore::BeginFounding(Nanos now)
{
    // Those who end this wait unaware of each other do so within microseconds: they are in step.
    m_state = TdmaState::CONTENDING;
    m_founding = true;
    m_slot = m_rule.fixed ? m_id : 0;
    m_slotStart = now + m_plan.contentionEnd;
    m_step = Step::LISTEN;
    m_wake = now;
}

void
TdmaCore::BeginSlot(Nanos now)
{
    m_slotStart = GetSlotStart();
    if (m_state == TdmaState::CONTENDING && !IsInStep(now))
    {
        Seek(now);
    }
    else if (m_state == TdmaState::MEMBER || m_rule.fixed)
    {
        m_step = Step::SEND;
        m_wake = m_slotStart + m_plan.heartbeatAt;
    }
    else
    {
        m_step = Step::LISTEN;
        m_wake = m_slotStart + m_plan.heartbeatAt - m_plan.guard;
    }
}

void
TdmaCore::Withdraw(Nanos now)
{
    m_lastEnergy = now;
    if (m_founding)
    {
        Seek(now);
    }
    else if (++m_slotsTried < 2 * m_plan.slots)
    {
        // Twice round, since a host that restarts again and again can win several slots in turn.
        AwaitSlot(m_slot + 1);
    }
    else
    {
        m_state = TdmaState::REFUSED;
        m_wake = NEVER;
    }
}

TdmaCore::Transmission
TdmaCore::Listen(Nanos now)
{
    const Nanos end = m_slotStart + m_plan.countdownAt;
    if (now < end)
    {
        m_wake = std::min(now + m_plan.sampleInterval, end);
        return Transmission::NONE;
    }
    m_bitsDone = m_rule.countdown ? 0 : m_plan.bits;
    return CountDown();
}

TdmaCore::Transmission
TdmaCore::CountDown()
{
    // A radio cannot hear its own collision, but it can hear a rival's 1 during its own 0.
    const auto isOne = [this](uint32_t bit) {
        return bit == 0 || (m_id >> (m_plan.bits - 1 - bit) & 1) != 0;
    };
    const bool sends = m_bitsDone < m_plan.bits && isOne(m_bitsDone);
    m_bitsDone = std::min(m_bitsDone + 1, m_plan.bits);
    m_wake = m_slotStart + m_plan.countdownAt + m_bitsDone * m_plan.bitLength;
    if (m_bitsDone == m_plan.bits)
    {
        m_step = Step::SEND;
    }
    else if (!isOne(m_bitsDone))
    {
        m_step = Step::SAMPLE_BIT;
        m_wake += m_plan.bitLength / 2;
    }
    else
    {
        m_step = Step::COUNT_DOWN;
    }
    return sends ? Transmission::BURST : Transmission::NONE;
}

TdmaCore::Transmission
TdmaCore::Send(Nanos now)
{
    if (std::exchange(m_founding, false))
    {
        m_origin = m_slotStart - m_slot * m_plan.slotLength;
    }
    m_state = TdmaState::MEMBER;
    m_lastStep = now;
    m_lastEnergy = now;
    AwaitSlot(m_slot + m_plan.slots);
    return Transmission::HEARTBEAT;
}

TdmaCore::Transmission
TdmaCore::Wake(Nanos now, bool busy)
{
    if (now - m_lastKick > m_plan.watchdog)
    {
        Leave();
        return Transmission::NONE;
    }
    if (m_state == TdmaState::LISTENING)
    {
        now < m_lastEnergy + m_plan.silence ? Seek(now) : BeginFounding(now);
        return Transmission::NONE;
    }
    if (busy && (m_step == Step::LISTEN || m_step == Step::SAMPLE_BIT))
    {
        Withdraw(now);
        return Transmission::NONE;
    }
    switch (m_step)
    {
    case Step::AWAIT_SLOT:
        BeginSlot(now);
        return Transmission::NONE;
    case Step::LISTEN:
        return Listen(now);
    case Step::SEND:
        return Send(now);
    default:
        return CountDown();
    }
}

} // namespace ns3::ft
