// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_MESSAGE_GATE_H
#define FT_MESSAGE_GATE_H

#include "ns3/ft-host.h"
#include "ns3/ft-pair-faults.h"
#include "ns3/ft-stream-family.h"

#include <map>

namespace ns3::ft
{

/**
 * Applies the faults between pairs of hosts to each message as it reaches its receiver.
 *
 * It stands between IP and UDP, TCP and ICMP, so that it also meets ns-3's own applications, and in
 * Host::Admit for protocols that take frames from a device. No route can go round it.
 */
class MessageGate
{
  public:
    enum class Outcome : uint8_t
    {
        DELIVERED,
        DUPLICATED, //!< delivered once more
        CUT,
        DROPPED,
        HOST_DOWN, //!< the receiver crashed while the message was delayed
    };

    using Observer = std::function<void(const Packet&, uint32_t receiver, Outcome)>;

    /** The hosts must have their addresses. The gate and the faults must outlive the simulation. */
    MessageGate(const std::vector<Ptr<Host>>& hosts, const PairFaults& faults);
    MessageGate(const MessageGate&) = delete;
    MessageGate& operator=(const MessageGate&) = delete;

    void SetObserver(Observer observer);

  private:
    class Transport;

    void Admit(uint32_t receiver,
               const Address& source,
               const Ptr<const Packet>& message,
               const std::function<void()>& deliver);
    bool Happens(uint32_t receiver, double chance);
    void Report(const Packet& message, uint32_t receiver, Outcome outcome) const;

    const PairFaults& m_faults;
    std::vector<Host*> m_hosts;
    std::map<Address, uint32_t> m_senders;
    StreamFamily m_random; //!< by receiver
    Observer m_observer;
};

} // namespace ns3::ft

#endif // FT_MESSAGE_GATE_H
