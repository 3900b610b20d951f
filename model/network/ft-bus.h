// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_BUS_H
#define FT_BUS_H

#include "ns3/channel.h"
#include "ns3/data-rate.h"
#include "ns3/ft-ethernet-device.h"
#include "ns3/ft-nanos.h"
#include "ns3/net-device-container.h"
#include "ns3/node-container.h"

#include <vector>

namespace ns3::ft
{

class BusNetDevice;

/** A frame as all its receivers share it. */
struct SharedFrame
{
    const Packet& payload;
    uint64_t uid;
    uint16_t etherType;
    Nanos trueTime;
};

/** Takes frames from a BusNetDevice at less cost than a receive callback. */
class FrameSink
{
  public:
    virtual ~FrameSink() = default;
    virtual void OnFrame(const SharedFrame& frame) = 0;
};

/**
 * A broadcast Ethernet with CsmaChannel's timing, at a fraction of its cost: one event hands one
 * packet to all receivers. That event has the sender's context, not each receiver's.
 */
class BusChannel : public Channel
{
  public:
    static TypeId GetTypeId();

    std::size_t GetNDevices() const override;
    Ptr<NetDevice> GetDevice(std::size_t index) const override;

  protected:
    void DoDispose() override;

  private:
    friend class BusNetDevice;

    /** What delivery needs of a device, side by side for all. */
    struct Station
    {
        FrameSink* sink = nullptr;
        ErrorModel* errorModel = nullptr;
        BusNetDevice* device = nullptr;
        bool listening = true;
    };

    void Propagate(const BusNetDevice* sender, Ptr<Packet> payload, uint16_t etherType);
    void Deliver();

    std::vector<Station> m_stations;
    bool m_busy = false;
    bool m_intact = true; //!< whether the sender has stayed on to the end of the frame
    bool m_powerChanged = false;
    const BusNetDevice* m_sender = nullptr;
    Ptr<Packet> m_payload;
    uint16_t m_etherType = 0;

    DataRate m_rate;
    Time m_delay;
};

/** A device on a BusChannel. Every frame is a broadcast, and the backoff is fixed. */
class BusNetDevice : public EthernetDevice
{
  public:
    static TypeId GetTypeId();

    /** The device must be on its node already. */
    void Attach(Ptr<BusChannel> channel);
    /** Takes the place of the receive callback. The sink must outlive the simulation. */
    void SetSink(FrameSink* sink);
    void SetReceiveErrorModel(Ptr<ErrorModel> model);
    Ptr<ErrorModel> GetReceiveErrorModel() const;
    /** How long to wait before trying a busy channel again. */
    void SetBackoff(const Time& backoff);

    bool Send(Ptr<Packet> payload, const Address& to, uint16_t etherType) override;
    Ptr<Channel> GetChannel() const override;
    bool IsMulticast() const override;
    bool NeedsArp() const override;

  protected:
    void DoDispose() override;

  private:
    friend class BusChannel;

    void OnPower(bool on) override;
    void Flush();
    void Begin(Frame frame);
    void BeginNext();
    void TryToTransmit();
    void EndTransmission();
    const Time& GetAirtime(uint32_t frameBytes);

    Ptr<BusChannel> m_channel;
    std::vector<Frame> m_queue; //!< behind the current frame, which is on the wire or backing off
    Time m_gapEnd;
    Time m_gap;
    Time m_backoff = MicroSeconds(1);
    uint32_t m_timedBytes = 0; //!< the frame size for which m_airtime was worked out
    Time m_airtime;

    std::size_t m_station = 0;
    Ptr<ErrorModel> m_errorModel;
};

/** Joins nodes by a bus. */
NetDeviceContainer ConnectByBus(const NodeContainer& nodes, DataRate rate, const Time& delay);

} // namespace ns3::ft

#endif // FT_BUS_H
