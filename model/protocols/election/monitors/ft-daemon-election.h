// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_DAEMON_ELECTION_H
#define FT_DAEMON_ELECTION_H

#include "ns3/ft-election-report.h"
#include "ns3/ft-fault-plan.h"

namespace ns3::ft
{

/** From a time on, a node has a new value. */
struct ValueChange
{
    Nanos time{};
    ElectionId node = 0;
    uint32_t value = 0;
    std::string place{}; //!< "file:line", for messages
};

/** An election in the paper's model. Faults and values name nodes by their ids. */
struct DaemonElection
{
    std::string algorithm = "guards";
    DaemonKind daemon = DaemonKind::CENTRAL;
    FollowChoice follow = FollowChoice::RANDOM;
    uint32_t maxNodes = 0;    //!< the paper's n; 0 takes the graph's size
    uint32_t value = 0;       //!< that every node has at the start
    bool corrupt = false;     //!< whether it starts from arbitrary states
    bool dropCrashed = false; //!< whether a perfect detector tells all of each crash at once
    uint64_t maxMoves = 0;    //!< after which it gives up; 0 derives it from the size
    FaultSchedule faults;     //!< those of each instant wait until the election has settled
    std::vector<ValueChange> values;
    Nanos until = NEVER; //!< when the run ends; a step counts as a nanosecond
    std::string out;     //!< the folder for the files, if any
    Settings notes;      //!< for the summary
    int64_t stream = 0;

    /** Runs until its end or, without one, until no output can change. Throws an InputError on a
     * fault that needs a network. */
    ElectionReport Run(const Graph& graph) const;
};

/** The bound N for so many nodes. Throws an InputError if the one given is too small. */
uint32_t ChooseMaxNodes(uint32_t given, std::size_t nodes);

/** How schedules name an election's nodes. The vertices and the index must outlive the result. */
FaultNames NameNodes(const std::vector<Vertex>& vertices,
                     const std::vector<ElectionId>& ids,
                     const IdIndex& index);

/** A fault as the cause of an episode, such as "crash 7". */
std::string NameCause(const PlannedFault& fault, bool ends, const FaultNames& names);

} // namespace ns3::ft

#endif // FT_DAEMON_ELECTION_H
