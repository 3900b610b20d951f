// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TDMA_DEVICE_H
#define FT_TDMA_DEVICE_H

#include "ns3/ft-heartbeat-core.h"
#include "ns3/ft-host.h"
#include "ns3/ft-port.h"
#include "ns3/ft-radio.h"
#include "ns3/ft-tdma-core.h"

#include <optional>

namespace ns3
{
class WifiPhy;
class WifiPsdu;
class WifiTxVector;
} // namespace ns3

namespace ns3::ft
{

/** What a TdmaDevice tells its host. */
class TdmaListener
{
  public:
    virtual ~TdmaListener() = default;
    /** The news is null if the frame held none. */
    virtual void OnRadioFrame(const Heartbeat& heartbeat, Ptr<const Packet> news) = 0;
    /** A heartbeat that began at this time on the host's clock has wholly left. */
    virtual void OnHeartbeatSent(const Heartbeat& heartbeat, Nanos start) = 0;
    virtual void OnNewsSent() = 0;
    virtual void OnRefused() = 0;
};

/**
 * The paper's failure-detector device: a small radio with its own power, on ns-3's WiFi PHY.
 *
 * It finds a slot by itself, and sends its host's heartbeat there for as long as the host kicks
 * its watchdog. It is aggregated to a WifiNetDevice, whose MAC it replaces.
 */
class TdmaDevice : public RadioMac
{
  public:
    static TypeId GetTypeId();
    TdmaDevice();
    ~TdmaDevice() override;

    /** Signature of the State trace source. */
    using StateCallback = void (*)(HostId host, TdmaState state);
    /** Signature of the Slot trace source. */
    using SlotCallback = void (*)(HostId host, uint32_t slot, bool taken);

    void Attach(Ptr<NetDevice> wifi, Nanos propagation) override;
    int64_t AssignStreams(int64_t stream) override;

    /** Throws an InputError if the radio cannot meet the settings. */
    TdmaPlan MakePlan(const Synchrony& synchrony, uint32_t devices, uint32_t newsBytes) const;
    /** Switches the device on. The host and the listener must outlive the simulation. */
    void Start(Host* host,
               TdmaListener* listener,
               const TdmaPlan& plan,
               uint32_t id,
               Nanos phase = {});
    /** The host is alive, and this is its heartbeat. A new incarnation drops the old one's news. */
    void Kick(const Heartbeat& heartbeat);
    /** Adds news to the next heartbeats. */
    void SendNews(Ptr<Packet> news, uint32_t times);
    /** Gives up the slot without waiting for the watchdog. */
    void Leave();

    TdmaState GetState() const;
    uint64_t GetBitRate() const override;
    /** How long it has transmitted so far. */
    Nanos GetAirtime() const;

  protected:
    void DoDispose() override;

  private:
    WifiTxVector MakeTxVector() const;
    Nanos GetAirtime(uint32_t payloadBytes) const;
    void OnPower(bool on);
    void Wake();
    void Settle();
    void SendHeartbeat(Ptr<Packet> news);
    void Transmit(Ptr<Packet> payload, Nanos airtime, std::function<void()> onSent);
    void Receive(const WifiPsdu& psdu);

    std::optional<TdmaCore> m_core; //!< empty while the device is off or dead
    Host* m_host = nullptr;
    TdmaListener* m_listener = nullptr;
    Ptr<WifiPhy> m_phy;
    Port* m_port = nullptr;
    TdmaPlan m_plan;
    uint32_t m_id = 0;
    Nanos m_firstListening{}; //!< silence counts from then, which shifts the frame that it founds
    Nanos m_propagation{};
    Ptr<UniformRandomVariable> m_random;

    Nanos m_wake = NEVER;
    EventId m_wakeEvent;
    TdmaState m_state = TdmaState::DEAD;
    std::optional<uint32_t> m_slot;
    Heartbeat m_heartbeat;
    Ptr<Packet> m_news;
    uint32_t m_newsTimesLeft = 0;
    Nanos m_airtime{};

    uint32_t m_slots = 0;
    bool m_staticSlots = false;
    bool m_countdown = true;
    uint32_t m_megabits = 0;
    TracedCallback<HostId, TdmaState> m_stateTrace;
    TracedCallback<HostId, uint32_t, bool> m_slotTrace;
};

} // namespace ns3::ft

#endif // FT_TDMA_DEVICE_H
