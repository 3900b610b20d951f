// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TDMA_LAYOUT_H
#define FT_TDMA_LAYOUT_H

#include "ns3/ft-time.h"
#include "ns3/net-device-container.h"
#include "ns3/node-container.h"
#include "ns3/object-factory.h"

namespace ns3::ft
{

/** What takes the place of a WiFi device's MAC on a dedicated channel, such as a TdmaDevice. */
class RadioMac : public Object
{
  public:
    static TypeId GetTypeId();

    /** Takes over an 802.11a device that hears the others of its domain within this delay. */
    virtual void Attach(Ptr<NetDevice> wifi, Nanos propagation) = 0;
    virtual int64_t AssignStreams(int64_t stream) = 0;
    /** The data rate of its frames, in bit/s. */
    virtual uint64_t GetBitRate() const = 0;
};

/**
 * Gives nodes 802.11a devices on a radio channel of their own, with ns-3's default propagation.
 * Nodes without a MobilityModel are placed on a circle of this radius, in metres.
 */
NetDeviceContainer ConnectByRadio(const NodeContainer& nodes, double radius);

/** Whether a device is a WiFi device. */
bool IsRadio(Ptr<NetDevice> device);

/**
 * Gives a domain's WiFi devices a RadioMac. Throws an InputError that names the pair if two of
 * them cannot hear each other, or if one hears a stranger on its frequency.
 */
void InstallRadioMacs(const NetDeviceContainer& radios, const ObjectFactory& devices);

} // namespace ns3::ft

#endif // FT_TDMA_LAYOUT_H
