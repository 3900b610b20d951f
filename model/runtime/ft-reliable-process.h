// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RELIABLE_PROCESS_H
#define FT_RELIABLE_PROCESS_H

#include "ns3/ft-link-core.h"
#include "ns3/ft-process.h"

#include <utility>

namespace ns3::ft
{

/** What a host's links have sent. */
struct LinkTraffic
{
    uint64_t messages = 0;
    uint64_t datagrams = 0;
    uint64_t repeats = 0;   //!< datagrams that held something sent before
    uint64_t bytes = 0;     //!< of UDP payload
    uint64_t overflows = 0; //!< times that the Backlog of a suspected host was full

    LinkTraffic operator+(const LinkTraffic& other) const
    {
        return {messages + other.messages,
                datagrams + other.datagrams,
                repeats + other.repeats,
                bytes + other.bytes,
                overflows + other.overflows};
    }
};

/**
 * A Process whose messages arrive once and in order, between hosts that stay up.
 *
 * The crash that a perfect detector reports ends the resending, and the suspicion of any other only
 * bounds the backlog. It has a perfect one watch each incarnation that it learns of, so the two
 * agree on who exists.
 */
class ReliableProcess : public Process, protected LinkListener
{
  public:
    /** @param members the hosts that it has links to; if empty, all those of its environment */
    explicit ReliableProcess(const LinkPolicy& policy = {}, HostGroup members = {});

    void OnMessage(HostId from, std::string_view message) override = 0;

    void TakeStart(Environment& environment) override;
    void TakeDatagram(HostId from, std::string_view bytes) override;
    void TakeTimer(const std::string& name) override;
    void TakeOpinion(const Entry& opinion, bool isChange) override;

    /** Sends to another host. */
    void Send(HostId to, std::string_view message) override;
    /** Likewise, without a copy for each link. */
    void SendShared(HostId to, const Payload& message);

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
    void LearnOf(HostId host, Incarnation incarnation);
    /** For suspicions and round trips. It must have started. */
    const LinkCore& GetCore() const;
    LinkTraffic GetTraffic() const;

  protected:
    /** This host included. It must have started. */
    const HostGroup& GetMembers() const;

  private:
    LinkCore& Links();
    bool Concerns(HostId subject) const;
    void Watch(HostId host, Incarnation incarnation);
    void TakeSuspicion(HostId host, Incarnation incarnation);
    void TakeTrust(HostId host, Incarnation incarnation);
    void Flush();

    LinkPolicy m_policy;
    HostGroup m_members;
    std::optional<LinkCore> m_core;
    bool m_batching = false;
    LinkTraffic m_traffic;
};

} // namespace ns3::ft

#endif // FT_RELIABLE_PROCESS_H
