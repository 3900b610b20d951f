// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_DAEMON_H
#define FT_DAEMON_H

#include "ns3/ft-shared-state.h"

#include <queue>

namespace ns3::ft
{

/** Which of the enabled nodes move in a step. All but the last are fair. */
enum class DaemonKind : uint8_t
{
    CENTRAL,         //!< one at random, as in the paper
    LOCALLY_CENTRAL, //!< a random maximal set without two neighbours
    DISTRIBUTED,     //!< each with a chance of one half
    SYNCHRONOUS,     //!< all
    ADVERSARIAL,     //!< the one farthest from the leader, by its first enabled guard
};

/** The daemon as --daemon names it. */
const char* GetName(DaemonKind kind);
/** The choice as --follow names it. */
const char* GetName(FollowChoice choice);
/** Throws an InputError that lists the names. */
DaemonKind ParseDaemon(const std::string& name);
/** Throws an InputError that lists the names. */
FollowChoice ParseFollowChoice(const std::string& name);

/** Schedules the moves of a SharedState, and counts them. */
class Daemon
{
  public:
    /** What the daemon has done. */
    struct Counts
    {
        uint64_t moves = 0;
        uint64_t steps = 0;
        /** Rounds begun. One ends when all that were enabled at its start have moved or are not. */
        uint64_t rounds = 0;
        std::array<uint64_t, ElectionRule::MAX_GUARDS> firings{};
    };

    /** The state must outlive the daemon. */
    Daemon(SharedState& state, DaemonKind kind, FollowChoice follow, Draw draw);

    /** Takes in changes that others made to the state, and ends the present round. */
    void Restart();
    /** Lets the chosen nodes move at once, and gives them; none if no node is enabled. */
    const std::vector<uint32_t>& Step();

    const Counts& GetCounts() const
    {
        return m_counts;
    }

    /** The neighbour that a node follows, if there is one. */
    std::optional<ElectionId> FindParent(uint32_t node) const;

  private:
    static constexpr uint32_t DISABLED = UINT32_MAX;

    void ChooseNodes();
    void ChooseIndependentNodes();
    uint32_t ChooseFarthestNode();
    const Move& ChooseMove(const std::vector<Move>& moves);
    void TrackEnabled();
    void EndTurn(uint32_t node);

    SharedState& m_state;
    DaemonKind m_kind;
    Follower m_follower;
    Draw m_draw;
    Counts m_counts;

    std::vector<uint32_t> m_enabled;
    std::vector<uint32_t> m_slot; //!< by node, its place in m_enabled
    std::vector<bool> m_owesTurn; //!< by node, whether the round waits for it
    uint32_t m_turnsOwed = 0;
    std::priority_queue<std::pair<uint32_t, uint32_t>> m_farthest; //!< hops and node; may be stale
    std::vector<bool> m_marked; //!< by node: in m_farthest, or next to a chosen node

    std::vector<uint32_t> m_chosen;
    std::vector<uint32_t> m_scratch;
    std::vector<std::pair<uint32_t, Estimate>> m_writes;
};

} // namespace ns3::ft

#endif // FT_DAEMON_H
