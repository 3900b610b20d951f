// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-graph-builder.h"
#include "ns3/ft-line-scanner.h"
#include "ns3/ft-topology.h"

#include <algorithm>

namespace ns3::ft
{

Graph
ParseRocketfuel(std::string_view text, const std::string& fileName)
{
    LineScanner lines(text, fileName);
    GraphBuilder builder(fileName);
    std::vector<GraphRecord> edges;
    while (lines.Next())
    {
        const auto& words = lines.GetWords();
        // Routers of other networks have negative numbers.
        if (words[0].substr(0, 1) == "-")
        {
            continue;
        }
        const auto arrow = std::find(words.begin(), words.end(), "->");
        const auto name =
            std::find_if(arrow, words.end(), [](auto word) { return word.substr(0, 1) == "="; });
        if (!IsWholeNumber(words[0]) || name == words.end())
        {
            lines.Fail("expected a Rocketfuel router: uid @place ... -> <uid> ... =name");
        }
        const std::string id(words[0]);
        builder.AddNode({lines.GetLine(), {{"id", id}, {"label", std::string(name->substr(1))}}});
        for (auto word = arrow + 1; word != name; ++word)
        {
            if (word->size() > 2 && word->front() == '<' && word->back() == '>')
            {
                edges.push_back(
                    {lines.GetLine(),
                     {{"source", id}, {"target", std::string(word->substr(1, word->size() - 2))}}});
            }
            else if (word->substr(0, 1) != "{")
            {
                lines.Fail("expected a neighbour as <uid> or {-uid}");
            }
        }
    }
    // A map may name neighbours that have no line of their own.
    for (const GraphRecord& edge : edges)
    {
        builder.AddEdgeAndEnds(edge);
    }
    return builder.Build();
}

} // namespace ns3::ft
