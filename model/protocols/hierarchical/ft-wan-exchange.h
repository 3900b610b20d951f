// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_WAN_EXCHANGE_H
#define FT_WAN_EXCHANGE_H

#include "ns3/ft-reachability.h"

#include <boost/container/flat_set.hpp>

#include <deque>
#include <map>
#include <optional>
#include <set>

namespace ns3::ft
{

/**
 * The active module's dealings with its siblings in the tree of federations.
 *
 * In perfect mode it is silent while nothing changes, and a timeout only sends again. In
 * partitionable mode it also probes, and Reachability judges the silence.
 */
class WanExchange
{
  public:
    /**
     * Begins a term of office.
     *
     * @param serial the host's counter of messages, which outlives a term
     * @param veryFirst the simulation is starting, so all know the same and nothing need be sent
     */
    WanExchange(const Roster& roster,
                const FederationPolicy& policy,
                HostId self,
                View known,
                uint64_t& serial,
                bool veryFirst,
                Nanos now);
    WanExchange(const WanExchange&) = delete;
    WanExchange& operator=(const WanExchange&) = delete;

    /** Follows the host's view, and passes on what is news. */
    void Learn(const Entry& entry, Nanos now);
    void Receive(const WanMessage& message, Nanos now);

    /** The next entries for the dedicated channel; empty if there are none. */
    std::vector<Entry> TakeNews();
    /** All that was taken has gone out, so the reports that brought it can be acknowledged. */
    void OnNewsAired();

    /** Acts on what is due, and gives the datagrams to send now. */
    std::vector<Envelope> Poll(Nanos now);
    Nanos GetNextWake() const;
    /** How many siblings it keeps state for. */
    std::size_t GetLinkCount() const;

  private:
    /** What is owed to one sibling. It is made on first use. */
    struct Link
    {
        std::optional<std::pair<HostId, uint64_t>>
            partner; //!< who last spoke for it, in which term
        boost::container::flat_set<HostId> waiting;
        boost::container::flat_set<HostId> inFlight;
        bool stale = false;       //!< a report is owed, even an empty one
        uint64_t firstSerial = 0; //!< of the reports that hold all of inFlight; 0 if none is open
        uint32_t attempt = 0;
        uint32_t repeats = 0; //!< of the first attempt
        Nanos due = NEVER;
    };

    struct Outgoing
    {
        HostId to;
        uint64_t acknowledged = 0;
        uint64_t afterNews = 0; //!< held until this many entries have been aired
    };

    uint32_t GetPlace(HostId host) const;
    /** Those of all tiers at which this domain is a gateway. */
    std::vector<Group> GetSiblings() const;
    Link& GetLink(const Group& sibling);
    bool IsOwed(const Group& sibling, const Entry& entry, bool echo) const;
    void Spread(const Entry& entry, bool echo, Nanos now);
    void BeginTerm(Nanos now);
    void Restart(const Group& sibling, Nanos now);
    void Report(const Group& sibling, Nanos now);
    void Rest(const Group& sibling, Nanos now);
    void SetDue(const Group& sibling, Nanos due);
    void TakeHearsay(const Entry& entry);
    void TakeIn(const Group& sibling, const Entry& entry, Nanos now);
    void Reassess(Nanos now);
    void Attempt(const Group& sibling, Nanos now);
    std::vector<HostId> GetContacts(const Group& sibling, const Link& link) const;
    void ReleaseAcknowledgements();
    WanMessage Compose(const Outgoing& outgoing);

    const Roster& m_roster;
    FederationPolicy m_policy;
    FederationTree m_tree;
    HostId m_self;
    uint32_t m_place;
    uint32_t m_tier; //!< the highest at which this domain is a gateway
    uint64_t& m_serial;
    uint64_t m_term = 0;
    View m_known;   //!< the host's view, and the news that is not yet aired
    View m_hearsay; //!< what other domains remember of this one
    std::optional<Reachability> m_reachability;

    std::map<uint32_t, Link> m_links; //!< by the sibling's first place
    std::set<std::pair<Nanos, uint32_t>> m_dueLinks;
    std::deque<Outgoing> m_heldAcknowledgements;
    std::deque<Outgoing> m_outbox;
    uint32_t m_burstLeft = 0;
    Nanos m_burstEnd{};

    std::deque<Entry> m_news;
    uint64_t m_newsTaken = 0;
    uint64_t m_newsAired = 0;
};

} // namespace ns3::ft

#endif // FT_WAN_EXCHANGE_H
