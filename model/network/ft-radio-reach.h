// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RADIO_REACH_H
#define FT_RADIO_REACH_H

#include "ns3/mobility-model.h"
#include "ns3/net-device.h"
#include "ns3/propagation-loss-model.h"

namespace ns3
{
class WifiMode;
class WifiPhy;
} // namespace ns3

namespace ns3::ft
{

/**
 * Whom a WiFi device reaches just now, from its PHY and its channel's loss model.
 *
 * It serves monitors, so it never asks a loss model that may draw a random number or keep a state.
 */
class RadioReach
{
  public:
    /** Whether a frame that meets no other arrives. */
    enum class Reception : uint8_t
    {
        NEVER,
        BY_CHANCE, //!< the signal is near the noise, or the channel is not predictable
        ALWAYS,
    };

    /** For a device that sends in this mode. Throws an InputError if its node has no position. */
    RadioReach(Ptr<NetDevice> radio, const WifiMode& mode);

    /** Whether every loss model of the channel is one of ns-3's that follow from the positions. */
    bool IsPredictable() const;
    /** What becomes of this radio's frames at another on the same channel. */
    Reception GetReceptionAt(const RadioReach& listener) const;
    /** In metres. */
    double GetDistanceTo(const RadioReach& other) const;

  private:
    WifiPhy* m_phy;
    Ptr<MobilityModel> m_place;
    Ptr<PropagationLossModel> m_loss; //!< null unless it is predictable
    double m_weakestDetected;         //!< in dBm, of the frames that it receives
    double m_weakestDecoded;          //!< in dBm, of the frames that it sends
};

} // namespace ns3::ft

#endif // FT_RADIO_REACH_H
