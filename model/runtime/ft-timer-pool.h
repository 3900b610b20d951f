// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TIMER_POOL_H
#define FT_TIMER_POOL_H

#include "ns3/event-id.h"
#include "ns3/ft-nanos.h"
#include "ns3/object.h"

#include <vector>

namespace ns3::ft
{

/** Something with a deadline that keeps moving later, and seldom comes. */
class Pooled
{
  public:
    virtual ~Pooled() = default;
    /** Schedules an event if the deadline is near. Otherwise gives its true time, or NEVER. */
    virtual Nanos Poll(Nanos trueNow) = 0;
};

/** One simulator event that looks after many such deadlines, so that moving one costs nothing. */
class TimerPool : public Object
{
  public:
    static TypeId GetTypeId();
    /** The pool that is aggregated to an object, such as a channel; it is made on first use. */
    static Ptr<TimerPool> Of(Ptr<Object> owner);

    /** The member must outlive the simulation. */
    void Add(Pooled* member);
    /** Polls all members at this time at the latest. */
    void WakeBy(Nanos trueTime);

  private:
    void Poll();

    std::vector<Pooled*> m_members;
    Nanos m_wake = NEVER;
    EventId m_event;
};

} // namespace ns3::ft

#endif // FT_TIMER_POOL_H
