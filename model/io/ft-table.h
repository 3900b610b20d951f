// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TABLE_H
#define FT_TABLE_H

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ns3::ft
{

/** The columns that a reader wants from a table, by name; "end stop" has two names. */
struct TableColumns
{
    std::vector<std::string> required;
    std::vector<std::string> optional;
    std::size_t names = 0;    //!< so many of the first columns hold names, which stay as they are
    bool plainPoints = false; //!< whether 1.500 is one and a half, unless the heading has a unit
    const char* advice = "";  //!< ends the message if there is no header
    const char* lists = "";   //!< columns that hold any count of numbers, with spaces between them
};

/** Receives a row's place ("file:line") and its cells, required columns first. */
using RowHandler = std::function<void(const std::string& place, std::vector<std::string>& cells)>;

/**
 * Reads a table of numbers and keywords as people and spreadsheets save it: commas, semicolons,
 * tabs, bars or spaces between cells, any line ends, quotes, a title above the header, empty rows,
 * comment rows, and columns in any order and letter case. Other columns are ignored. A number
 * reaches the handler with a decimal point, and with the unit that its heading names. An InputError
 * from the handler gets the row's place.
 */
void ReadTable(std::string_view text,
               const std::string& fileName,
               const TableColumns& columns,
               const RowHandler& handler);

} // namespace ns3::ft

#endif // FT_TABLE_H
