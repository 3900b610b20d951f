// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RESOLUTION_H
#define FT_RESOLUTION_H

#include "ns3/ft-error.h"
#include "ns3/nstime.h"

namespace ns3::ft
{

/**
 * Throws an InputError unless the simulator counts nanoseconds. With a coarser unit a timer fires
 * before it is due, again and again; with a finer one the module's longest times overflow.
 */
inline void
RequireNanoseconds()
{
    if (Time::GetResolution() != Time::NS)
    {
        Refuse("fault-tolerance needs ns-3's default time resolution of nanoseconds; take out the "
               "call of Time::SetResolution, or give it Time::NS");
    }
}

} // namespace ns3::ft

#endif // FT_RESOLUTION_H
