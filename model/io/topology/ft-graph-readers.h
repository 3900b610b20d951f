// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_GRAPH_READERS_H
#define FT_GRAPH_READERS_H

#include "ns3/ft-graph-builder.h"
#include "ns3/ft-rows.h"

#include <array>

namespace ns3::ft
{

/** The end of a message on a file that may be in no known format. */
constexpr const char* KNOWN_FORMATS = "; the formats are GraphML, GML, DOT, node-link JSON, BRITE, "
                                      "Inet, Rocketfuel, edge lists and matrices, also in gzip";

// Each reader gives the graph if its format accounts for all of the text, or throws an InputError.
using GraphReader = Graph(std::string_view text, GraphBuilder& builder);
GraphReader ReadGml, ReadGraphMl, ReadDot, ReadNodeLink, ReadBrite, ReadInet, ReadRocketfuel;
/** Reads an edge list or a matrix. */
GraphReader ReadGraphTable;

/** The first rows of an edge list, or all those of a matrix. */
struct TableTop
{
    char separator;
    std::vector<Row> rows; //!< with a comment only above the first that is none
    bool isWhole;

    static TableTop Read(std::string_view text, const std::string& fileName);
};

/** Where the parts of an edge list are. */
struct EdgeListLayout
{
    std::size_t first = 0; //!< how many of the top rows are no links
    Cells headings{};      //!< none if the list has no header
    std::array<std::size_t, 2> ends{0, 1};
    bool namesEnds = false; //!< whether the header or the user says that these are the ends

    static EdgeListLayout Find(const TableTop& top, GraphBuilder& builder);
};

/** Reads the rows as a matrix; nothing if they are not one. */
std::optional<Graph> ReadMatrix(const TableTop& top, GraphBuilder& builder);

/** Spreadsheets, pandas and NumPy write the id 7 as 7.0, 7,00 or 7.000e+00. */
std::string ToId(const std::string& word);
/** Takes the frame, the padding and any arrow off the cells of a row without a header. */
void StripLink(Cells& cells, char separator);
/** Whether the cells are two ends, and then nothing but values. */
bool IsLink(const Cells& cells);
/** Whether the first two cells are whole numbers. */
bool IsNumbered(const Cells& cells);
/** Whether a column only numbers or names the rows. */
bool IsIdentifier(const std::string& heading);
/** Whether a cell is a Python dictionary, as NetworkX puts at the end of a line. */
bool IsDictionary(std::string_view cell);

} // namespace ns3::ft

#endif // FT_GRAPH_READERS_H
