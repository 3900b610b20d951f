// SPDX-License-Identifier: GPL-2.0-only

#include "ft-radio.h"

#include "ns3/constant-position-mobility-model.h"
#include "ns3/double.h"
#include "ns3/ft-error.h"
#include "ns3/pointer.h"
#include "ns3/propagation-delay-model.h"
#include "ns3/propagation-loss-model.h"
#include "ns3/wifi-mac-helper.h"
#include "ns3/wifi-net-device.h"
#include "ns3/yans-wifi-helper.h"

#include <cmath>
#include <iomanip>
#include <map>
#include <numbers>
#include <set>

namespace ns3::ft
{

namespace
{

/** The weakest signal, in dBm, that an 802.11a receiver must decode at a data rate. */
double
GetSensitivity(uint64_t bitsPerSecond)
{
    static const std::map<uint64_t, double> byMegabits =
        {{6, -82}, {9, -81}, {12, -79}, {18, -77}, {24, -74}, {36, -70}, {48, -66}, {54, -65}};
    const auto found = byMegabits.find(bitsPerSecond / 1'000'000);
    if (found == byMegabits.end())
    {
        Refuse("802.11a has no data rate of ", bitsPerSecond / 1'000'000, " Mb/s");
    }
    return found->second;
}

Ptr<WifiPhy>
GetPhy(const Ptr<NetDevice>& device)
{
    return DynamicCast<WifiNetDevice>(device)->GetPhy();
}

Ptr<MobilityModel>
Locate(const Ptr<NetDevice>& device)
{
    const auto place = device->GetNode()->GetObject<MobilityModel>();
    if (!place)
    {
        Refuse("node ", device->GetNode()->GetId(), " has a radio but no MobilityModel");
    }
    return place;
}

/** What a radio channel does between two of its devices. */
class Propagation
{
  public:
    explicit Propagation(const Ptr<Channel>& channel)
    {
        PointerValue loss;
        PointerValue delay;
        if (!channel->GetAttributeFailSafe("PropagationLossModel", loss) ||
            !channel->GetAttributeFailSafe("PropagationDelayModel", delay))
        {
            Refuse("the radios must be on a YansWifiChannel");
        }
        m_loss = loss.Get<PropagationLossModel>();
        m_delay = delay.Get<PropagationDelayModel>();
    }

    double GetSignal(const Ptr<NetDevice>& from, const Ptr<NetDevice>& to) const
    {
        DoubleValue power;
        GetPhy(from)->GetAttribute("TxPowerStart", power);
        return m_loss->CalcRxPower(power.Get() + GetPhy(from)->GetTxGain(),
                                   Locate(from),
                                   Locate(to)) +
               GetPhy(to)->GetRxGain();
    }

    Nanos GetDelay(const Ptr<NetDevice>& from, const Ptr<NetDevice>& to) const
    {
        return ToNanos(m_delay->GetDelay(Locate(from), Locate(to)));
    }

  private:
    Ptr<PropagationLossModel> m_loss;
    Ptr<PropagationDelayModel> m_delay;
};

void
RefuseStrangers(const NetDeviceContainer& radios, const Propagation& propagation)
{
    const Ptr<Channel> channel = radios.Get(0)->GetChannel();
    const std::set<Ptr<NetDevice>> own(radios.Begin(), radios.End());
    for (std::size_t i = 0; i < channel->GetNDevices(); ++i)
    {
        const Ptr<NetDevice> stranger = channel->GetDevice(i);
        for (auto radio = radios.Begin(); !own.contains(stranger) && radio != radios.End(); ++radio)
        {
            if (GetPhy(stranger)->GetChannelNumber() == GetPhy(*radio)->GetChannelNumber() &&
                std::max(propagation.GetSignal(stranger, *radio),
                         propagation.GetSignal(*radio, stranger)) >=
                    GetPhy(*radio)->GetRxSensitivity())
            {
                Refuse("node ",
                       (*radio)->GetNode()->GetId(),
                       " hears node ",
                       stranger->GetNode()->GetId(),
                       ", which is not of its domain; give each domain its own channel number");
            }
        }
    }
}

/** The longest delay between two of the radios, if all hear each other. */
Nanos
RequireOneCell(const NetDeviceContainer& radios, const Propagation& propagation, double sensitivity)
{
    Nanos longest{};
    for (uint32_t pair = 0; pair < radios.GetN() * radios.GetN(); ++pair)
    {
        const Ptr<NetDevice> from = radios.Get(pair / radios.GetN());
        const Ptr<NetDevice> to = radios.Get(pair % radios.GetN());
        if (from == to)
        {
            continue;
        }
        const bool tuned = GetPhy(from)->GetChannelNumber() == GetPhy(to)->GetChannelNumber();
        const double signal = propagation.GetSignal(from, to);
        if (!tuned || signal < sensitivity)
        {
            Refuse("its hosts ",
                   pair / radios.GetN(),
                   " and ",
                   pair % radios.GetN(),
                   " (nodes ",
                   from->GetNode()->GetId(),
                   " and ",
                   to->GetNode()->GetId(),
                   ") cannot hear each other: ",
                   tuned ? Concat(std::setprecision(3),
                                  "at ",
                                  Locate(from)->GetDistanceFrom(Locate(to)),
                                  " m the signal is ",
                                  signal,
                                  " dBm, and ",
                                  sensitivity,
                                  " are needed")
                         : "their channel numbers differ");
        }
        longest = std::max(longest, propagation.GetDelay(from, to));
    }
    return longest;
}

} // namespace

TypeId
RadioMac::GetTypeId()
{
    static TypeId tid = TypeId("ns3::ft::RadioMac").SetParent<Object>();
    return tid;
}

NetDeviceContainer
ConnectByRadio(const NodeContainer& nodes, double radius)
{
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        if (!nodes.Get(i)->GetObject<MobilityModel>())
        {
            const double angle = 2 * std::numbers::pi * i / nodes.GetN();
            const auto place = CreateObject<ConstantPositionMobilityModel>();
            place->SetPosition({radius * std::cos(angle), radius * std::sin(angle), 0});
            nodes.Get(i)->AggregateObject(place);
        }
    }
    WifiHelper wifi;
    wifi.SetStandard(WIFI_STANDARD_80211a);
    wifi.SetRemoteStationManager("ns3::ConstantRateWifiManager");
    YansWifiPhyHelper phy;
    phy.SetChannel(YansWifiChannelHelper::Default().Create());
    WifiMacHelper mac;
    mac.SetType("ns3::AdhocWifiMac");
    return wifi.Install(phy, mac, nodes);
}

bool
IsRadio(Ptr<NetDevice> device)
{
    return PeekPointer(DynamicCast<WifiNetDevice>(device)) != nullptr;
}

void
InstallRadioMacs(const NetDeviceContainer& radios, const ObjectFactory& devices)
{
    const Propagation propagation(radios.Get(0)->GetChannel());
    const double sensitivity = GetSensitivity(devices.Create<RadioMac>()->GetBitRate());
    const Nanos longestDelay = RequireOneCell(radios, propagation, sensitivity);
    RefuseStrangers(radios, propagation);
    for (auto radio = radios.Begin(); radio != radios.End(); ++radio)
    {
        devices.Create<RadioMac>()->Attach(*radio, longestDelay);
    }
}

} // namespace ns3::ft
