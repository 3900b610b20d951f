// SPDX-License-Identifier: GPL-2.0-only

#include "ft-rival-detector.h"

#include "ns3/uinteger.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(RivalDetector);

TypeId
RivalDetector::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::RivalDetector")
            .SetParent<FailureDetector>()
            .SetGroupName("FaultTolerance")
            .AddAttribute(
                "Period",
                "The time between a host's heartbeats to one peer, or between its probes.",
                TimeValue(Seconds(1)),
                MakeTimeAccessor(&RivalDetector::m_period),
                MakeTimeChecker(MilliSeconds(1), Days(30)))
            .AddAttribute("Port",
                          "The UDP port of the detectors.",
                          UintegerValue(7946),
                          MakeUintegerAccessor(&RivalDetector::m_port),
                          MakeUintegerChecker<uint16_t>(1));
    return tid;
}

RivalDetector::RivalDetector()
    : m_socket(
          this,
          [this](Ptr<Packet> payload, Ipv4Address) { ActOnNews([&] { OnDatagram(*payload); }); }),
      m_random(CreateObject<UniformRandomVariable>())
{
}

DetectorClass
RivalDetector::GetClass() const
{
    return DetectorClass::UNRELIABLE;
}

void
RivalDetector::CheckSettings() const
{
    GetPeriod();
}

int64_t
RivalDetector::AssignDetectorStreams(int64_t stream)
{
    m_random->SetStream(stream);
    return 1;
}

Nanos
RivalDetector::GetPeriod() const
{
    return ToNanos(m_period);
}

void
RivalDetector::OnDetectorStart()
{
    m_socket.Open(m_port);
    OnRivalStart();
}

void
RivalDetector::Send(Ptr<Packet> payload, Ipv4Address to)
{
    m_socket.Send(payload, to);
}

void
RivalDetector::Adopt(const Entry& opinion)
{
    Follow({opinion, true});
}

double
RivalDetector::Draw()
{
    return m_random->GetValue(0, 1);
}

} // namespace ns3::ft
