// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_UNUSED_ATTRIBUTES_H
#define FT_UNUSED_ATTRIBUTES_H

#include "ns3/ft-choices.h"
#include "ns3/ft-failure-detector.h"
#include "ns3/ft-federated-network.h"

namespace ns3::ft
{

/** Drops the attributes of a federation that its detector, or another attribute, leaves idle. */
void DropUnusedAttributes(AttributesInForce& inForce,
                          const FederatedNetwork& network,
                          const FailureDetector& detector);

/** Likewise for the defaults of links, where the topology leaves none to them. */
void DropByTopology(AttributesInForce& inForce, const Graph& graph);

} // namespace ns3::ft

#endif // FT_UNUSED_ATTRIBUTES_H
