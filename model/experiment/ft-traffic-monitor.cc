// SPDX-License-Identifier: GPL-2.0-only

#include "ft-traffic-monitor.h"

#include "ns3/ft-error.h"
#include "ns3/ft-radio.h"
#include "ns3/ft-switch.h"
#include "ns3/trace-helper.h"

#include <utility>

namespace ns3::ft
{

namespace
{

/** A pcap file holds one kind of frame. The usual kind for a network needs no suffix. */
std::pair<std::string, PcapHelper::DataLinkType>
ChooseFile(const std::string& network, const Ptr<NetDevice>& device)
{
    const bool isWan = network == "wan";
    const auto [linkType, suffix] =
        IsRadio(device)            ? std::pair(PcapHelper::DLT_IEEE802_11, "-radio")
        : device->IsPointToPoint() ? std::pair(PcapHelper::DLT_PPP, isWan ? "" : "-ppp")
                                   : std::pair(PcapHelper::DLT_EN10MB, isWan ? "-ethernet" : "");
    return {network + suffix + ".pcap", linkType};
}

} // namespace

TrafficMonitor::TrafficMonitor(const FederatedNetwork& network)
    : TrafficMonitor([&network] { return ListDevices(network); })
{
}

TrafficMonitor::TrafficMonitor(std::function<Devices()> listDevices)
    : m_listDevices(std::move(listDevices))
{
    // A device counts its frames from when it has a port.
    for (const auto& [name, devices] : m_listDevices())
    {
        std::for_each(devices.Begin(), devices.End(), Port::Of);
    }
}

TrafficMonitor::Devices
TrafficMonitor::ListDevices(const FederatedNetwork& network)
{
    NetDeviceContainer dedicated;
    NetDeviceContainer lan;
    NetDeviceContainer wan;
    for (DomainId domain; domain < network.GetDomains().size(); ++domain)
    {
        dedicated.Add(network.GetDomains()[domain].dedicated);
        lan.Add(network.GetLanDevices(domain));
    }
    for (const Wan::Link& link : network.GetWan()->GetLinks())
    {
        wan.Add(link.ports[0]->GetDevice());
        wan.Add(link.ports[1]->GetDevice());
    }
    return {{"dedicated", dedicated}, {"lan", lan}, {"wan", wan}};
}

void
TrafficMonitor::Tap::Capture(Tap* tap, const EthernetDevice* bare, Ptr<const Packet> packet)
{
    if (!FillerTag::Marks(*packet))
    {
        const Ptr<const Packet> frame =
            bare != nullptr ? Ptr<const Packet>(bare->MakeFrame()) : packet;
        std::string bytes(frame->GetSize(), '\0');
        frame->CopyData(reinterpret_cast<uint8_t*>(bytes.data()), bytes.size());
        tap->note(bytes);
    }
}

void
TrafficMonitor::Tap::Write(Nanos time, const std::string& frame)
{
    if (file)
    {
        file->Write(ToTime(time), reinterpret_cast<const uint8_t*>(frame.data()), frame.size());
    }
}

void
TrafficMonitor::StartCapture(ResultFolder* folder, Journal& journal)
{
    for (const auto& [network, devices] : m_listDevices())
    {
        for (auto device = devices.Begin(); device != devices.End(); ++device)
        {
            const auto [name, linkType] = ChooseFile(network, *device);
            Tap& tap = m_taps[name];
            if (tap.note.IsNull())
            {
                tap.note = journal.Route(&tap, &Tap::Write);
            }
            if (!tap.file && folder != nullptr)
            {
                folder->Reserve({name});
                tap.file = PcapHelper().CreateFile(Concat(folder->GetStagingPath(), '/', name),
                                                   std::ios::out,
                                                   linkType);
            }
            const EthernetDevice* bare = PeekPointer(DynamicCast<EthernetDevice>(*device));
            Port::Of(*device)->TraceConnectWithoutContext(
                "Sent",
                MakeBoundCallback(&Tap::Capture, &tap, bare));
        }
    }
}

void
TrafficMonitor::StopCapture()
{
    for (auto& [name, tap] : m_taps)
    {
        if (const auto file = std::exchange(tap.file, nullptr))
        {
            file->Close();
            if (file->Fail())
            {
                Refuse(name, " could not be written in full");
            }
        }
    }
}

std::vector<Traffic>
TrafficMonitor::GetTraffic() const
{
    std::vector<Traffic> totals;
    for (const auto& [network, devices] : m_listDevices())
    {
        std::vector<uint64_t> sums(3);
        for (auto device = devices.Begin(); device != devices.End(); ++device)
        {
            const SentFrames& sent = Port::Of(*device)->GetSent();
            sums[0] += sent.frames;
            sums[1] += sent.bytes;
            const auto station = DynamicCast<SwitchNetDevice>(*device);
            sums[2] += station ? station->CountLoadBytes() : sent.loadBytes;
        }
        sums = Ranks::Sum(sums);
        totals.push_back({{sums[0], sums[1], sums[2]}, network});
    }
    return totals;
}

} // namespace ns3::ft
