// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_POOL_H
#define FT_POOL_H

#include "ns3/ft-datagram-socket.h"
#include "ns3/ft-roster.h"
#include "ns3/ft-view.h"

namespace ns3::ft
{

/** The hosts that watch each other in one pool. A detector's core knows each by its rank. */
class PoolMembers
{
  public:
    explicit PoolMembers(HostRange range);
    /** The hosts must be in order. */
    explicit PoolMembers(std::vector<HostId> list);

    uint32_t GetCount() const;
    HostId GetHost(uint32_t rank) const;
    /** The count, which is no member's rank, for a host outside the pool. */
    HostId GetRank(HostId host) const;

  private:
    HostRange m_range;
    std::vector<HostId> m_list; //!< empty if they are the range
};

/** One host's part in one pool of a RivalDetector, on a UDP port of its own. */
class Pool
{
  public:
    /** What a pool needs from its detector. */
    struct Setup
    {
        HostApplication* owner;
        const Roster* roster;
        PoolMembers members;
        uint16_t port;
        /** Runs the handling of a datagram. */
        std::function<void(const std::function<void()>& handling)> receive;
        /** Hears that a host is now suspected (its status is "crashed") or trusted again. */
        std::function<void(const Entry& opinion)> report;
        std::function<double()> draw; //!< a random number from 0 up to 1
    };

    explicit Pool(Setup setup);
    virtual ~Pool() = default;

    /** Begins an incarnation. */
    void Start();
    /** Whether it has grounds to hold a host up, beyond the trust that it starts with. */
    virtual bool VouchesFor(HostId host) const = 0;

  protected:
    /** Sets up all state afresh; the socket is open. */
    virtual void OnStart() = 0;
    virtual void OnDatagram(const Packet& payload) = 0;

    const Host& GetHost() const;
    /** This host's rank. */
    HostId GetOwnRank() const;
    Ipv4Address GetAddress(uint32_t rank) const;
    void Send(Ptr<Packet> payload, Ipv4Address to);
    /** Passes on a core's opinion, which names a rank. */
    void Report(const Entry& opinion) const;

    const Setup m_setup;

  private:
    DatagramSocket m_socket;
};

} // namespace ns3::ft

#endif // FT_POOL_H
