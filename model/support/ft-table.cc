// SPDX-License-Identifier: GPL-2.0-only

#include "ft-table.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <optional>

namespace ns3::ft
{

namespace
{

using Row = std::vector<std::string>;

/** Cuts text into rows of trimmed cells. A quoted cell may hold separators and line breaks. */
class RowScanner
{
  public:
    RowScanner(std::string_view text, char separator)
        : m_rest(text),
          m_separator(separator)
    {
    }

    /** Fills in the next row, without its empty last cells; false at the end of the text. */
    bool Next(Row& row)
    {
        row.clear();
        m_line = m_nextLine;
        if (m_rest.empty())
        {
            return false;
        }
        const bool comment = m_rest.front() == '#';
        std::string cell;
        bool quoted = false;
        for (char c = Take(); c != '\n' || quoted; c = Take())
        {
            if (quoted && m_rest.empty() && c != '"')
            {
                Refuse("a quote is never closed; the file may be cut off");
            }
            if (c == '"' && quoted && !m_rest.empty() && m_rest.front() == '"')
            {
                cell += Take();
            }
            else if (c == '"' && !comment && (quoted || Trim(cell).empty()))
            {
                quoted = !quoted;
            }
            else if (quoted || !IsSeparator(c))
            {
                cell += c;
            }
            else if (m_separator != ' ' || !cell.empty())
            {
                row.emplace_back(Trim(cell));
                cell.clear();
            }
        }
        row.emplace_back(Trim(cell));
        while (!row.empty() && row.back().empty())
        {
            row.pop_back();
        }
        return true;
    }

    /** The line on which the last row began. */
    std::size_t GetLine() const
    {
        return m_line;
    }

    char GetSeparator() const
    {
        return m_separator;
    }

  private:
    bool IsSeparator(char c) const
    {
        return c == m_separator || (m_separator == ' ' && c == '\t');
    }

    /** The next character, with every kind of line end, and the end of the text, as a newline. */
    char Take()
    {
        if (m_rest.empty())
        {
            return '\n';
        }
        const char c = m_rest.front();
        m_rest.remove_prefix(m_rest.substr(0, 2) == "\r\n" ? 2 : 1);
        if (c != '\r' && c != '\n')
        {
            return c;
        }
        ++m_nextLine;
        return '\n';
    }

    std::string_view m_rest;
    char m_separator;
    std::size_t m_line = 1;
    std::size_t m_nextLine = 1;
};

/** A column's name in lower case, without the mark of a header that is commented out. */
std::string
ColumnName(std::string_view cell)
{
    return Lower(Trim(cell.substr(cell.rfind('#', 0) == 0 ? 1 : 0)));
}

/** A row that starts with '#', unless that is a spreadsheet's error in place of a value. */
bool
IsComment(const Row& row)
{
    const std::string& first = row[0];
    const bool error =
        row.size() > 1 && first.size() > 1 &&
        (first.back() == '!' || first.back() == '?' || first.back() == '#' || first == "#N/A");
    return first.rfind('#', 0) == 0 && !error;
}

/** The next row that is neither empty nor a comment. */
bool
NextData(RowScanner& scanner, Row& row)
{
    while (scanner.Next(row))
    {
        if (!row.empty() && !IsComment(row))
        {
            return true;
        }
    }
    return false;
}

Row
ColumnNames(Row row)
{
    std::transform(row.begin(), row.end(), row.begin(), ColumnName);
    return row;
}

struct Header
{
    RowScanner scanner;
    Row names;
};

/** The first row near the top that, with some separator, passes for the header. */
std::optional<Header>
FindRow(std::string_view text, const std::function<bool(const Header&)>& isHeader)
{
    constexpr int LONGEST_TITLE = 1000;
    for (const char separator : {',', ';', '\t', '|', ' '})
    {
        RowScanner scanner(text, separator);
        Row row;
        try
        {
            for (int rows = 0; rows < LONGEST_TITLE && scanner.Next(row); ++rows)
            {
                if (Header header{scanner, row}; isHeader(header))
                {
                    return header;
                }
            }
        }
        catch (const InputError&)
        {
            // Quotes that make no sense with this separator may do so with the next.
            continue;
        }
    }
    return std::nullopt;
}

/** Finds the first row that names every required column. */
Header
FindHeader(std::string_view text, const std::string& fileName, const Row& required)
{
    std::string nearMiss;
    const auto found = FindRow(text, [&](const Header& header) {
        const Row names = ColumnNames(header.names);
        Row missing;
        std::copy_if(
            required.begin(),
            required.end(),
            std::back_inserter(missing),
            [&](const auto& name) { return std::count(names.begin(), names.end(), name) == 0; });
        if (missing.size() == 1 && nearMiss.empty())
        {
            nearMiss =
                Concat(':', header.scanner.GetLine(), ": the header has no column ", missing[0]);
        }
        return missing.empty();
    });
    if (!found)
    {
        Refuse(fileName,
               nearMiss.empty()
                   ? ":1: no header row with the columns " + boost::join(required, ", ")
                   : nearMiss);
    }
    return {found->scanner, ColumnNames(found->names)};
}

/** Finds the first row that holds the label of the row below it, and drops its corner cell. */
Header
FindMatrixHeader(std::string_view text, const std::string& fileName)
{
    bool hasCorner = true;
    auto found = FindRow(text, [&](Header header) {
        const Row names = ColumnNames(header.names);
        Row below;
        // A number in the corner belongs to a matrix without labels, which could pass by chance.
        if (names.size() < 2 || names[0].find_first_of("0123456789") == 0 ||
            !NextData(header.scanner, below) || below[0].empty())
        {
            return false;
        }
        hasCorner = names[0] != ColumnName(below[0]);
        // One more row may vouch for the header, so that a bad first label is named in the message.
        const auto isListed = [&] {
            return std::count(names.begin(), names.end(), ColumnName(below[0])) > 0;
        };
        return isListed() || (NextData(header.scanner, below) && !below[0].empty() && isListed());
    });
    if (!found)
    {
        Refuse(fileName, ":1: not a matrix: the header and the first column need the same labels");
    }
    found->names.erase(found->names.begin(), found->names.begin() + (hasCorner ? 1 : 0));
    return *found;
}

/** "2,5" is 2.5, but "1,500" may be a thousand and a half unless semicolons separate the cells. */
void
ReplaceDecimalComma(std::string& cell, char separator)
{
    const std::size_t comma = cell.find(',');
    if (comma == std::string::npos || cell.find_first_not_of("0123456789+-") != comma ||
        cell.find_first_of(".,", comma + 1) != std::string::npos)
    {
        return;
    }
    const std::size_t end = std::min(cell.find_first_not_of("0123456789", comma + 1), cell.size());
    if (separator != ';' && end - comma == 4 && comma >= 1 && comma <= 3 && cell[0] != '0')
    {
        Refuse("the comma in ",
               Quote(cell),
               " may mark decimals or thousands; write a point, or no mark");
    }
    cell[comma] = '.';
}

} // namespace

void
ReadTable(std::string_view text,
          const std::string& fileName,
          const TableColumns& columns,
          const RowHandler& handler)
{
    Header header = FindHeader(text, fileName, columns.required);
    RowScanner& scanner = header.scanner;
    const Row& names = header.names;
    const auto place = [&] { return fileName + ':' + std::to_string(scanner.GetLine()); };

    Row wanted = columns.required;
    wanted.insert(wanted.end(), columns.optional.begin(), columns.optional.end());
    std::vector<std::size_t> positions;
    for (const std::string& name : wanted)
    {
        if (std::count(names.begin(), names.end(), name) > 1)
        {
            Refuse(place(), ": the header names the column ", name, " twice");
        }
        positions.push_back(std::find(names.begin(), names.end(), name) - names.begin());
    }

    Row row;
    Row cells(wanted.size());
    try
    {
        while (NextData(scanner, row))
        {
            if (ColumnNames(row) == names)
            {
                continue;
            }
            if (row.size() > names.size())
            {
                Refuse("the row has ", row.size(), " cells and the header ", names.size());
            }
            for (std::size_t i = 0; i < cells.size(); ++i)
            {
                cells[i] = positions[i] < row.size() ? row[positions[i]] : "";
                if (cells[i].empty() && i < columns.required.size())
                {
                    Refuse("the row has no ", wanted[i]);
                }
                ReplaceDecimalComma(cells[i], scanner.GetSeparator());
            }
            handler(place(), cells);
        }
    }
    catch (const InputError& error)
    {
        // The handler may have named the place itself.
        const bool placed = std::string_view(error.what()).rfind(place() + ": ", 0) == 0;
        Refuse(placed ? "" : place() + ": ", error.what());
    }
}

std::vector<std::string>
ReadMatrix(std::string_view text, const std::string& fileName, const CellHandler& handler)
{
    Header header = FindMatrixHeader(text, fileName);
    const Row names = ColumnNames(header.names);
    std::vector<bool> seen(names.size());
    try
    {
        for (Row row; NextData(header.scanner, row);)
        {
            const std::size_t position =
                std::find(names.begin(), names.end(), ColumnName(row[0])) - names.begin();
            if (position == names.size() || seen[position])
            {
                Refuse(Quote(row[0]),
                       position == names.size() ? " is not in the header" : " has two rows");
            }
            if (row.size() > names.size() + 1)
            {
                Refuse("the row has ",
                       row.size() - 1,
                       " values and the header ",
                       names.size(),
                       " labels");
            }
            seen[position] = true;
            row.resize(names.size() + 1);
            for (std::size_t column = 0; column < names.size(); ++column)
            {
                ReplaceDecimalComma(row[column + 1], header.scanner.GetSeparator());
                handler(position, column, row[column + 1]);
            }
        }
    }
    catch (const InputError& error)
    {
        Refuse(fileName, ':', header.scanner.GetLine(), ": ", error.what());
    }
    if (const auto missing = std::find(seen.begin(), seen.end(), false); missing != seen.end())
    {
        Refuse(fileName, ": there is no row for ", Quote(header.names[missing - seen.begin()]));
    }
    return header.names;
}

} // namespace ns3::ft
