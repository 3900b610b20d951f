// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_COMPAT_H
#define FT_COMPAT_H

#include "ns3/ipv4-routing-protocol.h"
#include "ns3/simulator.h"

// In ns-3.48, Ipv4GlobalRouting is a template's instance, in a header of another name.
#if __has_include("ns3/global-routing.h")
#include "ns3/global-routing.h"
#else
#include "ns3/ipv4-global-routing.h"
#endif

#include <tuple>

namespace ns3::ft
{

// Differences between ns-3 versions. They are detected, not numbered, so that users' programs
// need no definitions of ours.

template <typename Method>
struct ParametersOf;

template <typename Result, typename Class, typename... Parameters>
struct ParametersOf<Result (Class::*)(Parameters...)>
{
    using Types = std::tuple<Parameters...>;
};

/** The type of a parameter of RouteInput, whose callbacks are references since ns-3.39. */
template <std::size_t Index>
using RouteInputParameter =
    std::tuple_element_t<Index, ParametersOf<decltype(&Ipv4RoutingProtocol::RouteInput)>::Types>;

/** Makes a Callback from a lambda, which ns-3.35 does only for a functor that can be compared. */
template <typename Wanted, typename Lambda>
Wanted
ToCallback(Lambda lambda)
{
    if constexpr (std::is_constructible_v<Wanted, Lambda>)
    {
        return Wanted(std::move(lambda));
    }
    else
    {
        struct Comparable : Lambda
        {
            bool operator!=(const Comparable& /*other*/) const
            {
                return true;
            }
        };

        return Wanted(Comparable{std::move(lambda)}, true, true);
    }
}

/** Schedules a lambda, which ns-3.35 cannot do, in the context of a node. */
template <typename Action>
void
RunAfter(const Time& delay, uint32_t context, Action action)
{
    void (*const invoke)(const Action&) = [](const Action& scheduled) { scheduled(); };
    Simulator::ScheduleWithContext(context, delay, invoke, std::move(action));
}

/** Schedules a lambda in the present context. */
template <typename Action>
void
RunAfter(const Time& delay, Action action)
{
    RunAfter(delay, Simulator::GetContext(), std::move(action));
}

} // namespace ns3::ft

#endif // FT_COMPAT_H
