// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RIVAL_DETECTOR_H
#define FT_RIVAL_DETECTOR_H

#include "ns3/ft-datagram-socket.h"
#include "ns3/ft-failure-detector.h"

namespace ns3::ft
{

/** A detector that works over UDP on the data network, and so can promise nothing. */
class RivalDetector : public FailureDetector
{
  public:
    static TypeId GetTypeId();
    RivalDetector();

    DetectorClass GetClass() const override;
    void CheckSettings() const override;
    int64_t AssignDetectorStreams(int64_t stream) override;
    /** The time between heartbeats or probes. */
    virtual Nanos GetPeriod() const;

  protected:
    /** Sets up all state afresh; the socket is open. */
    virtual void OnRivalStart() = 0;
    virtual void OnDatagram(const Packet& payload) = 0;

    void Send(Ptr<Packet> payload, Ipv4Address to);
    /** Suspects or trusts a host, as its status says. */
    void Adopt(const Entry& opinion);
    /** A number from 0 up to 1, from this host's stream. */
    double Draw();

  private:
    void OnDetectorStart() final;

    DatagramSocket m_socket;
    Ptr<UniformRandomVariable> m_random;
    Time m_period;
    uint16_t m_port = 0;
};

} // namespace ns3::ft

#endif // FT_RIVAL_DETECTOR_H
