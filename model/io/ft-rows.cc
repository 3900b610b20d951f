// SPDX-License-Identifier: GPL-2.0-only

#include "ft-rows.h"

#include "ns3/ft-text.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/spirit/home/x3.hpp>

#include <algorithm>
#include <cstring>

namespace ns3::ft
{

namespace
{

namespace x3 = boost::spirit::x3;

constexpr std::size_t NONE = std::string_view::npos;

bool
StartsComment(std::string_view text, bool ofGraph)
{
    return text.starts_with("#") || (ofGraph && (text.starts_with("%") || text.starts_with("//")));
}

/** Where a dictionary or a comment ends the cells of a graph's line. "Rack #2" is a name. */
std::size_t
FindTail(std::string_view line, char separator)
{
    const std::size_t brace = line.find_first_of("{\"");
    if (brace != NONE && brace > 0 && line[brace] == '{' && Trim(line).back() == '}' &&
        std::strchr(" \t,;|", line[brace - 1]) != nullptr)
    {
        return brace;
    }
    const std::size_t mark =
        separator == ' ' ? std::min(line.find(" #"), line.find("\t#")) : line.rfind(" #");
    const std::string_view tail = line.substr(mark < brace ? mark + 1 : line.size());
    const bool isName = separator != ' ' && (StartsWithNumber(tail.substr(tail.empty() ? 0 : 1)) ||
                                             tail.contains(separator) || tail == "#");
    return tail.empty() || isName || StartsWithSheetError(tail) ? NONE : mark;
}

} // namespace

const std::string&
Row::operator[](std::size_t column) const
{
    static const std::string empty;
    return column < cells.size() ? cells[column] : empty;
}

Rows::Rows(std::string_view text, std::string fileName, char separator, bool ofGraph)
    : m_rest(text),
      m_fileName(std::move(fileName)),
      m_separator(separator),
      m_ofGraph(ofGraph)
{
}

void
Rows::Split(Row& row)
{
    constexpr std::size_t MOST_CELLS = 100'000;
    const auto separator = x3::lit(m_separator) | x3::lit(m_separator == ' ' ? '\t' : m_separator);
    const auto opening = *((x3::lit(' ') | '\t' | "\u00a0" | "\ufeff") - separator) >> '"';
    const auto inside = *(x3::lit("\"\"") | ~x3::char_('"')) >> '"';
    const auto endsLine = [](char c) { return c == '\n' || c == '\r'; };

    const char* next = m_rest.begin();
    const auto line = m_rest.substr(0, std::find_if(next, m_rest.end(), endsLine) - next);
    const bool quotes = m_separator != LINES && !StartsComment(line, m_ofGraph);
    const std::size_t tail = m_ofGraph && quotes ? FindTail(line, m_separator) : NONE;
    const char* const end = tail == NONE ? m_rest.end() : next + tail;
    row.cells.clear();
    row.line = m_line++;
    do
    {
        std::string cell;
        if (quotes && x3::parse(next, end, opening))
        {
            const char* const start = next;
            if (!x3::parse(next, end, inside))
            {
                RefuseAt(m_fileName, row.line, "a quote is never closed; the file may be cut off");
            }
            cell = boost::replace_all_copy(std::string(start, next - 1), "\"\"", "\"");
            m_line += std::count(start, next, '\n');
        }
        x3::parse(next, end, *(x3::char_ - separator - x3::eol), cell);
        if (m_separator != ' ' || !(m_ofGraph ? Trim(cell) : cell).empty())
        {
            row.cells.emplace_back(Trim(cell));
        }
        if (row.cells.size() > MOST_CELLS)
        {
            RefuseAt(m_fileName, row.line, "the row is past the limit of ", MOST_CELLS, " cells");
        }
    } while (x3::parse(next, end, separator - x3::eol));
    while (!row.cells.empty() && row.cells.back().empty())
    {
        row.cells.pop_back();
    }
    if (tail != NONE && line[tail] == '{')
    {
        row.cells.emplace_back(Trim(line.substr(tail)));
    }
    x3::parse(next, m_rest.end(), *(x3::char_ - x3::eol) >> -x3::eol);
    row.text = m_rest.substr(0, next - m_rest.begin());
    m_rest.remove_prefix(row.text.size());
}

bool
Rows::Next(Row& row, bool orComment)
{
    // Markdown and databases draw a line of dashes below the header.
    const auto isRule = [](const std::string& cell) {
        return cell.empty() || (cell.size() >= 3 && cell.find_first_not_of("-=:+") == NONE);
    };
    while (!m_rest.empty())
    {
        Split(row);
        // A spreadsheet puts #REF! and its kin in place of a value.
        const std::string& first = row[0];
        row.isComment =
            StartsComment(first, m_ofGraph) &&
            !(row.cells.size() > 1 && first.size() > 1 && first[0] == '#' &&
              (first.find_last_of("!?#") == first.size() - 1 || StartsWithSheetError(first)));
        if (row.isComment)
        {
            row.cells[0] = std::string(Trim(first.substr(first[0] == '/' ? 2 : 1)));
            if (m_separator == ' ' && first.empty())
            {
                row.cells.erase(row.cells.begin());
            }
        }
        if ((orComment || !row.isComment) && !std::ranges::all_of(row.cells, isRule))
        {
            return true;
        }
    }
    row.cells.clear();
    return false;
}

bool
Rows::NextBelow(const Cells& headings, Row& row)
{
    const auto isAlike = [](const std::string& cell, const std::string& heading) {
        return StartsWithNumber(cell) ? cell == heading : FoldName(cell) == FoldName(heading);
    };
    const Cells& cells = row.cells;
    while (Next(row) &&
           std::equal(cells.rbegin(), cells.rend(), headings.rbegin(), headings.rend(), isAlike))
    {
    }
    if (const std::size_t most = headings.size(); cells.size() > most)
    {
        RefuseAt(m_fileName,
                 row.line,
                 "the row has ",
                 cells.size(),
                 " cells and the header ",
                 most);
    }
    return !cells.empty();
}

NumberStyle
Rows::GetStyle(const std::vector<std::size_t>& columns) const
{
    const auto survey = [rows = *this, columns]() mutable {
        DecimalMarks marks;
        for (Row row; rows.Next(row);)
        {
            std::ranges::for_each(columns, [&](auto i) { marks.Note(row[i]); });
        }
        return marks;
    };
    return {m_separator, survey};
}

} // namespace ns3::ft
