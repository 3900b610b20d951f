// SPDX-License-Identifier: GPL-2.0-only

#include "ft-table.h"

#include "ns3/ft-cells.h"
#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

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
        bool begun = false;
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
            else if (c == '"' && !comment && (quoted || (!begun && Trim(cell).empty())))
            {
                cell.resize(quoted ? cell.size() : 0);
                quoted = !quoted;
                begun = !quoted;
            }
            else if (quoted || !IsSeparator(c))
            {
                cell += c;
                begun = begun || c == '"';
            }
            else if (m_separator != ' ' || !cell.empty())
            {
                EndCell(cell, row);
                begun = false;
            }
        }
        EndCell(cell, row);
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
    static void EndCell(std::string& cell, Row& row)
    {
        constexpr std::size_t MOST_CELLS = 100'000;
        if (row.size() == MOST_CELLS)
        {
            Refuse("the row is past the limit of ", MOST_CELLS, " cells");
        }
        row.emplace_back(Trim(cell));
        cell.clear();
    }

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

/** A column's name, folded, without the mark of a header that is commented out. */
std::string
ColumnName(std::string_view cell)
{
    return FoldName(cell.substr(cell.rfind('#', 0) == 0 ? 1 : 0));
}

/** A row that starts with '#', unless that is a spreadsheet's error in place of a value. */
bool
IsComment(const Row& row)
{
    const std::string& first = row[0];
    const bool error = row.size() > 1 && first.size() > 1 &&
                       (first.back() == '!' || first.back() == '?' || first.back() == '#' ||
                        StartsWithSheetError(first));
    return first.rfind('#', 0) == 0 && !error;
}

/** A line of dashes, as Markdown and databases draw below the header. */
bool
IsRule(const Row& row)
{
    return std::all_of(row.begin(), row.end(), [](const std::string& cell) {
        return cell.empty() ||
               (cell.size() >= 3 && cell.find_first_not_of("-=:+") == std::string::npos);
    });
}

/** The next row that is neither empty nor a comment, among so many rows. */
bool
NextData(RowScanner& scanner, Row& row, std::size_t mostRows = SIZE_MAX)
{
    for (; mostRows > 0 && scanner.Next(row); --mostRows)
    {
        if (!IsRule(row) && !IsComment(row))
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

/** Where a column is, and how it is headed. */
struct Column
{
    std::size_t position;
    Heading heading;
};

/** The columns of that very name or, if there is none, those that add a unit to it. */
std::vector<Column>
FindColumns(const Row& names, const std::string& wanted)
{
    std::vector<Column> exact;
    std::vector<Column> withUnit;
    for (std::size_t i = 0; i < names.size(); ++i)
    {
        if (names[i] == wanted)
        {
            exact.push_back({i, {wanted, ""}});
        }
        else if (names[i].rfind(wanted, 0) == 0 && Heading::Parse(names[i]).name == wanted)
        {
            withUnit.push_back({i, Heading::Parse(names[i])});
        }
    }
    return exact.empty() ? withUnit : exact;
}

/** Finds the first row that names every required column. */
Header
FindHeader(std::string_view text, const std::string& fileName, const TableColumns& columns)
{
    const Row& required = columns.required;
    std::string nearMiss;
    const auto findMissing = [&](const Row& row) {
        const Row names = ColumnNames(row);
        Row missing;
        std::copy_if(required.begin(),
                     required.end(),
                     std::back_inserter(missing),
                     [&](const auto& name) { return FindColumns(names, name).empty(); });
        return missing;
    };
    const auto found = FindRow(text, [&](const Header& header) {
        const Row missing = findMissing(header.names);
        if (missing.size() == 1 && nearMiss.empty())
        {
            nearMiss =
                Concat(':', header.scanner.GetLine(), ": the header has no column ", missing[0]);
        }
        if (!missing.empty() || header.scanner.GetLine() < columns.firstLine)
        {
            return false;
        }
        // A header that is commented out gives way to one just below it.
        RowScanner below = header.scanner;
        Row next;
        return !IsComment(header.names) || !NextData(below, next) || !findMissing(next).empty();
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

const std::string&
GetCell(const Row& row, std::size_t position)
{
    static const std::string empty;
    return position < row.size() ? row[position] : empty;
}

/** The style of the numbers in these columns, in the rows that the scanner has yet to read. */
NumberStyle
MakeNumberStyle(const RowScanner& start, const std::vector<Column>& columns)
{
    const auto survey = [start, columns] {
        DecimalMarks marks;
        RowScanner scanner = start;
        try
        {
            for (Row row; NextData(scanner, row);)
            {
                for (const Column& column : columns)
                {
                    marks.Note(GetCell(row, column.position));
                }
            }
        }
        catch (const InputError&)
        {
            // The reading itself will come to that row, and name its line.
            return marks;
        }
        return marks;
    };
    return {start.GetSeparator(), survey};
}

std::string
ReadCell(const Row& row, const Column& column, NumberStyle& style)
{
    std::string cell = GetCell(row, column.position);
    style.Normalize(cell);
    column.heading.AddUnit(cell);
    return cell;
}

/** If the rows below repeat labels of this one, the column in which they do. */
std::optional<std::size_t>
FindLabelColumn(Header header)
{
    constexpr std::size_t LONGEST_GAP = 20;
    const Row names = ColumnNames(header.names);
    Row first;
    Row second;
    // A number in the corner belongs to a matrix without labels, which could pass by chance.
    if (names.size() < 2 || StartsWithNumber(names[0]) ||
        !NextData(header.scanner, first, LONGEST_GAP))
    {
        return std::nullopt;
    }
    const std::set<std::string> labels(names.begin(), names.end());
    const auto isListed = [&](const Row& row, std::size_t column) {
        return !GetCell(row, column).empty() && labels.count(ColumnName(row[column])) > 0;
    };
    if (isListed(first, 0))
    {
        return 0;
    }
    if (!NextData(header.scanner, second, LONGEST_GAP))
    {
        return std::nullopt;
    }
    for (std::size_t column = 1; column < first.size(); ++column)
    {
        if (isListed(first, column) && isListed(second, column) &&
            first[column] != second[column] && !StartsWithNumber(first[column]))
        {
            return column;
        }
    }
    // The second row may vouch for the header, so that a bad first label is named in the message.
    return !first[0].empty() && isListed(second, 0) ? std::optional<std::size_t>(0) : std::nullopt;
}

/** A matrix whose rows have been matched with its columns. */
class Matrix
{
  public:
    Matrix(Header header, std::size_t labelColumn, std::string fileName, std::size_t mostLabels)
        : m_header(std::move(header)),
          m_labelColumn(labelColumn),
          m_fileName(std::move(fileName))
    {
        ReadRows(mostLabels);
        RestoreCorner();
        for (const NumberedRow& row : m_rows)
        {
            At(GetPlace(row.line), [&] { CheckAgainstHeader(row.cells); });
        }
        ChooseColumns();
    }

    Row Read(const CellHandler& handler) const
    {
        NumberStyle style = MakeNumberStyle(m_header.scanner, m_columns);
        for (const NumberedRow& row : m_rows)
        {
            const std::size_t position = m_positions.at(ColumnName(row.cells[m_labelColumn]));
            At(GetPlace(row.line), [&] {
                for (std::size_t i = 0; i < m_columns.size(); ++i)
                {
                    handler(position,
                            i,
                            i == position ? "" : ReadCell(row.cells, m_columns[i], style));
                }
            });
        }
        Row labels;
        for (const Column& column : m_columns)
        {
            labels.push_back(m_header.names[column.position]);
        }
        return labels;
    }

  private:
    struct NumberedRow
    {
        std::size_t line;
        Row cells;
    };

    std::string GetPlace(std::size_t line) const
    {
        return Concat(m_fileName, ':', line);
    }

    void ReadRows(std::size_t mostLabels)
    {
        RowScanner scanner = m_header.scanner;
        try
        {
            for (Row row; NextData(scanner, row);)
            {
                // The slack is for columns of labels and remarks.
                if (m_rows.size() == mostLabels || row.size() > 2 * mostLabels)
                {
                    Refuse("the matrix is past the limit of ", mostLabels, " labels");
                }
                const std::string& label = GetCell(row, m_labelColumn);
                if (label.empty())
                {
                    Refuse("the row has no label");
                }
                if (!m_rowLabels.insert(ColumnName(label)).second)
                {
                    Refuse(Quote(label), " has two rows");
                }
                m_rows.push_back({scanner.GetLine(), row});
            }
        }
        catch (const InputError& error)
        {
            Refuse(GetPlace(scanner.GetLine()), ": ", error.what());
        }
    }

    /** R, and tables set out with spaces, leave out the cell above the labels. */
    void RestoreCorner()
    {
        m_names = ColumnNames(m_header.names);
        if (m_labelColumn == 0 && m_rowLabels.count(m_names[0]) > 0 &&
            std::count(m_names.begin(), m_names.end(), m_names[0]) == 1)
        {
            m_names.emplace(m_names.begin());
            m_header.names.emplace(m_header.names.begin());
        }
        m_names.resize(std::max(m_names.size(), m_labelColumn + 1));
        m_names[m_labelColumn].clear();
    }

    void CheckAgainstHeader(const Row& row) const
    {
        const std::string label = ColumnName(row[m_labelColumn]);
        const auto columns = label.empty() ? 0 : std::count(m_names.begin(), m_names.end(), label);
        if (columns != 1)
        {
            Refuse(Quote(row[m_labelColumn]),
                   columns == 0 ? " is not in the header" : " has two columns");
        }
        if (row.size() > m_names.size())
        {
            Refuse("the row has ",
                   row.size() - 1,
                   " values and the header ",
                   m_names.size() - 1,
                   " labels");
        }
    }

    /** Whether a column has text and no number, and so is not that of a row that is missing. */
    bool HoldsRemarks(std::size_t position) const
    {
        const auto any = [&](auto test) {
            return std::any_of(m_rows.begin(), m_rows.end(), [&](const NumberedRow& row) {
                return test(GetCell(row.cells, position));
            });
        };
        return any(std::not_fn(IsBlank)) && !any(StartsWithNumber);
    }

    void ChooseColumns()
    {
        const Heading corner = Heading::Parse(GetCell(m_header.names, m_labelColumn));
        for (std::size_t i = 0; i < m_names.size(); ++i)
        {
            if (m_rowLabels.count(m_names[i]) > 0)
            {
                m_positions[m_names[i]] = m_columns.size();
                m_columns.push_back({i, corner});
            }
            else if (!m_names[i].empty() && !HoldsRemarks(i))
            {
                Refuse(m_fileName, ": there is no row for ", Quote(m_header.names[i]));
            }
        }
    }

    Header m_header;
    std::size_t m_labelColumn;
    std::string m_fileName;
    Row m_names; //!< folded, one for each column; empty above the labels
    std::vector<NumberedRow> m_rows;
    std::set<std::string> m_rowLabels;
    std::vector<Column> m_columns;
    std::map<std::string, std::size_t> m_positions; //!< in m_columns
};

} // namespace

void
ReadTable(std::string_view text,
          const std::string& fileName,
          const TableColumns& columns,
          const RowHandler& handler)
{
    Header header = FindHeader(text, fileName, columns);
    RowScanner& scanner = header.scanner;
    const Row& names = header.names;
    const auto place = [&] { return fileName + ':' + std::to_string(scanner.GetLine()); };

    Row wanted = columns.required;
    wanted.insert(wanted.end(), columns.optional.begin(), columns.optional.end());
    std::vector<Column> found;
    for (const std::string& name : wanted)
    {
        const std::vector<Column> matches = FindColumns(names, name);
        if (matches.size() > 1)
        {
            Refuse(place(), ": the header names the column ", name, " twice");
        }
        found.push_back(matches.empty() ? Column{names.size(), {}} : matches[0]);
    }

    NumberStyle style =
        MakeNumberStyle(scanner,
                        {found.begin() + static_cast<std::ptrdiff_t>(columns.names), found.end()});
    const auto isNamed = [](const auto& cell, const auto& name) {
        return ColumnName(cell) == name;
    };
    Row row;
    Row cells(wanted.size());
    try
    {
        while (NextData(scanner, row))
        {
            if (std::equal(row.begin(), row.end(), names.begin(), names.end(), isNamed))
            {
                continue;
            }
            if (row.size() > names.size())
            {
                Refuse("the row has ", row.size(), " cells and the header ", names.size());
            }
            for (std::size_t i = 0; i < cells.size(); ++i)
            {
                const std::string& cell = GetCell(row, found[i].position);
                const bool plain = columns.plainPoints && found[i].heading.unit.empty() &&
                                   cell.find(',') == std::string::npos &&
                                   std::count(cell.begin(), cell.end(), '.') == 1;
                cells[i] = i < columns.names || plain ? cell : ReadCell(row, found[i], style);
                if (cells[i].empty() && i < columns.required.size())
                {
                    Refuse("the row has no ", wanted[i]);
                }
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
ReadMatrix(std::string_view text,
           const std::string& fileName,
           const CellHandler& handler,
           std::size_t mostLabels)
{
    std::optional<std::size_t> labelColumn;
    const auto header = FindRow(text, [&](const Header& candidate) {
        labelColumn = FindLabelColumn(candidate);
        return labelColumn.has_value();
    });
    if (!header || !labelColumn)
    {
        Refuse(fileName, ":1: not a matrix: the header and the first column need the same labels");
    }
    return Matrix(*header, *labelColumn, fileName, mostLabels).Read(handler);
}

} // namespace ns3::ft
