// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_PORT_H
#define FT_PORT_H

#include "ns3/error-model.h"
#include "ns3/ft-drop-cause.h"
#include "ns3/net-device.h"
#include "ns3/packet.h"
#include "ns3/queue.h"
#include "ns3/random-variable-stream.h"
#include "ns3/traced-callback.h"

#include <memory>
#include <vector>

namespace ns3::ft
{

/** Hears of the frames that a port has sent, at less cost than through its trace source. */
class SendListener
{
  public:
    virtual ~SendListener() = default;
    virtual void OnSent(const Packet& frame) = 0;
};

/** Frames that have wholly left a device, with their link-layer headers. */
struct SentFrames
{
    uint64_t frames = 0;
    uint64_t bytes = 0;
    uint64_t loadBytes = 0; //!< cross traffic, which the other two leave out
};

/**
 * Gives a stock ns-3 device the ability to fall silent, which it lacks.
 *
 * A port that is off hears nothing and drops its queues, and the frame that it was sending
 * reaches nobody. It is aggregated to its device, and keeps any error model that the device has
 * when the simulation starts.
 */
class Port : public Object
{
  public:
    /** Why a port is off. It is on when no reason is left. */
    enum Outage : uint8_t
    {
        NO_POWER = 1,
        UNPLUGGED = 2,
        BROKEN = 4,
    };

    static TypeId GetTypeId();
    /** The port of a device, which is made on first use. */
    static Ptr<Port> Of(Ptr<NetDevice> device);

    /** Signature of the On trace source. */
    using OnCallback = void (*)(bool on);
    /** Signature of the Drop trace source. */
    using DropCallback = void (*)(Ptr<const Packet> frame, DropCause cause);

    Ptr<NetDevice> GetDevice() const;
    void SetOutage(Outage reason, bool present);

    bool IsOn() const
    {
        return m_outages == 0;
    }

    /** Has the port stay on when its node loses power. */
    void SetSelfPowered();
    /** Says that no filler will come, so that frames need no check until something goes wrong. */
    void ExpectNoFiller();
    /** Loses each arriving frame with a chance. */
    void SetLoss(double chance, Ptr<UniformRandomVariable> random);
    double GetLoss() const;
    /** How many frames chance or the device's own error model has taken. */
    uint64_t GetLostFrames() const;
    const SentFrames& GetSent() const;
    /** The listener must outlive the simulation. */
    void SetSendListener(SendListener* listener);

    // The port calls these itself for a device with a transmit queue and an error model.
    /** A frame starts to leave. */
    void BeginFrame();
    /**
     * It has left. False if the port was off meanwhile, so that it reaches nobody.
     *
     * @param framing the bytes on the wire that the packet does not hold
     */
    bool EndFrame(Ptr<const Packet> frame, uint32_t framing = 0);
    /** Whether an arriving frame is lost. */
    bool Drops(const Ptr<Packet>& frame);
    /** Fires the Drop trace source, unless the frame is filler. */
    void Lose(const Ptr<const Packet>& frame, DropCause cause) const;

  protected:
    void DoInitialize() override;
    void DoDispose() override;

  private:
    class Gate;
    class DropAccessor;
    struct DropWatch;

    /** Starts to look for losses that cost something to see, and gives their trace source. */
    TracedCallback<Ptr<const Packet>, DropCause>& WatchDrops();
    void ReportMisses(const Ptr<const Packet>& frame) const;
    /** Whether a frame is for this device, and not one that it would have ignored. */
    bool IsAddressee(const Packet& frame) const;
    /** The cause that a cut link takes the place of. */
    DropCause UnlessUnplugged(DropCause cause) const;
    void OnQueueFull(Ptr<const Packet> frame);
    void OnGivenUp(Ptr<const Packet> frame);
    void UpdateGate();
    void SwitchOff();
    void SetInterfaceUp(bool up);
    void OnDequeue(Ptr<const Packet> frame);
    void OnTransmitted(Ptr<const Packet> frame);

    uint8_t m_outages = 0;
    bool m_frameIntact = true;
    bool m_wasUnplugged = false; //!< since the port last went off
    bool m_selfPowered = false;
    bool m_expectsFiller = true;
    SentFrames m_sent;
    SendListener* m_listener = nullptr;
    TracedCallback<Ptr<const Packet>> m_sentTrace;
    double m_loss = 0;
    std::vector<uint64_t> m_cutFrames; //!< uids of frames on the way here whose sender died
    Ptr<ErrorModel> m_ownErrorModel;
    Ptr<ErrorModel> m_gate; //!< null before the start, or if the device takes no error model
    Ptr<UniformRandomVariable> m_random;
    uint64_t m_lostFrames = 0;
    NetDevice* m_device = nullptr;
    Ptr<Queue<Packet>> m_queue;
    TracedCallback<bool> m_onTrace;
    std::shared_ptr<DropWatch> m_watch; //!< null until a port of the channel has a Drop listener
};

/** Marks a frame that only takes up room: the port at the far end discards it. */
class FillerTag : public Tag
{
  public:
    static TypeId GetTypeId();
    /** Whether a frame carries the tag. */
    static bool Marks(const Packet& frame);

    TypeId GetInstanceTypeId() const override;
    uint32_t GetSerializedSize() const override;
    void Serialize(TagBuffer buffer) const override;
    void Deserialize(TagBuffer buffer) override;
    void Print(std::ostream& stream) const override;
};

/** Switches all the devices of a node on or off. */
void SetDevicePower(Ptr<Node> node, bool on);

} // namespace ns3::ft

#endif // FT_PORT_H
