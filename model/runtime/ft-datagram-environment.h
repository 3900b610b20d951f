// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_DATAGRAM_ENVIRONMENT_H
#define FT_DATAGRAM_ENVIRONMENT_H

#include "ns3/ft-datagram-socket.h"
#include "ns3/ft-host-environment.h"

#include <list>

namespace ns3::ft
{

/** A HostEnvironment in which each message is one UDP datagram on the data network. */
class DatagramEnvironment : public HostEnvironment
{
  public:
    /** Sees each datagram as it goes to UDP, or as it reaches the process. */
    using Tap = std::function<void(HostId peer, const Ptr<Packet>& payload)>;

    explicit DatagramEnvironment(HostApplication* owner);

    /**
     * Binds the port and starts the process; call it in OnStart, always with the same detector.
     *
     * @param lag makes the host slow: each datagram waits this long, both in and out
     */
    void Open(Process& process,
              const Ptr<FailureDetector>& detector,
              HostRange group,
              uint16_t port,
              Nanos lag = {});
    void SetTaps(Tap sent, Tap received = {});
    void Send(HostId to, std::string_view message) override;
    void Release() override;

  private:
    struct Datagram
    {
        Ptr<Packet> payload;
        HostId peer;
        bool arrives = false;
    };

    void Admit(const Datagram& datagram);
    void Pass(const Datagram& datagram);
    void PassLagging();

    const Roster* m_roster = nullptr;
    DatagramSocket m_socket;
    Nanos m_lag{};
    HostTimer m_lagTimer;
    std::list<std::pair<Nanos, Datagram>> m_lagging;
    Tap m_onSent;
    Tap m_onReceived;
};

} // namespace ns3::ft

#endif // FT_DATAGRAM_ENVIRONMENT_H
