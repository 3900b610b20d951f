// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_LINK_CORE_H
#define FT_LINK_CORE_H

#include "ns3/ft-bytes.h"
#include "ns3/ft-host-group.h"
#include "ns3/ft-nanos.h"
#include "ns3/ft-view.h"

#include <deque>
#include <map>
#include <optional>
#include <vector>

namespace ns3::ft
{

/** What travels on a reliable link: acknowledgements, and pieces of any number of messages. */
struct LinkDatagram
{
    HostId sender;
    Incarnation incarnation = 0;
    Incarnation acknowledged = 0; //!< the receiver's incarnation that the next three refer to
    uint32_t expected = 0;        //!< every piece before this one has arrived
    uint64_t early = 0;           //!< bit i: piece expected + 1 + i has arrived too
    uint32_t echo = 0;            //!< the last stamp heard, plus the time it was held; 0 if none
    uint32_t stamp = 0;           //!< the sender's clock, in microseconds
    uint32_t oldest = 0;          //!< no piece before this one will ever be sent again
    std::string pieces;           //!< for each: its number, its size and flags, its bytes
};

/** The settings of reliable links. */
struct LinkPolicy
{
    Nanos firstRetry = std::chrono::milliseconds(100); //!< until a round trip has been measured
    Nanos longestRetry = std::chrono::seconds(2);
    Nanos ackDelay = std::chrono::milliseconds(1); //!< how long an ack waits to be piggybacked
    uint32_t burst = 64;                           //!< datagrams in one millisecond
    uint32_t backlog = 4096;                       //!< pieces kept for a suspected host
};

/** What a protocol hears from its links. It may send from within these calls. */
class LinkListener
{
  public:
    virtual ~LinkListener() = default;
    virtual void OnMessage(HostId from, std::string_view message) = 0;

    /** A host is back, and has missed messages: it restarted, or was taken for crashed. */
    virtual void OnReturn(HostId /*host*/, Incarnation /*incarnation*/)
    {
    }

    /** The detector has begun to suspect a host, or its crash has shown in another way. */
    virtual void OnSuspicion(HostId /*host*/)
    {
    }
};

/**
 * One host's ends of the reliable links to a group, as a state machine.
 *
 * Between two hosts that stay up, each message arrives once and in order, whatever the network
 * loses, repeats or reorders. A host that restarts announces itself, and gets what its last
 * incarnation had not acknowledged, unless that was known to have crashed.
 */
class LinkCore
{
  public:
    /** The longest message. */
    static constexpr std::size_t MAX_MESSAGE_BYTES = 1 << 24;

    /** A datagram to send. */
    struct Outgoing
    {
        HostId to;
        LinkDatagram datagram;
        bool repeats = false; //!< it holds a piece that has been sent before
    };

    LinkCore(HostGroup group, HostId self, Incarnation incarnation, const LinkPolicy& policy);

    /** Queues a message for another host of the group, unless that is known to have crashed. */
    void Send(HostId to, const Payload& message);
    void Receive(const LinkDatagram& datagram, Nanos now, LinkListener& listener);
    /** The next datagram that is due. Call it until there is none, after every other call. */
    std::optional<Outgoing> Poll(Nanos now);
    /** When Poll must be called for an acknowledgement, or for what the pacing held back. */
    Nanos GetFlushTime() const;
    /** When Poll must be called to look for pieces to repeat. */
    Nanos GetRetryTime() const;

    /** Takes certain knowledge of a host. True if it was news. */
    bool Learn(HostId host, Status status);
    /** Takes back the crash of an incarnation. True if it had been believed. */
    bool Retract(HostId host, Incarnation incarnation);
    /**
     * Takes a mere suspicion. The link goes on resending, but keeps only a bounded backlog.
     * True if a suspicion ends during which the backlog overflowed.
     */
    bool SetDoubted(HostId host, bool doubted);
    /** The last incarnation of a host that the links know of. */
    Incarnation GetIncarnation(HostId host) const;
    /** Whether messages for a host are being dropped: it has crashed, or its backlog is full. */
    bool HasGivenUp(HostId host) const;
    /** How often a full backlog has been cut. */
    uint64_t CountOverflows() const;
    /** Whether that incarnation is known to have crashed, or the host is doubted. */
    bool IsSuspected(HostId host, Incarnation incarnation) const;
    /** The smoothed round trip; NEVER until one has been measured. */
    Nanos GetRoundTrip(HostId host) const;
    /** How many pieces wait for an acknowledgement, on all links. */
    std::size_t CountQueued() const;

  private:
    struct Piece
    {
        Payload message;   //!< null in the greeting of a host that has restarted
        uint64_t position; //!< of its first byte among all that the link has carried
        uint32_t offset;
        uint16_t size;
        bool sent = false;
        bool arrived = false;
    };

    struct EarlyPiece
    {
        uint64_t flags;
        std::string bytes;
    };

    struct Link
    {
        Status status;
        bool doubted = false;
        bool overflowed = false; //!< since it was doubted
        bool ready = false;      //!< it is in m_ready
        bool owesAck = false;
        bool assembling = false;

        std::vector<Piece> queue;
        uint32_t oldest = 0;  //!< the number of the queue's first piece
        uint32_t cursor = 0;  //!< the place in the queue of the next piece to send
        uint32_t retries = 0; //!< since the last progress
        Nanos retryAt = NEVER;
        Nanos roundTrip = NEVER;
        Nanos deviation{};

        uint32_t expected = 0;
        uint32_t heardStamp = 0;
        Nanos heardAt{};
        std::map<uint32_t, EarlyPiece> early;
        std::string partial;

        bool CanSend() const;
        void DropOldest(std::size_t count);
        void Measure(Nanos sample);
    };

    Link& GetLink(HostId host);
    void Enqueue(HostId to, const Payload& message, uint32_t offset, uint16_t size);
    void MarkReady(HostId host);
    void ArmRetry(Link& link, Nanos now);
    void TakeAcks(const LinkDatagram& datagram, Nanos now);
    void TakePieces(const LinkDatagram& datagram, LinkListener& listener);
    void Assemble(HostId from, uint64_t flags, std::string_view bytes, LinkListener& listener);
    void Retry(Nanos now);
    void CheckTimers(Nanos now);
    Outgoing Compose(HostId to, Nanos now);

    HostGroup m_group;
    HostId m_self;
    Incarnation m_incarnation;
    LinkPolicy m_policy;
    std::vector<Link> m_links;
    std::deque<HostId> m_ready;
    std::vector<HostId> m_owedAcks;
    Nanos m_ackTime = NEVER;
    Nanos m_retryTime = NEVER;
    Nanos m_burstEnd{};
    uint32_t m_burstLeft = 0;
    uint64_t m_overflows = 0;
};

} // namespace ns3::ft

#endif // FT_LINK_CORE_H
