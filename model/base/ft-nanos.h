// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_NANOS_H
#define FT_NANOS_H

#include <chrono>

namespace ns3::ft
{

/** Time in the protocol cores and checkers, which know nothing of the simulator. */
using Nanos = std::chrono::nanoseconds;

/** A deadline that never comes. */
constexpr Nanos NEVER = Nanos::max();

/** The longest time that any input may state: sums of a few such times cannot overflow. */
constexpr Nanos LONGEST_TIME = std::chrono::hours(24 * 365 * 20);

/** A time multiplied by a factor, rounded up. */
inline Nanos
Scale(Nanos time, double factor)
{
    const auto scaled = time * factor;
    return scaled < 4 * LONGEST_TIME ? std::chrono::ceil<Nanos>(scaled) : 4 * LONGEST_TIME;
}

} // namespace ns3::ft

#endif // FT_NANOS_H
