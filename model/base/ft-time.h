// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TIME_H
#define FT_TIME_H

#include "ns3/ft-nanos.h"
#include "ns3/nstime.h"
#include "ns3/simulator.h"

namespace ns3::ft
{

/** Converts the simulator's time to the cores'. */
inline Nanos
ToNanos(const Time& time)
{
    return Nanos(time.GetNanoSeconds());
}

/** Converts the cores' time to the simulator's. */
inline Time
ToTime(Nanos time)
{
    return NanoSeconds(time.count());
}

/** The simulator's own time. Protocols read their host's clock instead. */
inline Nanos
TrueNow()
{
    return ToNanos(Simulator::Now());
}

} // namespace ns3::ft

#endif // FT_TIME_H
