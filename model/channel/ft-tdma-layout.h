// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TDMA_LAYOUT_H
#define FT_TDMA_LAYOUT_H

#include "ns3/net-device-container.h"
#include "ns3/node-container.h"
#include "ns3/object-factory.h"

namespace ns3::ft
{

/**
 * Gives nodes 802.11a devices on a radio channel of their own, with ns-3's default propagation.
 * Nodes without a MobilityModel are placed on a circle of this radius, in metres.
 */
NetDeviceContainer ConnectByRadio(const NodeContainer& nodes, double radius);

/** Whether a device is a WiFi device. */
bool IsRadio(Ptr<NetDevice> device);

/**
 * Makes a domain's WiFi devices TdmaDevices. Throws an InputError that names the pair if two of
 * them cannot hear each other, or if one hears a stranger on its frequency.
 */
void InstallTdma(const NetDeviceContainer& radios, const ObjectFactory& devices);

} // namespace ns3::ft

#endif // FT_TDMA_LAYOUT_H
