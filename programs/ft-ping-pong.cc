// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-protocol.h"

namespace ns3::ft
{

namespace
{

/** Host 0 keeps one datagram of 48 bytes in flight with each other host. */
class PingPong : public Process
{
  public:
    void Describe(Protocol& protocol) override
    {
        protocol.AddFlag("retry", "silence after which host 0 takes a datagram for lost", m_retry);
    }

    void OnStart() override
    {
        if (m_retry == Nanos(0))
        {
            Refuse("--retry must be more than 0");
        }
        if (GetId() == 0)
        {
            m_peers.resize(GetHosts().size);
            OnTimer("retry");
        }
    }

    void OnTimer(const std::string& name) override
    {
        for (HostId host(1); host < m_peers.size(); ++host)
        {
            if (Peer& peer = m_peers[host]; !std::exchange(peer.answered, false))
            {
                // A new tag ends the old exchange, if that was only late.
                peer.ping = Concat("ping ", GetIncarnation(), ' ', ++peer.tries, ' ');
                peer.ping.resize(BYTES, '.');
                Send(host, peer.ping);
            }
        }
        SetTimer(name, m_retry);
    }

    void OnMessage(HostId from, std::string_view message) override
    {
        if (GetId() != 0)
        {
            Send(from, std::string(message).replace(0, 4, "pong"));
        }
        else if (Peer& peer = m_peers[from];
                 message.substr(4) == std::string_view(peer.ping).substr(4))
        {
            peer.answered = true;
            Send(from, peer.ping);
        }
    }

  private:
    static constexpr std::size_t BYTES = 48;

    struct Peer
    {
        std::string ping;
        uint32_t tries = 0;
        bool answered = false; //!< since the timer last fired
    };

    Nanos m_retry = std::chrono::seconds(1);
    std::vector<Peer> m_peers;
};

FT_REGISTER_PROTOCOL(PingPong, "ping-pong");

} // namespace

} // namespace ns3::ft
