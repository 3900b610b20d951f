// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_REACHABILITY_H
#define FT_REACHABILITY_H

#include "ns3/ft-federation-messages.h"
#include "ns3/ft-federation-policy.h"

#include <map>

namespace ns3::ft
{

/**
 * The timeouts of the partitionable mode: which domains an active module cannot reach, and for
 * which of its groups it therefore stands in as gateway.
 *
 * It trusts its own timeouts for its siblings, and a sibling's word only for what lies behind it.
 * So a domain that hears badly makes no one else's mistakes, unless it is a gateway.
 */
class Reachability
{
  public:
    /** The view holds the present verdicts, and must take in those that Assess gives. */
    Reachability(const Roster& roster,
                 const FederationPolicy& policy,
                 const FederationTree& tree,
                 uint32_t place,
                 const View& view,
                 Nanos now);

    /** Takes any message from a sibling. True if Assess may have something new. */
    bool Hear(const Group& sibling, const WanMessage& message, Nanos now);
    /** Gives up on the siblings that have been silent too long. True if there was one. */
    bool Expire(Nanos now);
    /** Works out the role, and gives the verdicts that have changed. */
    std::vector<Entry> Assess(Nanos now);

    /** The highest tier at which this domain is a gateway. */
    uint32_t GetTier() const;
    Nanos GetNextCheck() const;
    /** What to tell the siblings of a tier. */
    std::vector<Group> ListUnreachable(uint32_t tier) const;

  private:
    struct Watch
    {
        Nanos deadline{};
        bool silent = false;
        HostId sender{};
        uint64_t serial = 0; //!< of the last message; 0 before the first
        std::vector<Group> told{};
    };

    Entry GetVerdict(uint32_t place) const;
    Nanos GetDeadline(const Group& sibling, Nanos now) const;
    const Watch* TakeRole(Nanos now);

    const Roster& m_roster;
    const FederationPolicy& m_policy;
    const FederationTree& m_tree;
    uint32_t m_place;
    const View& m_view;
    std::map<uint32_t, Watch> m_watches; //!< by the sibling's first place
    uint32_t m_tier = 0;
    Nanos m_nextCheck = NEVER;
};

} // namespace ns3::ft

#endif // FT_REACHABILITY_H
