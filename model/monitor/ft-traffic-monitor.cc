// SPDX-License-Identifier: GPL-2.0-only

#include "ft-traffic-monitor.h"

#include "ns3/ft-error.h"
#include "ns3/simulator.h"
#include "ns3/trace-helper.h"

#include <utility>

namespace ns3::ft
{

TrafficMonitor::TrafficMonitor(const FederatedNetwork& network)
{
    auto& [dedicated, lan, wan] = m_taps;
    const auto watchAll = [](Tap& tap, const NetDeviceContainer& devices) {
        std::for_each(devices.Begin(), devices.End(), [&](const auto& device) {
            tap.Watch(device);
        });
    };
    for (DomainId domain; domain < network.GetDomains().size(); ++domain)
    {
        watchAll(dedicated, network.GetDomains()[domain].dedicated);
        watchAll(lan, network.GetLanDevices(domain));
    }
    for (const Wan::Link& link : network.GetWan()->GetLinks())
    {
        wan.Watch(link.ports[0]->GetDevice());
        wan.Watch(link.ports[1]->GetDevice());
    }
}

void
TrafficMonitor::Tap::Watch(const Ptr<NetDevice>& device)
{
    if (!std::exchange(watching, true))
    {
        pointToPoint = device->IsPointToPoint();
    }
    const bool fitsCapture = device->IsPointToPoint() == pointToPoint;
    Port::Of(device)->TraceConnectWithoutContext(
        "Sent",
        MakeCallback(fitsCapture ? &Tap::CountAndCapture : &Tap::Count, this));
}

void
TrafficMonitor::Tap::Count(Ptr<const Packet> frame)
{
    if (FillerTag::Marks(*frame))
    {
        traffic.loadBytes += frame->GetSize();
        return;
    }
    ++traffic.frames;
    traffic.bytes += frame->GetSize();
}

void
TrafficMonitor::Tap::CountAndCapture(Ptr<const Packet> frame)
{
    Count(frame);
    if (capture && !FillerTag::Marks(*frame))
    {
        capture->Write(Simulator::Now(), frame);
    }
}

void
TrafficMonitor::StartCapture(const std::string& folder)
{
    for (Tap& tap : m_taps)
    {
        tap.capture = PcapHelper().CreateFile(folder + "/" + tap.traffic.network + ".pcap",
                                              std::ios::out,
                                              tap.pointToPoint ? PcapHelper::DLT_PPP
                                                               : PcapHelper::DLT_EN10MB);
    }
}

void
TrafficMonitor::StopCapture()
{
    for (Tap& tap : m_taps)
    {
        if (const auto capture = std::exchange(tap.capture, nullptr))
        {
            capture->Close();
            if (capture->Fail())
            {
                Refuse(tap.traffic.network, ".pcap could not be written in full");
            }
        }
    }
}

std::vector<Traffic>
TrafficMonitor::GetTraffic() const
{
    return {m_taps[0].traffic, m_taps[1].traffic, m_taps[2].traffic};
}

} // namespace ns3::ft
