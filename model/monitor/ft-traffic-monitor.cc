// SPDX-License-Identifier: GPL-2.0-only

#include "ft-traffic-monitor.h"

#include "ns3/ft-error.h"
#include "ns3/ft-tdma-layout.h"
#include "ns3/simulator.h"
#include "ns3/trace-helper.h"

#include <utility>

namespace ns3::ft
{

TrafficMonitor::TrafficMonitor(const FederatedNetwork& network)
{
    auto& [dedicated, lan, wan] = m_traffic;
    const auto watchAll = [this](Traffic& traffic, const NetDeviceContainer& devices) {
        std::for_each(devices.Begin(), devices.End(), [&](const auto& device) {
            Watch(traffic, device);
        });
    };
    for (DomainId domain; domain < network.GetDomains().size(); ++domain)
    {
        watchAll(dedicated, network.GetDomains()[domain].dedicated);
        watchAll(lan, network.GetLanDevices(domain));
    }
    for (const Wan::Link& link : network.GetWan()->GetLinks())
    {
        watchAll(wan, {link.ports[0]->GetDevice(), link.ports[1]->GetDevice()});
    }
}

void
TrafficMonitor::Watch(Traffic& traffic, const Ptr<NetDevice>& device)
{
    // A pcap file holds one kind of frame. The usual kind for a network needs no suffix.
    const bool isWan = traffic.network == "wan";
    const auto [linkType, suffix] =
        IsRadio(device)            ? std::pair(PcapHelper::DLT_IEEE802_11, "-radio")
        : device->IsPointToPoint() ? std::pair(PcapHelper::DLT_PPP, isWan ? "" : "-ppp")
                                   : std::pair(PcapHelper::DLT_EN10MB, isWan ? "-ethernet" : "");
    Tap& tap =
        m_taps.emplace(traffic.network + suffix + ".pcap", Tap{&traffic, linkType}).first->second;
    const BusNetDevice* bus = PeekPointer(DynamicCast<BusNetDevice>(device));
    Port::Of(device)->TraceConnectWithoutContext(
        "Sent",
        bus != nullptr ? MakeBoundCallback(&Tap::CountOnBus, &tap, bus)
                       : MakeCallback(&Tap::Count, &tap));
}

void
TrafficMonitor::Tap::CountOnBus(Tap* tap, const BusNetDevice* device, Ptr<const Packet> payload)
{
    if (tap->capture)
    {
        return tap->Count(device->MakeFrame());
    }
    ++tap->traffic->frames;
    tap->traffic->bytes += BusNetDevice::GetFrameSize(payload->GetSize());
}

void
TrafficMonitor::Tap::Count(Ptr<const Packet> frame)
{
    if (FillerTag::Marks(*frame))
    {
        traffic->loadBytes += frame->GetSize();
        return;
    }
    ++traffic->frames;
    traffic->bytes += frame->GetSize();
    if (capture)
    {
        capture->Write(Simulator::Now(), frame);
    }
}

void
TrafficMonitor::StartCapture(const std::string& folder)
{
    for (auto& [name, tap] : m_taps)
    {
        tap.capture = PcapHelper().CreateFile(Concat(folder, '/', name),
                                              std::ios::out,
                                              static_cast<PcapHelper::DataLinkType>(tap.linkType));
    }
}

void
TrafficMonitor::StopCapture()
{
    for (auto& [name, tap] : m_taps)
    {
        if (const auto capture = std::exchange(tap.capture, nullptr))
        {
            capture->Close();
            if (capture->Fail())
            {
                Refuse(name, " could not be written in full");
            }
        }
    }
}

std::vector<Traffic>
TrafficMonitor::GetTraffic() const
{
    return {m_traffic.begin(), m_traffic.end()};
}

} // namespace ns3::ft
