// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_STATIC_ARP_H
#define FT_STATIC_ARP_H

namespace ns3::ft
{

/**
 * Gives every IPv4 interface of the simulation a permanent ARP entry for each neighbour on its
 * channel, or across bridges, and again whenever a change of its link empties the cache.
 *
 * ARP would delay and drop packets, and remember a crashed neighbour as dead for 100 s.
 */
void FillArpCaches();

} // namespace ns3::ft

#endif // FT_STATIC_ARP_H
