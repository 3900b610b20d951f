// SPDX-License-Identifier: GPL-2.0-only

#include "ft-port.h"

#include "ns3/csma-channel.h"
#include "ns3/csma-net-device.h"
#include "ns3/ethernet-header.h"
#include "ns3/ft-bus.h"
#include "ns3/ft-compat.h"
#include "ns3/ft-radio.h"
#include "ns3/ft-switch.h"
#include "ns3/ipv4-interface.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/node.h"
#include "ns3/pointer.h"
#include "ns3/queue-disc.h"
#include "ns3/traffic-control-layer.h"

#include <algorithm>

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(Port);
NS_OBJECT_ENSURE_REGISTERED(FillerTag);

/** The error model is the one place where stock devices let a frame be refused. */
class Port::Gate : public ErrorModel
{
  public:
    explicit Gate(Port* port)
        : m_port(port)
    {
    }

  private:
    bool DoCorrupt(Ptr<Packet> frame) override
    {
        return m_port->Drops(frame);
    }

    void DoReset() override
    {
    }

    Port* m_port;
};

struct Port::DropWatch
{
    TracedCallback<Ptr<const Packet>, DropCause> trace;
    bool isCsma = false;
    bool isTdma = false;
    std::vector<uint64_t> awaited; //!< uids of frames that are in the air
};

/** Lets a port know that its Drop source has a listener. */
class Port::DropAccessor : public TraceSourceAccessor
{
  public:
    bool ConnectWithoutContext(ObjectBase* port, const CallbackBase& listener) const override
    {
        GetSource(port).ConnectWithoutContext(listener);
        return true;
    }

    bool Connect(ObjectBase* port, std::string context, const CallbackBase& listener) const override
    {
        GetSource(port).Connect(listener, context);
        return true;
    }

    bool DisconnectWithoutContext(ObjectBase* port, const CallbackBase& listener) const override
    {
        GetSource(port).DisconnectWithoutContext(listener);
        return true;
    }

    bool Disconnect(ObjectBase* port,
                    std::string context,
                    const CallbackBase& listener) const override
    {
        GetSource(port).Disconnect(listener, context);
        return true;
    }

  private:
    static TracedCallback<Ptr<const Packet>, DropCause>& GetSource(ObjectBase* port)
    {
        return dynamic_cast<Port&>(*port).WatchDrops();
    }
};

TypeId
Port::GetTypeId()
{
    static TypeId tid = TypeId("ns3::ft::Port")
                            .SetParent<Object>()
                            .SetGroupName("FaultTolerance")
                            .AddTraceSource("Sent",
                                            "A whole frame has left the device.",
                                            MakeTraceSourceAccessor(&Port::m_sentTrace),
                                            "ns3::Packet::TracedCallback")
                            .AddTraceSource("Drop",
                                            "A frame from or for this device is lost.",
                                            Create<DropAccessor>(),
                                            "ns3::ft::Port::DropCallback")
                            .AddTraceSource("On",
                                            "The port has gone on or off.",
                                            MakeTraceSourceAccessor(&Port::m_onTrace),
                                            "ns3::ft::Port::OnCallback");
    return tid;
}

Ptr<Port>
Port::Of(Ptr<NetDevice> device)
{
    Ptr<Port> port = device->GetObject<Port>();
    if (!port)
    {
        port = CreateObject<Port>();
        port->m_device = PeekPointer(device);
        device->AggregateObject(port);
        if (device->IsInitialized())
        {
            port->Initialize();
        }
    }
    return port;
}

void
Port::DoInitialize()
{
    PointerValue value;
    if (m_device->GetAttributeFailSafe("ReceiveErrorModel", value))
    {
        m_ownErrorModel = value.Get<ErrorModel>();
        m_gate = CreateObject<Gate>(this);
        m_device->SetAttribute("ReceiveErrorModel", PointerValue(m_gate));
        UpdateGate();
    }
    if (m_device->GetAttributeFailSafe("TxQueue", value) && value.Get<Queue<Packet>>())
    {
        m_queue = value.Get<Queue<Packet>>();
        m_queue->TraceConnectWithoutContext("Dequeue", MakeCallback(&Port::OnDequeue, this));
        m_device->TraceConnectWithoutContext("PhyTxEnd", MakeCallback(&Port::OnTransmitted, this));
    }
    Object::DoInitialize();
}

void
Port::DoDispose()
{
    m_queue = nullptr;
    m_ownErrorModel = nullptr;
    m_sentTrace = {};
    m_onTrace = {};
    m_watch = nullptr;
    Object::DoDispose();
}

Ptr<NetDevice>
Port::GetDevice() const
{
    return m_device;
}

void
Port::SetOutage(Outage reason, bool present)
{
    if (reason == NO_POWER && m_selfPowered)
    {
        return;
    }
    const bool wasOn = IsOn();
    m_outages = present ? m_outages | reason : m_outages & ~reason;
    const bool unplugged = (m_outages & UNPLUGGED) != 0;
    m_wasUnplugged = unplugged || (m_wasUnplugged && (!wasOn || IsOn()));
    // Routing is to see a cut link, but not a crashed host, which would come back without routes.
    const bool silencesItself = m_queue || dynamic_cast<SwitchNetDevice*>(m_device) != nullptr;
    SetInterfaceUp(silencesItself ? !unplugged : IsOn());
    if (wasOn == IsOn())
    {
        return;
    }
    UpdateGate();
    // Not SetSendEnable: a CSMA device that is disabled during a backoff never sends again.
    if (const auto csma = DynamicCast<CsmaNetDevice>(GetDevice()))
    {
        const auto channel = DynamicCast<CsmaChannel>(csma->GetChannel());
        IsOn() ? channel->Reattach(csma) : channel->Detach(csma);
    }
    if (!IsOn())
    {
        SwitchOff();
    }
    m_onTrace(IsOn());
}

void
Port::SetInterfaceUp(bool up)
{
    // Not Ipv4::SetDown: static routing would forget its routes for good.
    const auto ip = m_device->GetNode()->GetObject<Ipv4L3Protocol>();
    const int32_t index = ip && m_device->GetChannel() ? ip->GetInterfaceForDevice(m_device) : -1;
    if (index >= 0)
    {
        up ? ip->GetInterface(index)->SetUp() : ip->GetInterface(index)->SetDown();
    }
}

void
Port::SetSelfPowered()
{
    m_selfPowered = true;
}

void
Port::ExpectNoFiller()
{
    m_expectsFiller = false;
}

void
Port::UpdateGate()
{
    const bool needed =
        m_expectsFiller || m_ownErrorModel || m_loss > 0 || !IsOn() || !m_cutFrames.empty();
    if (const auto csma = DynamicCast<CsmaNetDevice>(GetDevice()); csma && m_gate)
    {
        csma->SetReceiveErrorModel(needed ? m_gate : nullptr);
    }
    else if (const auto bus = DynamicCast<BusNetDevice>(GetDevice()); bus && m_gate)
    {
        bus->SetReceiveErrorModel(needed ? m_gate : nullptr);
    }
}

void
Port::SwitchOff()
{
    m_frameIntact = false;
    const auto control = m_device->GetNode()->GetObject<TrafficControlLayer>();
    if (const auto discipline = control ? control->GetRootQueueDiscOnDevice(m_device) : nullptr)
    {
        while (const auto item = discipline->Dequeue())
        {
            Lose(item->GetPacket(), DropCause::QUEUE_FLUSHED);
        }
    }
    while (m_queue && !m_queue->IsEmpty())
    {
        Lose(m_queue->Remove(), DropCause::QUEUE_FLUSHED);
    }
}

void
Port::SetLoss(double chance, Ptr<UniformRandomVariable> random)
{
    m_loss = chance;
    m_random = random;
    UpdateGate();
}

double
Port::GetLoss() const
{
    return m_loss;
}

uint64_t
Port::GetLostFrames() const
{
    return m_lostFrames;
}

const SentFrames&
Port::GetSent() const
{
    return m_sent;
}

void
Port::SetSendListener(SendListener* listener)
{
    m_listener = listener;
}

void
Port::OnDequeue(Ptr<const Packet> /*frame*/)
{
    BeginFrame();
}

void
Port::OnTransmitted(Ptr<const Packet> frame)
{
    EndFrame(frame);
}

void
Port::BeginFrame()
{
    m_frameIntact = IsOn();
}

bool
Port::EndFrame(Ptr<const Packet> frame, uint32_t framing)
{
    if (m_frameIntact)
    {
        const bool filler = m_expectsFiller && FillerTag::Marks(*frame);
        m_sent.frames += filler ? 0 : 1;
        (filler ? m_sent.loadBytes : m_sent.bytes) += frame->GetSize() + framing;
        if (m_listener != nullptr)
        {
            m_listener->OnSent(*frame);
        }
        m_sentTrace(frame);
        if (m_watch && !filler)
        {
            ReportMisses(frame);
        }
        return true;
    }
    Lose(frame, UnlessUnplugged(DropCause::SENDER_OFF));
    // ns-3's channels deliver a frame whatever has become of its sender.
    const Ptr<Channel> channel = m_device->GetChannel();
    for (std::size_t i = 0; i < channel->GetNDevices(); ++i)
    {
        const Ptr<Port> receiver = Of(channel->GetDevice(i));
        if (PeekPointer(receiver) != this && (receiver->IsOn() || m_device->IsPointToPoint()))
        {
            receiver->m_cutFrames.push_back(frame->GetUid());
            receiver->UpdateGate();
        }
    }
    return false;
}

bool
Port::Drops(const Ptr<Packet>& frame)
{
    if (m_watch)
    {
        std::erase(m_watch->awaited, frame->GetUid());
    }
    if (!m_cutFrames.empty())
    {
        const auto cut = std::ranges::find(m_cutFrames, frame->GetUid());
        if (cut != m_cutFrames.end())
        {
            m_cutFrames.erase(cut);
            UpdateGate();
            return true;
        }
    }
    if (FillerTag::Marks(*frame))
    {
        return true;
    }
    const bool byChance = IsOn() && ((m_loss > 0 && m_random->GetValue() < m_loss) ||
                                     (m_ownErrorModel && m_ownErrorModel->IsCorrupt(frame)));
    m_lostFrames += byChance ? 1 : 0;
    const bool lost = byChance || !IsOn();
    if (lost && m_watch && IsAddressee(*frame))
    {
        Lose(frame, byChance ? DropCause::CHANCE : UnlessUnplugged(DropCause::RECEIVER_OFF));
    }
    return lost;
}

void
Port::Lose(const Ptr<const Packet>& frame, DropCause cause) const
{
    if (m_watch && !FillerTag::Marks(*frame))
    {
        m_watch->trace(frame, cause);
    }
}

DropCause
Port::UnlessUnplugged(DropCause cause) const
{
    return m_wasUnplugged ? DropCause::LINK_DOWN : cause;
}

TracedCallback<Ptr<const Packet>, DropCause>&
Port::WatchDrops()
{
    const auto watch = [](Port& port) {
        if (port.m_watch)
        {
            return;
        }
        NetDevice& device = *port.m_device;
        port.m_watch = std::make_shared<DropWatch>();
        port.m_watch->isCsma = dynamic_cast<CsmaNetDevice*>(&device) != nullptr;
        port.m_watch->isTdma = PeekPointer(device.GetObject<RadioMac>()) != nullptr;
        device.TraceConnectWithoutContext("MacTxDrop", MakeCallback(&Port::OnQueueFull, &port));
        device.TraceConnectWithoutContext("PhyTxDrop", MakeCallback(&Port::OnGivenUp, &port));
    };
    // Only its sender knows of a frame that never reaches this device.
    const Ptr<Channel> channel = m_watch ? nullptr : m_device->GetChannel();
    for (std::size_t i = 0; channel && i < channel->GetNDevices(); ++i)
    {
        watch(*Of(channel->GetDevice(i)));
    }
    watch(*this);
    return m_watch->trace;
}

void
Port::OnQueueFull(Ptr<const Packet> frame)
{
    Lose(frame, DropCause::QUEUE_FULL);
}

void
Port::OnGivenUp(Ptr<const Packet> frame)
{
    Lose(frame, IsOn() ? DropCause::CHANNEL_BUSY : UnlessUnplugged(DropCause::SENDER_OFF));
}

bool
Port::IsAddressee(const Packet& frame) const
{
    if (!m_watch->isCsma)
    {
        return true;
    }
    EthernetHeader header(false);
    frame.PeekHeader(header);
    return header.GetDestination().IsGroup() ||
           header.GetDestination() == Mac48Address::ConvertFrom(m_device->GetAddress());
}

void
Port::ReportMisses(const Ptr<const Packet>& frame) const
{
    if (!m_watch->isCsma && !m_watch->isTdma)
    {
        return;
    }
    const Ptr<Channel> channel = m_device->GetChannel();
    for (std::size_t i = 0; i < channel->GetNDevices(); ++i)
    {
        Port* other = PeekPointer(Of(channel->GetDevice(i)));
        if (other == this || !other->m_watch)
        {
            continue;
        }
        if (other->m_watch->isTdma)
        {
            other->m_watch->awaited.push_back(frame->GetUid());
            // By then the frame has flown 30 km, and a radio that can hear it has done so.
            RunAfter(MicroSeconds(100), other->m_device->GetNode()->GetId(), [other, frame] {
                if (std::erase(other->m_watch->awaited, frame->GetUid()) > 0)
                {
                    other->Lose(frame,
                                other->IsOn() ? DropCause::NOT_HEARD : DropCause::RECEIVER_OFF);
                }
            });
        }
        else if (m_watch->isCsma && !other->IsOn() && other->IsAddressee(*frame))
        {
            other->Lose(frame, other->UnlessUnplugged(DropCause::RECEIVER_OFF));
        }
    }
}

TypeId
FillerTag::GetTypeId()
{
    static TypeId tid = TypeId("ns3::ft::FillerTag")
                            .SetParent<Tag>()
                            .SetGroupName("FaultTolerance")
                            .AddConstructor<FillerTag>();
    return tid;
}

bool
FillerTag::Marks(const Packet& frame)
{
    FillerTag tag;
    return frame.GetPacketTagIterator().HasNext() && frame.PeekPacketTag(tag);
}

TypeId
FillerTag::GetInstanceTypeId() const
{
    return GetTypeId();
}

uint32_t
FillerTag::GetSerializedSize() const
{
    return 0;
}

void
FillerTag::Serialize(TagBuffer /*buffer*/) const
{
}

void
FillerTag::Deserialize(TagBuffer /*buffer*/)
{
}

void
FillerTag::Print(std::ostream& stream) const
{
    stream << "filler";
}

void
SetDevicePower(Ptr<Node> node, bool on)
{
    for (uint32_t i = 0; i < node->GetNDevices(); ++i)
    {
        Port::Of(node->GetDevice(i))->SetOutage(Port::NO_POWER, !on);
    }
}

} // namespace ns3::ft
