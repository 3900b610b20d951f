// SPDX-License-Identifier: GPL-2.0-only

#include "ft-table.h"

#include "ns3/ft-rows.h"
#include "ns3/ft-text.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <map>

namespace ns3::ft
{

namespace
{

/** Where a column is, and how it is headed. */
using Column = std::pair<std::size_t, Heading>;

/** The columns of the first name that any has: those without a unit, or else those with one. */
std::vector<Column>
FindColumns(const Row& header, const std::string& wanted)
{
    const Cells names = SplitWords(wanted);
    std::map<std::pair<std::ptrdiff_t, bool>, std::vector<Column>> found;
    for (std::size_t i = 0; i < header.cells.size(); ++i)
    {
        const Heading heading = Heading::Parse(header[i]);
        const auto name =
            std::ranges::find(names, names.size() > 1 ? Squash(heading.name) : heading.name);
        if (name != names.end())
        {
            found[{name - names.begin(), !heading.unit.empty()}].emplace_back(i, heading);
        }
    }
    return found.empty() ? std::vector<Column>() : found.begin()->second;
}

Cells
FindMissing(const Row& header, const Cells& required)
{
    Cells missing;
    for (const std::string& names : required)
    {
        if (FindColumns(header, names).empty())
        {
            missing.push_back(SplitWords(names)[0]);
        }
    }
    return missing;
}

/** Finds the first row near the top that, with some separator, names every required column. */
Rows
FindHeader(std::string_view text,
           const std::string& fileName,
           const TableColumns& columns,
           Row& header)
{
    const Cells& required = columns.required;
    constexpr int LONGEST_TITLE = 1000;
    std::string cause;
    for (const char separator : {',', ';', '\t', '|', ' '})
    {
        Rows rows(text, fileName, separator);
        try
        {
            for (int count = 0; count < LONGEST_TITLE && rows.Next(header, true); ++count)
            {
                const Cells missing = FindMissing(header, required);
                // A header that is commented out gives way to one just below it.
                if (Row below; missing.empty() && (!header.isComment || !Rows(rows).Next(below) ||
                                                   !FindMissing(below, required).empty()))
                {
                    return rows;
                }
                if (missing.size() == 1 && cause.empty())
                {
                    cause = Concat(header.line, ": the header has no column ", missing[0]);
                }
            }
        }
        catch (const InputError&)
        {
            // Quotes that make no sense with this separator may do so with the next.
            continue;
        }
    }
    const std::string all = boost::join(FindMissing({}, required), ", ");
    Refuse(fileName,
           ':',
           cause.empty() ? "1: no header row with the columns " + all : cause,
           columns.advice);
}

} // namespace

void
ReadTable(std::string_view text,
          const std::string& fileName,
          const TableColumns& columns,
          const RowHandler& handler)
{
    Row header;
    Row row;
    Rows rows = FindHeader(text, fileName, columns, header);
    // Between spaces, a lone # may also head a column of row numbers.
    if (header.text.starts_with("# ") && header.text.find_first_of(",;|\t") == std::string::npos &&
        Rows(rows).Next(row) && row.cells.size() != header.cells.size() &&
        row.cells.size() > columns.required.size())
    {
        header.cells.emplace(header.cells.begin());
    }
    Cells wanted = columns.required;
    wanted.insert(wanted.end(), columns.optional.begin(), columns.optional.end());
    std::vector<Column> found;
    std::vector<std::size_t> numeric;
    for (const std::string& names : wanted)
    {
        const std::vector<Column> matches = FindColumns(header, names);
        if (matches.size() > 1)
        {
            RefuseAt(fileName,
                     header.line,
                     "the header names the column ",
                     matches[0].second.name,
                     " twice");
        }
        found.push_back(matches.empty() ? Column(header.cells.size(), {}) : matches[0]);
        if (found.size() > columns.names)
        {
            numeric.push_back(found.back().first);
        }
    }
    NumberStyle style = rows.GetStyle(numeric);
    Cells cells(wanted.size());
    const auto normalize = [&](std::string_view number, const Heading& heading) {
        std::string cell(Trim(number));
        if (!columns.plainPoints || !heading.unit.empty() || cell.contains(',') ||
            std::ranges::count(cell, '.') != 1)
        {
            style.Normalize(cell);
            heading.AddUnit(cell);
        }
        return cell;
    };
    const auto readRow = [&] {
        for (std::size_t i = 0; i < cells.size(); ++i)
        {
            std::string& cell = cells[i] = row[found[i].first];
            const bool isList = IsOneOf(wanted[i], columns.lists);
            if (cell.empty() && i < columns.required.size() && !isList)
            {
                Refuse("the row has no ", SplitWords(wanted[i])[0]);
            }
            if (i < columns.names ||
                (isList && cell.find_first_not_of("0123456789 ") == std::string::npos))
            {
                continue;
            }
            // Each end of a range is a number of its own.
            const std::size_t dots = isList ? std::string::npos : cell.find("..");
            cell = dots == std::string::npos
                       ? normalize(cell, found[i].second)
                       : normalize(cell.substr(0, dots), found[i].second) + ".." +
                             normalize(cell.substr(dots + 2), found[i].second);
        }
        handler(fileName + ':' + std::to_string(row.line), cells);
    };
    while (rows.NextBelow(header.cells, row))
    {
        AtLine(fileName, row.line, readRow);
    }
}

} // namespace ns3::ft
