// SPDX-License-Identifier: GPL-2.0-only

// The formats that are a list of nodes and a list of links: Inet, BRITE, Rocketfuel and JSON.

#include "ns3/ft-graph-readers.h"
#include "ns3/ft-json-records.h"
#include "ns3/ft-text.h"

#include <algorithm>

namespace ns3::ft
{

namespace
{

/** Reads a row that the file has announced, with so many cells. None expects the file's end. */
Row
Expect(Rows& rows, GraphBuilder& builder, std::size_t fewest, std::size_t most, const char* what)
{
    Row row;
    builder.line = rows.Next(row) ? row.line : builder.line;
    if (row.cells.size() < fewest || row.cells.size() > most)
    {
        Refuse(row.cells.empty() ? "the file ends before " : "expected ", what);
    }
    return row;
}

/** Reads a line such as "Nodes: ( 20 )", below any lines on the model, and gives its number. */
uint32_t
ReadBriteSection(Rows& rows, GraphBuilder& builder, const char* name)
{
    Row row;
    do
    {
        row = Expect(rows, builder, 1, SIZE_MAX, name);
    } while (row[0].starts_with("Model") || row[0].starts_with("Topology"));
    const std::size_t open = row.text.find('(') + 1;
    if (!row[0].starts_with(name))
    {
        Refuse("expected BRITE's line '", name, " ( N )'");
    }
    return ParseCount(row.text.substr(open, row.text.find(')') - open));
}

} // namespace

Graph
ReadInet(std::string_view text, GraphBuilder& builder)
{
    Rows rows(text, builder.fileName, ' ', true);
    const Row counts = Expect(rows, builder, 2, 2, "Inet's numbers of nodes and links");
    const uint32_t links = ParseCount(counts[1]);
    for (uint32_t left = ParseCount(counts[0]); left > 0; --left)
    {
        builder.AddNode(Expect(rows, builder, 3, 3, "an Inet node: id, x, y")[0],
                        {{"x", ""}, {"y", ""}});
    }
    for (uint32_t left = links; left > 0; --left)
    {
        const Row row = Expect(rows, builder, 3, 3, "an Inet link: two ids and a weight");
        builder.AddLink(row[0], row[1], {{"weight", row[2]}});
    }
    Expect(rows, builder, 0, 0, "no more nodes and links than this Inet file's first line counts");
    return builder.Build("Inet");
}

Graph
ReadBrite(std::string_view text, GraphBuilder& builder)
{
    Rows rows(text, builder.fileName, ' ', true);
    for (uint32_t left = ReadBriteSection(rows, builder, "Nodes:"); left > 0; --left)
    {
        const Row row = Expect(rows, builder, 6, 8, "a BRITE node: id, x, y, degrees, AS, type");
        builder.AddNode(row[0], {{"x", ""}, {"y", ""}});
    }
    for (uint32_t left = ReadBriteSection(rows, builder, "Edges:"); left > 0; --left)
    {
        const Row row = Expect(rows, builder, 9, 11, "a BRITE edge: id, ends, length, delay, ...");
        // BRITE writes -1 for what its model does not have.
        const auto get = [&](int i) { return IsOneOf(row[i], "-1 -1.0 -1.00") ? "" : row[i]; };
        const Fields fields = {{"length", get(3)}, {"delay", get(4)}, {"bandwidth (Mb/s)", get(5)}};
        builder.AddLink(row[1], row[2], fields);
    }
    Expect(rows, builder, 0, 0, "no more edges than this BRITE file announces");
    return builder.Build("BRITE");
}

Graph
ReadRocketfuel(std::string_view text, GraphBuilder& builder)
{
    Rows rows(text, builder.fileName, ' ', true);
    std::vector<std::pair<uint32_t, std::string>> links;
    for (Row row; rows.Next(row);)
    {
        builder.line = row.line;
        const auto arrow = std::ranges::find(row.cells, "->");
        const auto name =
            std::find_if(arrow, row.cells.end(), [](auto& word) { return word[0] == '='; });
        // Routers of other networks have negative numbers.
        if (row[0].starts_with("-"))
        {
            continue;
        }
        if (!IsWholeNumber(row[0]) || name == row.cells.end())
        {
            Refuse("expected a Rocketfuel router: uid @place ... -> <uid> ... =name");
        }
        const uint32_t node = builder.AddNode(row[0], {{"label", name->substr(1)}});
        for (auto word = arrow + 1; word != name; ++word)
        {
            if (word->size() > 2 && word->front() == '<' && word->back() == '>')
            {
                links.emplace_back(node, word->substr(1, word->size() - 2));
            }
            else if (!word->starts_with("{"))
            {
                Refuse("expected a neighbour as <uid> or {-uid}");
            }
        }
    }
    // A map may name neighbours that have no line of their own.
    for (const auto& [node, neighbour] : links)
    {
        const auto known = builder.FindNode(neighbour);
        builder.AddLink(node, known ? *known : builder.AddNode(neighbour), Edge());
    }
    return builder.Build("Rocketfuel map");
}

Graph
ReadNodeLink(std::string_view text, GraphBuilder& builder)
{
    const auto add = [&](const std::string& list, std::size_t line, Fields& fields) {
        builder.line = line;
        if (IsOneOf(list, "nodes links edges"))
        {
            builder.Add(list == "nodes", fields);
        }
    };
    const auto keys = ReadJsonRecords(text, builder.fileName, add);
    if (!keys.contains("nodes") || keys.count("links") + keys.count("edges") == 0)
    {
        RefuseAt(builder.fileName, 1, R"(node-link JSON has "nodes" and "links")", KNOWN_FORMATS);
    }
    return builder.Build("node-link JSON");
}

} // namespace ns3::ft
