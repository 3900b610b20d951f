// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TOPOLOGY_H
#define FT_TOPOLOGY_H

#include "ns3/ft-graph.h"

#include <string>
#include <string_view>

namespace ns3::ft
{

/**
 * Reads a file in any of the formats below, or runs a generator: line:N, ring:N, star:N, grid:RxC,
 * tree:N, random:N or random:N:RUN. Throws an InputError on bad input or too many vertices.
 */
Graph LoadTopology(const std::string& fileOrGenerator, uint32_t maxVertices = Graph::MAX_VERTICES);

/** Runs a generator; nothing if the text does not start with the name of one. */
std::optional<Graph> GenerateTopology(const std::string& generator, uint32_t maxVertices);

/** Parses GML. The file name is for messages. */
Graph ParseGml(std::string_view text, const std::string& fileName);

/** Parses GraphML. The file name is for messages. */
Graph ParseGraphMl(std::string_view text, const std::string& fileName);

/** Parses Graphviz's DOT. The file name is for messages. */
Graph ParseDot(std::string_view text, const std::string& fileName);

/** Parses one link a line: SNAP, CSV, Orbis, or Rocketfuel's weights. */
Graph ParseEdgeList(std::string_view text, const std::string& fileName);

/** Parses the output of the Inet generator. */
Graph ParseInet(std::string_view text, const std::string& fileName);

/** Parses a Rocketfuel map (.cch). */
Graph ParseRocketfuel(std::string_view text, const std::string& fileName);

/** Parses any of these, by the first lines or else by the file name's ending. */
Graph ParseTopology(std::string_view text, const std::string& fileName);

} // namespace ns3::ft

#endif // FT_TOPOLOGY_H
