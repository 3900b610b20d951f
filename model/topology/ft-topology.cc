// SPDX-License-Identifier: GPL-2.0-only

#include "ft-topology.h"

#include "ns3/ft-error.h"
#include "ns3/ft-line-scanner.h"
#include "ns3/ft-text.h"

#include <algorithm>
#include <filesystem>
#include <map>

namespace ns3::ft
{

namespace
{

using Parser = Graph (*)(std::string_view, const std::string&);

Parser
RecognizeFormat(std::string_view text)
{
    LineScanner lines(text, "");
    if (!lines.Next())
    {
        return ParseEdgeList;
    }
    const std::vector<std::string_view> first = lines.GetWords();
    const std::string start = Lower(lines.GetText());
    const std::string word = start.substr(0, start.find_first_of(" \t{[\""));
    if (start[0] == '<')
    {
        return ParseGraphMl;
    }
    if (word == "strict" || word == "digraph" || start.substr(0, 2) == "/*")
    {
        return ParseDot;
    }
    const std::size_t bracket = text.find_first_of("{[", lines.GetText().data() - text.data());
    if ((word == "graph" || word == "creator" || word == "version") && bracket < text.size())
    {
        return text[bracket] == '{' ? ParseDot : ParseGml;
    }
    if (first.size() > 2 && first[1].substr(0, 1) == "@")
    {
        return ParseRocketfuel;
    }
    // Only Inet has two numbers on its first line and three on its second.
    const auto areNumbers = [](const auto& words, std::size_t count) {
        return words.size() == count && std::all_of(words.begin(), words.end(), IsWholeNumber);
    };
    return areNumbers(first, 2) && lines.Next() && areNumbers(lines.GetWords(), 3) ? ParseInet
                                                                                   : ParseEdgeList;
}

} // namespace

Graph
ParseTopology(std::string_view text, const std::string& fileName)
{
    static const std::map<std::string, Parser> byEnding = {{".graphml", ParseGraphMl},
                                                           {".gml", ParseGml},
                                                           {".dot", ParseDot},
                                                           {".gv", ParseDot},
                                                           {".inet", ParseInet},
                                                           {".cch", ParseRocketfuel}};
    const std::string ending = Lower(std::filesystem::path(fileName).extension().string());
    // A sheet's title may start with any word, such as "Graph".
    const Parser recognized =
        ending == ".csv" || ending == ".tsv" ? ParseEdgeList : RecognizeFormat(text);
    // An edge list is what is left when nothing else fits, so a known ending goes before it.
    const auto named = byEnding.find(ending);
    return (recognized == ParseEdgeList && named != byEnding.end() ? named->second
                                                                   : recognized)(text, fileName);
}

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
    Graph graph = ParseTopology(text, path);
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
