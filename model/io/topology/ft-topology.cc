// SPDX-License-Identifier: GPL-2.0-only

#include "ft-topology.h"

#include "ns3/ft-graph-readers.h"
#include "ns3/ft-text.h"

#include <algorithm>
#include <filesystem>

namespace ns3::ft
{

namespace
{

/** Refuses the formats that are not read, and that might pass for an edge list with comments. */
void
RefuseOtherFormats(Rows lines, std::string_view text)
{
    Row first;
    Row second;
    lines.Next(first, true);
    lines.Next(second, true);
    const std::string word = Lower(SplitWords(Trim(first.text.substr(0, 100)))[0]);
    // The Trivial Graph Format has a lone # between its labelled nodes and its links.
    const bool isTrivial = IsWholeNumber(word) &&
                           !IsWholeNumber(first[0].substr(first[0].size() - 1)) &&
                           std::min(text.find("\n#\n"), text.find("\n#\r")) < text.size();
    if (isTrivial || IsOneOf(word, "*vertices *network %%matrixmarket leda.graph") ||
        word.starts_with(">>") || (word == "#" && IsWholeNumber(first[0]) && !second.isComment) ||
        (second.isComment && second[0].starts_with("GMT ")))
    {
        Refuse("Pajek, Matrix Market, LEDA, graph6, TGF, LGL and adjacency lists are not read, and "
               "the "
               "file starts like one of them",
               KNOWN_FORMATS);
    }
}

/** The reader of a format that has a start of its own; null if the text has none of those. */
GraphReader*
Recognize(std::string_view text, const std::string& fileName)
{
    Rows lines(text, fileName, Rows::LINES, true);
    RefuseOtherFormats(lines, text);
    Row row;
    const std::string start = lines.Next(row) ? Lower(row[0].substr(0, 1000)) : " ";
    const std::string word = start.substr(0, start.find_first_of(" \t{[\""));
    const std::size_t bracket =
        text.find_first_of("{[", row.cells.empty() ? 0 : row.text.data() - text.data());
    if (start[0] == '<' || start[0] == '{' || start.starts_with("[{") || start == "[")
    {
        return start[0] == '<' ? ReadGraphMl : ReadNodeLink;
    }
    if (IsOneOf(word, "graph digraph strict creator version") && bracket < text.size())
    {
        return text[bracket] == '{' ? ReadDot : ReadGml;
    }
    if (start.starts_with("/*") || start.starts_with("topology: ("))
    {
        return start[0] == '/' ? ReadDot : ReadBrite;
    }
    // Only Inet has two numbers on its first line and three on its second.
    Rows rows(text, fileName, ' ', true);
    const auto hasNumbers = [&](std::size_t count) {
        return row.cells.size() == count && std::ranges::all_of(row.cells, IsWholeNumber);
    };
    if (IsWholeNumber(word) && rows.Next(row) && row.cells.size() > 2 && row[1].starts_with("@"))
    {
        return ReadRocketfuel;
    }
    return IsWholeNumber(word) && hasNumbers(2) && rows.Next(row) && hasNumbers(3) ? ReadInet
                                                                                   : nullptr;
}

} // namespace

Graph
ParseTopology(std::string_view text, const std::string& fileName, const TopologyOptions& options)
{
    static const std::map<std::string, GraphReader*> byEnding = {{".graphml", ReadGraphMl},
                                                                 {".gml", ReadGml},
                                                                 {".dot", ReadDot},
                                                                 {".gv", ReadDot},
                                                                 {".json", ReadNodeLink},
                                                                 {".brite", ReadBrite},
                                                                 {".inet", ReadInet},
                                                                 {".cch", ReadRocketfuel}};
    const std::filesystem::path name = Lower(fileName);
    const std::string ending = (name.extension() == ".gz" ? name.stem() : name).extension();
    GraphBuilder builder(fileName, options);
    return AtLine(fileName, builder.line, [&] {
        // A sheet's title may start with any word, such as "Graph".
        GraphReader* read = IsOneOf(ending, ".csv .tsv") ? nullptr : Recognize(text, fileName);
        const auto named = byEnding.find(ending);
        read = read != nullptr ? read : named != byEnding.end() ? named->second : ReadGraphTable;
        return read(text, builder);
    });
}

Graph
LoadTopology(const std::string& fileOrGenerator, const TopologyOptions& options)
{
    const std::string& path = fileOrGenerator;
    if (auto graph =
            options.roundTrips ? std::nullopt : GenerateTopology(path, options.maxVertices))
    {
        if (!options.linkFields.empty())
        {
            Refuse("--linkFields is for a file, and a generator's links have no fields");
        }
        return std::move(*graph);
    }
    if (std::error_code unknown;
        !options.roundTrips && !std::filesystem::exists(path, unknown) && !unknown)
    {
        Refuse(path, ": no such file, and not one of ", KNOWN_GENERATORS);
    }
    return ParseTopology(ReadTextFile(path, KNOWN_FORMATS), path, options);
}

} // namespace ns3::ft
