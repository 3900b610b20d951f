// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_SWIM_MEMBERSHIP_H
#define FT_SWIM_MEMBERSHIP_H

#include "ns3/ft-swim-messages.h"
#include "ns3/ft-swim-policy.h"
#include "ns3/ft-view.h"

#include <functional>
#include <map>

namespace ns3::ft
{

/** What one SWIM host believes of the members: rumours, their spreading, and suspicion timers. */
class SwimMembership
{
  public:
    /** Hears that a member is now dead (its status is "crashed") or alive again. */
    using Listener = std::function<void(const Entry& opinion)>;

    /** What is held of one member. */
    struct Member
    {
        RumourStamp stamp{};
        Liveness liveness = Liveness::ALIVE;
        Nanos since{};
    };

    SwimMembership(const SwimPolicy& policy,
                   uint32_t hosts,
                   HostId self,
                   Incarnation incarnation,
                   Listener listener);

    /** Weighs a rumour, and spreads it if it is news. True if this host had to refute it. */
    bool Hear(const Rumour& rumour, Nanos now);
    /** Declares dead the suspects whose time is up. */
    void Expire(Nanos now);
    Nanos GetNextExpiry() const;

    /** Fills a message with the news that has been sent least often. */
    void AddNews(std::vector<Rumour>& rumours);
    bool HasNews() const;
    /** All that differs from the start, when every member is alive and has refuted nothing. */
    std::vector<Rumour> GetState() const;
    const Member& Get(HostId host) const;

  private:
    struct Suspicion
    {
        std::vector<HostId> accusers;
        Nanos expiry{};
    };

    struct News
    {
        Rumour rumour;
        uint32_t transmissions = 0;
    };

    bool Refute(const Rumour& rumour);
    void Accuse(const Rumour& rumour, Nanos now);
    void Accept(const Rumour& rumour, Nanos now);
    void Spread(const Rumour& rumour);

    SwimPolicy m_policy;
    HostId m_self;
    Listener m_listener;
    std::vector<Member> m_members;
    std::map<HostId, Suspicion> m_suspicions;
    std::vector<News> m_news; //!< least sent first, then newest first
};

} // namespace ns3::ft

#endif // FT_SWIM_MEMBERSHIP_H
