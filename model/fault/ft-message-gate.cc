// SPDX-License-Identifier: GPL-2.0-only

#include "ft-message-gate.h"

#include "ns3/ft-compat.h"
#include "ns3/ip-l4-protocol.h"
#include "ns3/ipv4-header.h"
#include "ns3/ipv4-interface.h"
#include "ns3/ipv4.h"
#include "ns3/ipv6-interface.h"

namespace ns3::ft
{

/** Takes the place of a transport protocol on an interface, where IP looks first. */
class MessageGate::Transport : public IpL4Protocol
{
  public:
    Transport(MessageGate* gate, uint32_t host, IpL4Protocol* real)
        : m_gate(gate),
          m_host(host),
          m_real(real)
    {
    }

    RxStatus Receive(Ptr<Packet> packet,
                     const Ipv4Header& header,
                     Ptr<Ipv4Interface> interface) override
    {
        // A message that comes late, or twice, gets no answer from a closed port.
        m_status = RX_OK;
        m_gate->Admit(m_host, header.GetSource(), packet, [this, packet, header, interface] {
            m_status = m_real->Receive(packet->Copy(), header, interface);
        });
        return m_status;
    }

    RxStatus Receive(Ptr<Packet> packet,
                     const Ipv6Header& header,
                     Ptr<Ipv6Interface> interface) override
    {
        return m_real->Receive(packet, header, interface);
    }

    int GetProtocolNumber() const override
    {
        return m_real->GetProtocolNumber();
    }

    void SetDownTarget(DownTargetCallback target) override
    {
        m_real->SetDownTarget(target);
    }

    void SetDownTarget6(DownTargetCallback6 target) override
    {
        m_real->SetDownTarget6(target);
    }

    DownTargetCallback GetDownTarget() const override
    {
        return m_real->GetDownTarget();
    }

    DownTargetCallback6 GetDownTarget6() const override
    {
        return m_real->GetDownTarget6();
    }

  private:
    MessageGate* m_gate;
    uint32_t m_host;
    IpL4Protocol* m_real;
    RxStatus m_status = RX_OK;
};

MessageGate::MessageGate(const std::vector<Ptr<Host>>& hosts, const PairFaults& faults)
    : m_faults(faults)
{
    // Far past the streams of any network or protocol, which therefore draw as without the gate.
    m_random.AssignStreams(int64_t{1} << 42, hosts.size());
    for (uint32_t host = 0; host < hosts.size(); ++host)
    {
        m_hosts.push_back(PeekPointer(hosts[host]));
        hosts[host]->SetGate(std::bind_front(&MessageGate::Admit, this, host));
        const auto node = hosts[host]->GetObject<Node>();
        for (uint32_t device = 0; device < node->GetNDevices(); ++device)
        {
            m_senders.emplace(node->GetDevice(device)->GetAddress(), host);
        }
        const auto ip = node->GetObject<Ipv4>();
        // Interface 0 is the loopback.
        for (uint32_t interface = 1; ip && interface < ip->GetNInterfaces(); ++interface)
        {
            for (uint32_t address = 0; address < ip->GetNAddresses(interface); ++address)
            {
                m_senders.emplace(ip->GetAddress(interface, address).GetLocal(), host);
            }
            for (const int icmpTcpOrUdp : {1, 6, 17})
            {
                if (const auto real = ip->GetProtocol(icmpTcpOrUdp))
                {
                    ip->Insert(CreateObject<Transport>(this, host, PeekPointer(real)), interface);
                }
            }
        }
    }
}

void
MessageGate::SetObserver(Observer observer)
{
    m_observer = std::move(observer);
}

bool
MessageGate::Happens(uint32_t receiver, double chance)
{
    return chance > 0 && m_random.Get(receiver)->GetValue() < chance;
}

void
MessageGate::Report(const Packet& message, uint32_t receiver, Outcome outcome) const
{
    if (m_observer)
    {
        m_observer(message, receiver, outcome);
    }
}

void
MessageGate::Admit(uint32_t receiver,
                   const Address& source,
                   const Ptr<const Packet>& message,
                   const std::function<void()>& deliver)
{
    const auto known = m_senders.find(source);
    const uint32_t sender = known != m_senders.end() ? known->second : receiver;
    const PairState state = m_faults.Get(sender, receiver);
    if (state.isCut || Happens(receiver, state.drop))
    {
        return Report(*message, receiver, state.isCut ? Outcome::CUT : Outcome::DROPPED);
    }
    const bool twice = Happens(receiver, state.duplicate);
    const auto arrive =
        [this, sender, receiver, message, twice](const std::function<void()>& pass) {
            for (const Outcome outcome : {Outcome::DELIVERED, Outcome::DUPLICATED})
            {
                if (!m_hosts[receiver]->IsUp() || m_faults.Get(sender, receiver).isCut)
                {
                    return Report(*message,
                                  receiver,
                                  m_hosts[receiver]->IsUp() ? Outcome::CUT : Outcome::HOST_DOWN);
                }
                Report(*message, receiver, outcome);
                pass();
                if (!twice)
                {
                    return;
                }
            }
        };
    if (state.delay == Nanos(0))
    {
        return arrive(deliver);
    }
    RunAfter(ToTime(state.delay), [arrive, deliver] { arrive(deliver); });
}

} // namespace ns3::ft
