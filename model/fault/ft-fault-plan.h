// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FAULT_PLAN_H
#define FT_FAULT_PLAN_H

#include "ns3/ft-fault-names.h"
#include "ns3/ft-fault-schedule.h"

namespace ns3::ft
{

/** A fault at a certain time, whose hosts and vertices go by position. It is no recipe. */
struct PlannedFault
{
    Nanos time{};
    Action action = Action::CRASH;
    HostChoice target{}; //!< a vertex counts as a set of one
    HostChoice peer{};
    Nanos length{};
    double chance = 0;
    Nanos lasts{};
    bool isLast = false;

    uint32_t GetVertex() const;
    uint32_t GetPeerVertex() const;
    bool NamesLeader() const;
    /** Whether it is between a host and itself, as a row with the leader may turn out to be. */
    bool IsVoid() const;
    /** When it stops changing anything. */
    Nanos GetEnd() const;
    /** Puts hosts in place of the leader and the others. False if it needs a leader and has none.
     */
    bool Resolve(std::optional<uint32_t> leader, uint32_t hosts);
    /** Such as "cut struck 0-4 with the peer 5-9 at 3 s", once it is resolved. */
    std::string Describe(const FaultNames& names) const;
    /** Throws the InputError for a fault on a link that does not exist. */
    [[noreturn]] void RefuseMissingLink(const FaultNames& names) const;
};

/** The vertex, or the two, that a row of a schedule strikes. */
struct FaultHit
{
    std::string place;
    Action action;
    FaultNames::Mentions vertices;
};

/**
 * Finds the hosts and vertices of a schedule, draws its times, and spells out its recipes.
 *
 * @param check throws an InputError if a fault cannot be carried out; it gets the row's place
 * @param hits gets those rows of a file that name vertices
 */
std::vector<PlannedFault> PlanFaults(
    const FaultSchedule& schedule,
    const FaultNames& names,
    const std::function<void(const PlannedFault&, const Fault& row)>& check,
    std::vector<FaultHit>& hits);

} // namespace ns3::ft

#endif // FT_FAULT_PLAN_H
