// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TOPOLOGY_H
#define FT_TOPOLOGY_H

#include "ns3/ft-graph.h"

#include <string>
#include <string_view>

namespace ns3::ft
{

/** The generators, for messages. */
inline constexpr const char* KNOWN_GENERATORS =
    "line:N, ring:N, star:N, grid:RxC, tree:N, random:N, mesh:N, leaf-spine:LxS, fat-tree:K";

/** How a topology is to be read. */
struct TopologyOptions
{
    /** What fields and columns mean, as --linkFields takes it: "3:delay,cost:ignore". */
    std::string linkFields{};
    /** Whether the file holds round trips that were measured between sites, as --rtt takes it. */
    bool roundTrips = false;
    uint32_t maxVertices = Graph::MAX_VERTICES;
};

/**
 * Reads a file in any of the known formats, or runs a generator: line:N, ring:N, star:N, grid:RxC,
 * tree:N, random:N, random:N:RUN, mesh:N, leaf-spine:LxS or fat-tree:K. Throws an InputError on bad
 * input or too many vertices.
 */
Graph LoadTopology(const std::string& fileOrGenerator, const TopologyOptions& options = {});

/** Runs a generator; nothing if the text does not start with the name of one. */
std::optional<Graph> GenerateTopology(const std::string& generator, uint32_t maxVertices);

/** Parses a file's text, in the format that its first lines or else its name's ending show. */
Graph ParseTopology(std::string_view text,
                    const std::string& fileName,
                    const TopologyOptions& options = {});

} // namespace ns3::ft

#endif // FT_TOPOLOGY_H
