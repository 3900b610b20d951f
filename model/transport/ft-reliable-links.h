// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RELIABLE_LINKS_H
#define FT_RELIABLE_LINKS_H

#include "ns3/ft-datagram-socket.h"
#include "ns3/ft-failure-detector.h"
#include "ns3/ft-link-core.h"

#include <deque>
#include <optional>
#include <utility>

namespace ns3::ft
{

/** What a host's links have sent, over all its incarnations. */
struct LinkTraffic
{
    uint64_t messages = 0;
    uint64_t datagrams = 0;
    uint64_t repeats = 0;   //!< datagrams that held something sent before
    uint64_t bytes = 0;     //!< of UDP payload
    uint64_t overflows = 0; //!< times that the Backlog of a suspected host was full
};

/**
 * Reliable, ordered links over UDP from a HostApplication to its like on the hosts of a group.
 *
 * It must be a member of its owner. It follows a failure detector: the crash that a perfect one
 * reports ends the resending, and the suspicion of any other only bounds the backlog. It has a
 * perfect one watch each incarnation that it learns of, so the two agree on who exists.
 */
class ReliableLinks : public Volatile
{
  public:
    /** How the links are opened. */
    struct Options
    {
        HostRange group;
        uint16_t port = 0;
        LinkPolicy policy{};
        Nanos lag{}; //!< makes the host slow: each datagram waits this long, both in and out
    };

    /** Sees each datagram as it goes to UDP. */
    using Tap = std::function<void(HostId to, const Ptr<Packet>& payload)>;

    ReliableLinks(HostApplication* owner, LinkListener* listener);

    /** Starts afresh; call it in OnStart, always with the same detector of the same host. */
    void Open(const Ptr<FailureDetector>& detector, const Options& options);
    /** Sends to another host of the group. Does nothing while the owner is down. */
    void Send(HostId to, const Payload& message);
    void Send(HostId to, std::string message);
    /** Sends to all the others. If this host crashes, some may get it and some not. */
    void SendToAll(const Payload& message);

    /** Runs an action, and lets all that it sends to one host share datagrams. */
    template <typename Action>
    void Batch(Action&& action)
    {
        const bool outermost = !std::exchange(m_batching, true);
        try
        {
            action();
        }
        catch (...)
        {
            m_batching = !outermost;
            throw;
        }
        if (outermost)
        {
            Flush();
        }
    }

    /** Tells the links of an incarnation that the protocol has heard of by other means. */
    void HearOf(HostId host, Incarnation incarnation);
    /** For suspicions and round trips. The links must have been opened. */
    const LinkCore& GetCore() const;
    const LinkTraffic& GetTraffic() const;
    void SetTap(Tap tap);
    void Release() override;

  private:
    struct Lagging
    {
        Nanos due;
        Ptr<Packet> payload;
        std::optional<HostId> to; //!< empty for an arrival
    };

    void OnSuspect(HostId observer, HostId subject, Incarnation incarnation);
    void OnTrust(HostId observer, HostId subject, Incarnation incarnation);
    bool Concerns(HostId subject) const;
    void Watch(HostId host, Incarnation incarnation);
    void Admit(const Ptr<Packet>& payload, std::optional<HostId> to);
    void Pass(const Ptr<Packet>& payload, std::optional<HostId> to);
    void PassLagging();
    void Flush();

    LinkListener* m_listener;
    FailureDetector* m_detector = nullptr;
    Options m_options;
    std::optional<LinkCore> m_core;
    bool m_open = false;
    bool m_batching = false;
    DatagramSocket m_socket;
    // Two timers, because one would be cancelled and set again for nearly every datagram.
    HostTimer m_flushTimer;
    HostTimer m_retryTimer;
    HostTimer m_lagTimer;
    std::deque<Lagging> m_lagging;
    LinkTraffic m_traffic;
    Tap m_tap;
};

} // namespace ns3::ft

#endif // FT_RELIABLE_LINKS_H
