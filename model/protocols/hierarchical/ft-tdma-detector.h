// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TDMA_DETECTOR_H
#define FT_TDMA_DETECTOR_H

#include "ns3/ft-domain-detector.h"
#include "ns3/ft-tdma-device.h"

namespace ns3::ft
{

/**
 * The domain detector behind a TdmaDevice.
 *
 * The host kicks the device's watchdog, and each heartbeat that the device sends renews the host's
 * lease. A host that is not admitted in time halts, so it is never suspected while it is alive.
 */
class TdmaDetector : public DomainDetector, private TdmaListener
{
  public:
    static TypeId GetTypeId();
    TdmaDetector();

    /** The device must have a TdmaDevice aggregated to it. */
    void SetDevice(Ptr<NetDevice> device) override;
    Ptr<NetDevice> GetDevice() const override;
    HeartbeatBounds GetBounds() const override;
    void Broadcast(Ptr<Packet> payload) override;

    /** The timing of the frame. */
    TdmaPlan GetPlan() const;
    /** Shuts the host down and frees its slot at once. The others see a crash. */
    void Leave();

  protected:
    void OnDetectorStart() override;
    void DoDispose() override;

  private:
    void OnRadioFrame(const Heartbeat& heartbeat, Ptr<const Packet> news) override;
    void OnHeartbeatSent(const Heartbeat& heartbeat, Nanos start) override;
    void OnNewsSent() override;
    void OnRefused() override;
    void Kick();

    Ptr<TdmaDevice> m_radio;
    std::optional<TdmaPlan> m_plan; //!< fixed when the device starts
    HostTimer m_kickTimer;
};

} // namespace ns3::ft

#endif // FT_TDMA_DETECTOR_H
