// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_SWITCH_H
#define FT_SWITCH_H

#include "ns3/channel.h"
#include "ns3/data-rate.h"
#include "ns3/event-id.h"
#include "ns3/ft-ethernet-device.h"
#include "ns3/ft-output-queue.h"
#include "ns3/net-device-container.h"
#include "ns3/node-container.h"

#include <list>
#include <map>
#include <vector>

namespace ns3::ft
{

class SwitchNetDevice;

/**
 * A store-and-forward Ethernet switch with a full-duplex cable to each station, and a queue for
 * each direction of each cable. It knows all its stations from the start, and never fails.
 */
class SwitchChannel : public Channel
{
  public:
    static TypeId GetTypeId();

    /**
     * Says that the stations have the IPv4 addresses of a subnet in order, and that the first leads
     * to all others. They then need no ARP, whose cache ns-3 searches from end to end for each
     * packet from another subnet. Call it before the devices get their IP interfaces.
     */
    void SetSubnet(Ipv4Address first, Ipv4Mask mask);

    std::size_t GetNDevices() const override;
    Ptr<NetDevice> GetDevice(std::size_t index) const override;

  protected:
    void DoDispose() override;

  private:
    friend class SwitchNetDevice;

    /** The station that a frame is for: EVERYONE, or one past the last if there is none such. */
    uint32_t FindStation(const Packet& payload, Mac48Address to, uint16_t etherType) const;
    Nanos GetWireTime(uint32_t bytes) const;

    static constexpr uint32_t EVERYONE = UINT32_MAX;

    std::vector<SwitchNetDevice*> m_stations;
    std::map<Mac48Address, uint32_t> m_stationOf;
    std::optional<std::pair<Ipv4Address, Ipv4Mask>> m_subnet;

    DataRate m_rate;
    Time m_delay;
    uint32_t m_queueFrames = 0;
};

/** A station of a SwitchChannel. Its Port also reports what the switch drops on the way to it. */
class SwitchNetDevice : public EthernetDevice
{
  public:
    static TypeId GetTypeId();

    /** The device must have its address and be on its node already. */
    void Attach(Ptr<SwitchChannel> channel);
    /** Fills the two directions of the station's cable with cross traffic. */
    void SetLoad(OutputQueue::Load up, OutputQueue::Load down);
    /** The cross traffic that the station has sent, which its Port does not see. */
    uint64_t CountLoadBytes();

    bool Send(Ptr<Packet> payload, const Address& to, uint16_t etherType) override;
    Ptr<Channel> GetChannel() const override;
    bool IsMulticast() const override;
    bool NeedsArp() const override;

  protected:
    void DoDispose() override;

  private:
    struct Outgoing
    {
        Frame frame;
        uint32_t station = 0;
        Nanos start{};
        Nanos end{};
    };

    void OnPower(bool on) override;
    void AwaitDeparture();
    void Depart();
    /** Takes a frame that the switch has stored, and queues it for this station. */
    void Forward(const SwitchNetDevice* sender, const Frame& frame, Nanos length);
    void Arrive(const SwitchNetDevice* sender, Ptr<Packet> payload, uint16_t etherType);

    Ptr<SwitchChannel> m_channel;
    OutputQueue m_up{0, {}};
    OutputQueue m_down{0, {}};
    std::list<Outgoing> m_outgoing;
    EventId m_departure;
    Nanos m_burst{};
    Ptr<ErrorModel> m_errorModel;
};

/**
 * Joins nodes by a switch.
 *
 * @param delay the propagation from one node to another
 * @param queueFrames how many frames can wait in each queue
 */
NetDeviceContainer ConnectBySwitch(const NodeContainer& nodes,
                                   DataRate rate,
                                   const Time& delay,
                                   uint32_t queueFrames);

} // namespace ns3::ft

#endif // FT_SWITCH_H
