// SPDX-License-Identifier: GPL-2.0-only

#include "ft-line.h"

#include "ns3/drop-tail-queue.h"
#include "ns3/ft-error.h"
#include "ns3/ft-ranks.h"
#include "ns3/ft-time.h"
#include "ns3/point-to-point-channel.h"
#include "ns3/point-to-point-net-device.h"

#ifdef NS3_MPI
#include "ns3/mpi-receiver.h"
#include "ns3/point-to-point-remote-channel.h"
#endif

#include <algorithm>

namespace ns3::ft
{

namespace
{

#ifdef NS3_MPI

/** When a frame started to leave, which its arrival does not tell if the link's delay can change.
 */
class DepartureTag : public Tag
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("ns3::ft::DepartureTag")
                                .SetParent<Tag>()
                                .SetGroupName("FaultTolerance")
                                .AddConstructor<DepartureTag>();
        return tid;
    }

    static void Stamp(Ptr<const Packet> frame)
    {
        DepartureTag tag;
        tag.time = Simulator::Now();
        frame->AddPacketTag(tag);
    }

    TypeId GetInstanceTypeId() const override
    {
        return GetTypeId();
    }

    uint32_t GetSerializedSize() const override
    {
        return sizeof(uint64_t);
    }

    void Serialize(TagBuffer buffer) const override
    {
        buffer.WriteU64(time.GetTimeStep());
    }

    void Deserialize(TagBuffer buffer) override
    {
        time = TimeStep(buffer.ReadU64());
    }

    void Print(std::ostream& stream) const override
    {
        stream << "left at " << time;
    }

    Time time;
};

NS_OBJECT_ENSURE_REGISTERED(DepartureTag);

/**
 * Takes frames from another rank. That rank's port cannot say which of them it broke off, but
 * every rank plays the faults of the WAN, so the copy of the port here goes off at the same times.
 */
class FarSender : public SimpleRefCount<FarSender>
{
  public:
    FarSender(Ptr<PointToPointNetDevice> receiver, Ptr<NetDevice> sender)
        : m_receiver(PeekPointer(receiver)),
          m_sender(PeekPointer(sender))
    {
    }

    void OnPower(bool on)
    {
        if (!on)
        {
            m_failures.push_back(Simulator::Now());
        }
    }

    void Receive(Ptr<Packet> frame)
    {
        DepartureTag departure;
        frame->RemovePacketTag(departure);
        if (m_failures.empty() || !WasBrokenOff(*frame, departure.time))
        {
            m_receiver->Receive(frame);
        }
    }

  private:
    bool WasBrokenOff(const Packet& frame, const Time& start) const
    {
        const Time end =
            start + DataRate(GetBitRate(m_sender)).CalculateBytesTxTime(frame.GetSize());
        const auto failure = std::upper_bound(m_failures.begin(), m_failures.end(), start);
        return failure != m_failures.end() && *failure <= end;
    }

    PointToPointNetDevice* m_receiver;
    NetDevice* m_sender;
    std::vector<Time> m_failures;
};

Ptr<PointToPointChannel>
MakeChannel(const NetDeviceContainer& ends)
{
    if (Ranks::Runs(*ends.Get(0)->GetNode()) == Ranks::Runs(*ends.Get(1)->GetNode()))
    {
        return CreateObject<PointToPointChannel>();
    }
    for (const uint32_t end : {0, 1})
    {
        const Ptr<NetDevice> far = ends.Get(1 - end);
        const auto sender =
            Create<FarSender>(DynamicCast<PointToPointNetDevice>(ends.Get(end)), far);
        Port::Of(far)->TraceConnectWithoutContext("On", MakeCallback(&FarSender::OnPower, sender));
        far->TraceConnectWithoutContext("PhyTxBegin", MakeCallback(&DepartureTag::Stamp));
        const auto receiver = CreateObject<MpiReceiver>();
        receiver->SetReceiveCallback(MakeCallback(&FarSender::Receive, sender));
        ends.Get(end)->AggregateObject(receiver);
    }
    return CreateObject<PointToPointRemoteChannel>();
}

#else

Ptr<PointToPointChannel>
MakeChannel(const NetDeviceContainer& /*ends*/)
{
    return CreateObject<PointToPointChannel>();
}

#endif

} // namespace

Time
ChannelPlan::GetDelay(const Edge& edge) const
{
    if (edge.inFabric)
    {
        return edge.delay ? ToTime(*edge.delay) : fabricDelay;
    }
    return std::max(edge.delay ? ToTime(*edge.delay) : wanDelay,
                    edge.measured ? Time() : leastWanDelay);
}

DataRate
ChannelPlan::GetRate(const Edge& edge) const
{
    const DataRate byDefault = edge.inFabric ? fabricRate : wanRate;
    return edge.bitsPerSecond > 0 ? DataRate(edge.bitsPerSecond) : byDefault;
}

NetDeviceContainer
ConnectByLine(Wan& wan, const Edge& edge, const ChannelPlan& plan)
{
    const DataRate rate = plan.GetRate(edge);
    if (rate.GetBitRate() == 0)
    {
        Refuse("a WAN link cannot have a data rate of 0");
    }
    NetDeviceContainer ends;
    for (const uint32_t end : {edge.a, edge.b})
    {
        const auto device = CreateObject<PointToPointNetDevice>();
        device->SetAddress(Mac48Address::Allocate());
        device->SetDataRate(rate);
        device->SetQueue(CreateObject<DropTailQueue<Packet>>());
        wan.GetRouter(end)->AddDevice(device);
        ends.Add(device);
    }
    const Ptr<PointToPointChannel> channel = MakeChannel(ends);
    channel->SetAttribute("Delay", TimeValue(plan.GetDelay(edge)));
    for (const uint32_t end : {0, 1})
    {
        DynamicCast<PointToPointNetDevice>(ends.Get(end))->Attach(channel);
    }
    // No measured delay is this long, so the fewest hops win, and then the least delay.
    const Nanos surcharge = std::chrono::hours(edge.measured ? 48 : 0);
    wan.AddLink(edge.a, edge.b, ends.Get(0), ends.Get(1), edge.loss, surcharge);
    return ends;
}

} // namespace ns3::ft
