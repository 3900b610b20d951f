// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_WAN_EXCHANGE_H
#define FT_WAN_EXCHANGE_H

#include "ns3/ft-federation-messages.h"
#include "ns3/ft-nanos.h"
#include "ns3/ft-roster.h"

#include <deque>
#include <set>
#include <vector>

namespace ns3::ft
{

/** How the federation modules are replicated, and how they retransmit. */
struct FederationPolicy
{
    uint32_t replicas = 3;
    bool refill = true; //!< the next live host takes a crashed replica's place
    Nanos retryInterval = std::chrono::milliseconds(200);
    uint32_t burst = 32; //!< datagrams in one millisecond, so that no device queue overflows

    /** The hosts of a domain that can ever run its module. */
    HostRange GetCandidates(HostRange domain) const;
    /** How many hosts an attempt goes to: one, then the replicas, then twice as many each time. */
    uint32_t GetWidth(uint32_t attempt) const;
    /** How long an attempt waits for its acknowledgement. */
    Nanos GetPatience(uint32_t attempt) const;
};

/**
 * The active module's dealings with the other domains. It is silent while nothing changes, and
 * never suspects anybody: a timeout here only sends again.
 */
class WanExchange
{
  public:
    /**
     * @param self this host and its incarnation
     * @param sequence the host's counter of reports, which outlives one term of office
     */
    WanExchange(const Roster& roster,
                const FederationPolicy& policy,
                Entry self,
                View known,
                uint64_t& sequence);

    /** Reports to every other domain. The acknowledgements bring back all that they know. */
    void ReportToAll(Nanos now);
    /** Follows the host's view; a change in its own domain is reported. */
    void Learn(const Entry& entry, Nanos now);
    void Receive(const WanMessage& message, Nanos now);

    /** The next entries for the dedicated channel; empty if there are none. */
    std::vector<Entry> TakeNews();
    /** All that was taken has gone out, so the reports that brought it can be acknowledged. */
    void OnNewsAired();

    /** The datagrams to send now. */
    std::vector<Envelope> TakeDatagrams(Nanos now);
    /** When TakeDatagrams has more. */
    Nanos GetNextWake() const;

  private:
    struct Peer
    {
        uint64_t sequence = 0; //!< of the report that awaits its acknowledgement
        Nanos due = NEVER;
        uint32_t attempt = 0;
        Entry lastSender;
    };

    struct Outgoing
    {
        HostId to;
        bool acknowledgement = false;
        uint64_t sequence = 0;
        uint64_t afterNews = 0; //!< held until this many entries have been aired
    };

    void Report(DomainId domain, Nanos now);
    void SetDue(DomainId domain, Nanos due);
    void Attempt(DomainId domain, Nanos now);
    std::vector<HostId> GetContacts(DomainId domain, uint32_t count) const;
    void ReleaseAcknowledgements();
    WanMessage Compose(const Outgoing& outgoing) const;

    const Roster& m_roster;
    FederationPolicy m_policy;
    Entry m_self;
    HostRange m_home;
    uint64_t& m_sequence;
    View m_known;   //!< the host's view, and the news that is not yet aired
    View m_hearsay; //!< what other domains remember of this one

    std::vector<Peer> m_peers;
    std::set<std::pair<Nanos, DomainId>> m_dueReports;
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
