// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ELECTION_CORE_H
#define FT_ELECTION_CORE_H

#include "ns3/ft-beacon.h"
#include "ns3/ft-follow-choice.h"
#include "ns3/ft-nanos.h"

namespace ns3::ft
{

/**
 * One node's election by messages: it runs a rule on cached copies of its neighbours' states.
 *
 * No corruption outlasts the hold time. A beacon overwrites its entry, whatever came before, so
 * there is no sequence number to corrupt; and Tick works out afresh all that is derived.
 */
class ElectionCore
{
  public:
    /** Says whether no node should follow an id. */
    using Filter = std::function<bool(ElectionId)>;

    ElectionCore(std::shared_ptr<const ElectionRule> rule,
                 Rank rank,
                 uint32_t links,
                 Nanos holdTime,
                 Follower follower = Follower(),
                 Filter isDropped = {});

    /** Takes in a beacon, and moves. Gives whether the neighbours should hear from it soon. */
    bool Receive(uint32_t link, const Beacon& beacon, Nanos now);
    /** Forgets silent neighbours, and moves. Call it before each round of beacons. Gives as above.
     */
    bool Tick(Nanos now);
    /** The next beacon for a link. */
    Beacon MakeBeacon(uint32_t link);
    /** Takes effect at the next Tick. */
    void SetValue(uint32_t value);
    /** Overwrites the state, the cache and its times, and invents a neighbour on each link. */
    void Corrupt(const Draw& draw, Nanos now);
    /** A well-formed beacon with arbitrary contents, for a link. */
    Beacon DrawCorruptBeacon(uint32_t link, const Draw& draw) const;

    const Standing& GetStanding() const
    {
        return m_standing;
    }

    /** The neighbours that are heard both ways, once for each link. */
    std::vector<ElectionId> GetNeighbours() const;

  private:
    struct Neighbour
    {
        ElectionId id = 0;
        Nanos lastHeard{};
        bool hearsMe = false;
        Estimates levels;
    };

    struct Link
    {
        boost::container::small_vector<Neighbour, 1> neighbours; //!< by id
        ElectionId nextListed = 0;
    };

    Neighbour& FindOrAdd(uint32_t link, ElectionId id);
    Estimates DrawEstimates(const Draw& draw) const;
    Estimate AsSeen(const Estimate& estimate) const;
    Relations Relate(uint32_t level, bool usable, const Estimate& theirs) const;
    void Gather(uint32_t level);
    void Recount(uint32_t level);
    bool IsEnabled(uint32_t level) const;
    bool MoveAt(uint32_t level);
    bool Settle(bool afresh);
    void DeriveStanding();

    std::shared_ptr<const ElectionRule> m_rule;
    Rank m_rank;
    uint32_t m_outputLevel = 0;
    Estimates m_levels;
    boost::container::small_vector<Tally, 1> m_tallies;
    std::vector<Link> m_links;
    Standing m_standing;
    Follower m_follower;
    Filter m_isDropped;
    Nanos m_holdTime;
    std::vector<Estimate> m_gathered;
    std::vector<Move> m_moves;
};

} // namespace ns3::ft

#endif // FT_ELECTION_CORE_H
