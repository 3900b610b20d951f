// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ELECTION_REPORT_H
#define FT_ELECTION_REPORT_H

#include "ns3/ft-daemon.h"
#include "ns3/ft-input-report.h"

namespace ns3::ft
{

/** What an election has spent: messages on a network, or moves under a daemon. */
struct Effort
{
    Nanos time{}; //!< under a daemon, each step counts as a nanosecond
    uint64_t messages = 0;
    uint64_t bytes = 0;
    uint64_t moves = 0;
    uint64_t rounds = 0;

    Effort operator-(const Effort& earlier) const
    {
        return {time - earlier.time,
                messages - earlier.messages,
                bytes - earlier.bytes,
                moves - earlier.moves,
                rounds - earlier.rounds};
    }
};

/** The time from the start, or from the faults of one instant, to the next fault. */
struct Episode
{
    std::string cause;
    Effort start;
    std::optional<Effort> toLeaders{}; //!< until every leader was right for good, if it was
    std::optional<Effort> toTree{};    //!< likewise, with every distance
};

/** How much of a run the nodes that were up named the greatest of their piece as leader. */
struct RightLeaderShares
{
    double ofTime = 0;     //!< all of them at once, of the time in which any was up
    double ofNodeTime = 0; //!< each on its own, of the sum of the times that they were up
};

/** The outcome of an election. */
struct ElectionReport : ExperimentSummary
{
    // Not an aggregate: cppyy can crash on one that has a base.
    using ExperimentSummary::ExperimentSummary;

    /** A node that is up at the end. */
    struct Member
    {
        ElectionId id = 0;
        Standing standing;
    };

    /** A connected piece at the end. */
    struct Piece
    {
        Rank leader; //!< who should lead
        uint32_t size = 0;
        uint32_t depth = 0;
        uint32_t wrongNodes = 0;
    };

    std::size_t nodes = 0;
    std::size_t links = 0;
    std::string algorithm;
    std::string daemon; //!< empty on a network
    Nanos period{};
    Nanos holdTime{};

    std::optional<RightLeaderShares> rightLeader; //!< empty if no node was up for any time
    Effort total;
    uint64_t steps = 0;
    std::vector<std::pair<std::string, uint64_t>> firings;
    std::vector<Episode> episodes;
    std::vector<Piece> pieces; //!< largest first
    std::vector<Member> members;

    /** The text of summary.json, with the fields above. */
    std::string ToJson() const;
    /** The spanning tree of each piece in Graphviz's DOT, with an arrow to each parent. */
    void WriteDot(std::ostream& out) const;
};

/** Prints the report for people. */
std::ostream& operator<<(std::ostream& out, const ElectionReport& report);

} // namespace ns3::ft

#endif // FT_ELECTION_REPORT_H
