// SPDX-License-Identifier: GPL-2.0-only

#include "ft-topology.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <filesystem>

namespace ns3::ft
{

Graph
LoadTopology(const std::string& fileOrGenerator, uint32_t maxVertices)
{
    if (auto generated = GenerateTopology(fileOrGenerator, maxVertices))
    {
        return std::move(*generated);
    }
    const std::string& path = fileOrGenerator;
    std::error_code unreadable;
    if (!std::filesystem::exists(path, unreadable) && !unreadable)
    {
        Refuse(path,
               ": no such file, and not one of line:N, ring:N, star:N, grid:RxC, tree:N, random:N");
    }
    const std::string text = ReadTextFile(path);
    Graph graph = Trim(text).substr(0, 1) == "<" ? ParseGraphMl(text, path) : ParseGml(text, path);
    if (graph.GetVertices().size() > maxVertices)
    {
        Refuse(path,
               ": ",
               graph.GetVertices().size(),
               " nodes are past the limit of ",
               maxVertices);
    }
    return graph;
}

} // namespace ns3::ft
