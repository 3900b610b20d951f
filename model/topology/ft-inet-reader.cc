// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-error.h"
#include "ns3/ft-graph-builder.h"
#include "ns3/ft-line-scanner.h"
#include "ns3/ft-text.h"
#include "ns3/ft-topology.h"

namespace ns3::ft
{

Graph
ParseInet(std::string_view text, const std::string& fileName)
{
    LineScanner lines(text, fileName);
    const auto& words = lines.GetWords();
    if (!lines.Next() || words.size() != 2)
    {
        lines.Fail("an Inet file starts with its numbers of nodes and links");
    }
    const std::string place = Concat(fileName, ':', lines.GetLine());
    const uint64_t nodes = At(place, [&] { return ParseCount(words[0], 1, Graph::MAX_VERTICES); });
    const uint64_t links = At(place, [&] { return ParseCount(words[1]); });
    const std::string promise = Concat(nodes,
                                       " nodes and ",
                                       links,
                                       " links that the first line of this Inet file announces");
    GraphBuilder builder(fileName);
    for (uint64_t row = 0; row < nodes + links; ++row)
    {
        if (!lines.Next())
        {
            lines.Fail("the file ends before the " + promise);
        }
        if (words.size() != 3)
        {
            lines.Fail(row < nodes ? "expected an Inet node: id, x, y"
                                   : "expected an Inet link: two ids and a weight");
        }
        const std::string first(words[0]);
        row < nodes ? builder.AddNode({lines.GetLine(), {{"id", first}}})
                    : builder.AddEdge({lines.GetLine(),
                                       {{"source", first}, {"target", std::string(words[1])}}});
    }
    if (lines.Next())
    {
        lines.Fail("more than the " + promise);
    }
    return builder.Build();
}

} // namespace ns3::ft
