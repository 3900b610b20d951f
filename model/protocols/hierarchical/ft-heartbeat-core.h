// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_HEARTBEAT_CORE_H
#define FT_HEARTBEAT_CORE_H

#include "ns3/ft-nanos.h"
#include "ns3/ft-view.h"

#include <optional>
#include <vector>

namespace ns3::ft
{

/** A host's sign of life. */
struct Heartbeat
{
    HostId sender;
    Incarnation incarnation = 0;
    bool fresh = false;   //!< among the first of its incarnation
    bool joining = false; //!< the sender asks for the federation's view
};

/** What a heartbeat or a timeout has told of a host in the domain. */
struct PeerUpdate
{
    Change change;
    bool news = false; //!< the status has changed, not just the flag
    bool joining = false;
};

/**
 * The detection logic of a synchronous domain, free of any channel or simulator.
 *
 * Times are on the observer's clock. Each peer has a deadline, a timeout after its last heartbeat
 * or after the start.
 */
class HeartbeatCore
{
  public:
    HeartbeatCore(HostRange domain, HostId self, Nanos timeout, Nanos start);

    /** Takes a heartbeat. True if there are updates to collect. */
    bool Hear(const Heartbeat& heartbeat, Nanos now)
    {
        if (!m_domain.Contains(heartbeat.sender))
        {
            return false;
        }
        const uint32_t rank = m_domain.RankOf(heartbeat.sender);
        const Peer& peer = m_peers[rank];
        if (peer.steady && !heartbeat.joining && peer.incarnation == heartbeat.incarnation)
        {
            SetDeadline(rank, now + m_timeout);
            return false;
        }
        return HearNews(rank, heartbeat, now);
    }

    /**
     * Takes what others remember of a host of this domain. Hearsay never makes a host trusted: an
     * incarnation that is said to be up, and stays silent for a timeout, has crashed.
     */
    void HearOf(const Entry& hearsay, Nanos now);
    /** Suspects every peer whose deadline has come. */
    void Expire(Nanos now);

    Nanos GetTimeout() const
    {
        return m_timeout;
    }

    Nanos GetNextDeadline() const;
    std::vector<PeerUpdate> TakeUpdates();

  private:
    static constexpr uint32_t RANK_BITS = 14;
    static constexpr uint32_t NOBODY = (1U << RANK_BITS) - 1;

    /** Those that have a deadline form a ring in its order. 16 bytes each keep a domain in cache.
     */
    struct Peer
    {
        Nanos deadline;
        Incarnation incarnation;
        uint32_t earlier : RANK_BITS;
        uint32_t later : RANK_BITS;
        bool crashed : 1;
        bool heard : 1;
        bool steady : 1; //!< heard, up, and not joining
    };

    struct Rumour
    {
        Entry entry;
        Nanos deadline;
    };

    void SetDeadline(uint32_t rank, Nanos deadline)
    {
        if (rank == m_soonest && deadline >= m_latest)
        {
            // Peers are mostly heard in turn, and then the ring only rotates.
            m_latest = m_peers[rank].deadline = deadline;
            m_soonest = m_peers[rank].later;
        }
        else
        {
            Relink(rank, deadline);
        }
    }

    void Relink(uint32_t rank, Nanos deadline);
    bool HearNews(uint32_t rank, const Heartbeat& heartbeat, Nanos now);
    void Condemn(HostId host, Incarnation incarnation);

    HostRange m_domain;
    HostId m_self;
    uint32_t m_soonest = NOBODY;
    Nanos m_latest{}; //!< no deadline is later
    Nanos m_timeout;
    std::vector<Peer> m_peers;
    std::vector<Rumour> m_rumours; //!< in order of deadline
    std::vector<PeerUpdate> m_updates;
};

} // namespace ns3::ft

#endif // FT_HEARTBEAT_CORE_H
