// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-error.h"
#include "ns3/ft-graph-builder.h"
#include "ns3/ft-line-scanner.h"
#include "ns3/ft-table.h"
#include "ns3/ft-text.h"
#include "ns3/ft-topology.h"

#include <algorithm>
#include <array>

namespace ns3::ft
{

namespace
{

/** Spreadsheets and pandas write the id 7 as 7.0. */
std::string
ToId(std::string_view word)
{
    const std::size_t point = word.find('.');
    const bool padded = point != std::string_view::npos && IsWholeNumber(word.substr(0, point)) &&
                        word.substr(point) == ".0";
    return std::string(padded ? word.substr(0, point) : word);
}

/** The names of the two ends' columns, if a header near the top has them. */
std::vector<std::string>
FindHeader(std::string_view text)
{
    constexpr int LONGEST_TITLE = 20;
    constexpr std::array<std::array<const char*, 2>, 6> NAMES = {{{"source", "target"},
                                                                  {"source", "destination"},
                                                                  {"from", "to"},
                                                                  {"src", "dst"},
                                                                  {"node1", "node2"},
                                                                  {"fromnodeid", "tonodeid"}}};
    LineScanner lines(text, "");
    lines.SplitAt(",;|");
    for (int line = 0; line < LONGEST_TITLE && lines.Next(); ++line)
    {
        const auto has = [&](const char* name) {
            return std::any_of(lines.GetWords().begin(),
                               lines.GetWords().end(),
                               [&](std::string_view word) { return Lower(word) == name; });
        };
        for (const auto& [source, target] : NAMES)
        {
            if (has(source) && has(target))
            {
                return {source, target};
            }
        }
    }
    return {};
}

void
ReadWithHeader(std::string_view text,
               const std::string& fileName,
               const std::vector<std::string>& ends,
               GraphBuilder& builder)
{
    const std::vector<std::string> optional = {"delay", "latency", "dist", "distance", "length"};
    ReadTable(text,
              fileName,
              {ends, optional},
              [&](const std::string& place, const std::vector<std::string>& cells) {
                  GraphRecord edge{std::stoul(place.substr(place.rfind(':') + 1)),
                                   {{"source", ToId(cells[0])}, {"target", ToId(cells[1])}}};
                  for (std::size_t i = 0; i < optional.size(); ++i)
                  {
                      edge.fields[optional[i]] = cells[2 + i];
                  }
                  builder.AddEdgeAndEnds(edge);
              });
}

void
ReadBare(std::string_view text, const std::string& fileName, GraphBuilder& builder)
{
    LineScanner lines(text, fileName);
    if (!lines.Next())
    {
        lines.Fail("the topology has no nodes");
    }
    // Rocketfuel's names hold commas, so those separate only where white space does not.
    const std::string_view first = lines.GetWords()[0];
    if (lines.GetWords().size() == 1 || first.find_last_of(",;|") + 1 == first.size() ||
        lines.GetWords()[1].find_first_of(",;|") == 0)
    {
        lines.SplitAt(",;|");
    }
    const LineScanner top = lines;
    std::size_t columns = 0;
    std::size_t rows = 0;
    std::size_t namedRows = 0;
    bool topIsNamed = false;
    for (bool more = !lines.GetWords().empty() || lines.Next(); more; more = lines.Next())
    {
        // NetworkX ends each line with a dictionary.
        const auto& words = lines.GetWords();
        const std::size_t count = std::find_if(words.begin(),
                                               words.end(),
                                               [](auto word) { return word.substr(0, 1) == "{"; }) -
                                  words.begin();
        if (count < 2 || (rows > 0 && count != columns))
        {
            lines.Fail(Concat(Quote(lines.GetText()),
                              count < 2 ? " is not the two ends of a link"
                                        : Concat(" has ",
                                                 count,
                                                 " columns, and line ",
                                                 top.GetLine(),
                                                 " has ",
                                                 columns),
                              "; in an edge list, start titles and comments with #"));
        }
        columns = count;
        const GraphRecord edge{lines.GetLine(),
                               {{"source", ToId(words[0])}, {"target", ToId(words[1])}}};
        const bool named =
            !IsWholeNumber(edge.fields.at("source")) || !IsWholeNumber(edge.fields.at("target"));
        topIsNamed = rows++ == 0 ? named : topIsNamed;
        namedRows += named ? 1 : 0;
        builder.AddEdgeAndEnds(edge);
    }
    if (topIsNamed && namedRows == 1 && rows > 1)
    {
        top.Fail(Quote(top.GetText()) + " looks like a title or a header; start it with #, or name "
                                        "the columns source and target");
    }
}

} // namespace

Graph
ParseEdgeList(std::string_view text, const std::string& fileName)
{
    GraphBuilder builder(fileName);
    const auto header = FindHeader(text);
    header.empty() ? ReadBare(text, fileName, builder)
                   : ReadWithHeader(text, fileName, header, builder);
    return builder.Build();
}

} // namespace ns3::ft
