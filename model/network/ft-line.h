// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_LINE_H
#define FT_LINE_H

#include "ns3/data-rate.h"
#include "ns3/ft-graph.h"
#include "ns3/ft-wan.h"
#include "ns3/net-device-container.h"

namespace ns3::ft
{

/** The channels that the helpers build. */
struct ChannelPlan
{
    DataRate lanRate;
    Time lanDelay;
    DataRate wanRate;
    Time wanDelay;
    Time leastWanDelay;
    DataRate fabricRate{};
    Time fabricDelay{};

    /** The delay of the link that an edge becomes. */
    Time GetDelay(const Edge& edge) const;
    DataRate GetRate(const Edge& edge) const;
};

/**
 * Joins two routers of a WAN by a point-to-point link, which may lead from one MPI rank to another.
 *
 * @return the devices, that of the edge's first end first
 */
NetDeviceContainer ConnectByLine(Wan& wan, const Edge& edge, const ChannelPlan& plan);

} // namespace ns3::ft

#endif // FT_LINE_H
