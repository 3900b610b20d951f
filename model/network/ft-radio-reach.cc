// SPDX-License-Identifier: GPL-2.0-only

#include "ft-radio-reach.h"

#include "ns3/channel.h"
#include "ns3/double.h"
#include "ns3/ft-error.h"
#include "ns3/node.h"
#include "ns3/pointer.h"
#include "ns3/wifi-net-device.h"
#include "ns3/wifi-phy.h"
#include "ns3/wifi-tx-vector.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace ns3::ft
{

namespace
{

/** The channel's loss model, if it and all that are chained to it are plain functions. */
Ptr<PropagationLossModel>
FindPredictableLoss(const Channel& channel)
{
    static const std::set<std::string> predictable = {
        "ns3::Cost231PropagationLossModel",
        "ns3::FixedRssLossModel",
        "ns3::FriisPropagationLossModel",
        "ns3::ItuR1238PropagationLossModel",
        "ns3::ItuR1411LosPropagationLossModel",
        "ns3::ItuR1411NlosOverRooftopPropagationLossModel",
        "ns3::Kun2600MhzPropagationLossModel",
        "ns3::LogDistancePropagationLossModel",
        "ns3::MatrixPropagationLossModel",
        "ns3::OkumuraHataPropagationLossModel",
        "ns3::RangePropagationLossModel",
        "ns3::ThreeLogDistancePropagationLossModel",
        "ns3::TwoRayGroundPropagationLossModel"};
    PointerValue first;
    // A spectrum channel adds antennas and losses by frequency.
    if (channel.GetInstanceTypeId().GetName() != "ns3::YansWifiChannel" ||
        !channel.GetAttributeFailSafe("PropagationLossModel", first))
    {
        return nullptr;
    }
    for (auto model = first.Get<PropagationLossModel>(); model; model = model->GetNext())
    {
        if (!predictable.contains(model->GetInstanceTypeId().GetName()))
        {
            return nullptr;
        }
    }
    return first.Get<PropagationLossModel>();
}

/** In dBm. The PHY ignores a weaker frame however little noise there is. */
double
FindWeakestDetected(const WifiPhy& phy)
{
    PointerValue detection;
    phy.GetAttribute("PreambleDetectionModel", detection);
    DoubleValue weakest(phy.GetRxSensitivity());
    if (const auto model = detection.Get<Object>())
    {
        model->GetAttributeFailSafe("MinimumRssi", weakest);
    }
    return std::max<double>(weakest.Get(), phy.GetRxSensitivity());
}

/** In dBm. Noise spoils a good part of the frames that are this weak. */
double
FindWeakestDecoded(const WifiPhy& phy, const WifiMode& mode)
{
    constexpr double THERMAL_NOISE_IN_A_MEGAHERTZ = -114;
    constexpr double BIT_ERROR_RATE = 1e-3;
    WifiTxVector vector;
    vector.SetMode(mode);
    // Broadcasts take 20 MHz of a bonded channel.
    vector.SetChannelWidth(phy.GetChannelWidth() < 40 ? phy.GetChannelWidth() : 20);
    // A PHY does not give its own noise figure back.
    TypeId::AttributeInformation noiseFigure;
    WifiPhy::GetTypeId().LookupAttributeByName("RxNoiseFigure", &noiseFigure);
    return THERMAL_NOISE_IN_A_MEGAHERTZ +
           std::stod(noiseFigure.initialValue->SerializeToString(noiseFigure.checker)) +
           10 * std::log10(vector.GetChannelWidth() * phy.CalculateSnr(vector, BIT_ERROR_RATE));
}

} // namespace

RadioReach::RadioReach(Ptr<NetDevice> radio, const WifiMode& mode)
    : m_phy(PeekPointer(DynamicCast<WifiNetDevice>(radio)->GetPhy())),
      m_place(m_phy->GetMobility() ? m_phy->GetMobility()
                                   : radio->GetNode()->GetObject<MobilityModel>()),
      m_loss(FindPredictableLoss(*radio->GetChannel())),
      m_weakestDetected(FindWeakestDetected(*m_phy)),
      m_weakestDecoded(FindWeakestDecoded(*m_phy, mode))
{
    if (!m_place)
    {
        Refuse("node ", radio->GetNode()->GetId(), " has a radio but no MobilityModel");
    }
}

bool
RadioReach::IsPredictable() const
{
    return PeekPointer(m_loss) != nullptr;
}

RadioReach::Reception
RadioReach::GetReceptionAt(const RadioReach& listener) const
{
    // Within so many dB, error rates go from nearly all frames to nearly none.
    constexpr double MARGIN = 4;
    if (m_phy->GetChannelNumber() != listener.m_phy->GetChannelNumber())
    {
        return Reception::NEVER;
    }
    if (!m_loss)
    {
        return Reception::BY_CHANCE;
    }
    const double signal = m_loss->CalcRxPower(m_phy->GetTxPowerStart() + m_phy->GetTxGain(),
                                              m_place,
                                              listener.m_place) +
                          listener.m_phy->GetRxGain();
    if (signal < std::max(listener.m_weakestDetected, m_weakestDecoded - MARGIN))
    {
        return Reception::NEVER;
    }
    return signal < m_weakestDecoded + MARGIN ? Reception::BY_CHANCE : Reception::ALWAYS;
}

double
RadioReach::GetDistanceTo(const RadioReach& other) const
{
    return m_place->GetDistanceFrom(other.m_place);
}

} // namespace ns3::ft
