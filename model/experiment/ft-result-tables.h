// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RESULT_TABLES_H
#define FT_RESULT_TABLES_H

#include "ns3/ft-graph.h"

namespace ns3::ft
{

class FederatedNetwork;
class Wan;

/** The vertices of the graph that a network was built from, or else one for each domain. */
std::vector<Vertex> ListVertices(const FederatedNetwork& network);

/** The WAN as it was at the start. The first routers are these vertices; others get numbers. */
Graph DescribeWan(const Wan& wan, std::vector<Vertex> vertices);

/**
 * Writes vertices.csv and links.csv.
 *
 * @param numbers what the run calls the first vertices, which alone take part; if empty, all
 *        do, by their positions
 */
void WriteTopology(const std::string& folder,
                   const Graph& graph,
                   const std::vector<uint64_t>& numbers = {});

} // namespace ns3::ft

#endif // FT_RESULT_TABLES_H
