// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_LINK_DELAYS_H
#define FT_LINK_DELAYS_H

#include "ns3/ft-federated-network.h"

namespace ns3::ft
{

/** Sets the delay of the WAN link between two domains. The routes do not notice, and stay. */
void SetLinkDelay(const FederatedNetwork& network, uint32_t a, uint32_t b, const Time& oneWay);

} // namespace ns3::ft

#endif // FT_LINK_DELAYS_H
