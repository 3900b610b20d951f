// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_HEARTBEAT_DETECTOR_H
#define FT_HEARTBEAT_DETECTOR_H

#include "ns3/ft-bus.h"
#include "ns3/ft-domain-detector.h"

namespace ns3::ft
{

/**
 * The domain detector on a second Ethernet card: ns-3's CSMA, or the faster bus.
 *
 * Hosts broadcast link-layer heartbeats, staggered, on an absolute schedule. Each heartbeat that
 * leaves the card renews the host's lease, so a host that cannot be heard halts before any
 * timeout runs out.
 */
class HeartbeatDetector : public DomainDetector, private FrameSink, private SendListener
{
  public:
    /** IEEE 802's two EtherTypes for local experiments. */
    static constexpr uint16_t HEARTBEAT_ETHERTYPE = 0x88B5;
    static constexpr uint16_t NEWS_ETHERTYPE = 0x88B6;

    static TypeId GetTypeId();
    HeartbeatDetector();

    void SetDevice(Ptr<NetDevice> device) override;
    Ptr<NetDevice> GetDevice() const override;
    HeartbeatBounds GetBounds() const override;
    void Broadcast(Ptr<Packet> payload) override;

  protected:
    void OnDetectorStart() override;
    void OnStop() override;
    void DoDispose() override;

  private:
    static constexpr uint64_t NO_FRAME = UINT64_MAX;

    Nanos GetPropagation() const;
    EthernetBudget GetBudget() const;
    void SendHeartbeat();
    void SendNews();
    void OnSent(const Packet& frame) override;
    void OnFrame(const SharedFrame& frame) override;
    bool Receive(Ptr<NetDevice> device,
                 Ptr<const Packet> payload,
                 uint16_t etherType,
                 const Address& from);

    Ptr<NetDevice> m_device;
    Address m_everyone;
    Synchrony m_synchrony;
    Nanos m_grace{};
    bool m_slips = false;
    Nanos m_spacing{};
    Nanos m_newsInterval{};

    HostTimer m_heartbeatTimer;
    Nanos m_nextHeartbeat{};
    Nanos m_nextSlot{}; //!< of the fixed schedule, if heartbeats can slip from it
    uint64_t m_heartbeatUid = NO_FRAME;

    HostTimer m_newsTimer;
    Nanos m_nextNews{};
    Ptr<Packet> m_news;
    uint32_t m_newsRepeatsLeft = 0;
    uint64_t m_newsUid = NO_FRAME;
};

} // namespace ns3::ft

#endif // FT_HEARTBEAT_DETECTOR_H
