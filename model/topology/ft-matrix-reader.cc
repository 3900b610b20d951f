// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-graph-readers.h"
#include "ns3/ft-text.h"

#include <boost/range/iterator_range.hpp>

#include <algorithm>
#include <charconv>

namespace ns3::ft
{

namespace
{

using Body = boost::iterator_range<std::vector<Row>::const_iterator>;

/** A cell's number, with any decimal mark. Pairs without a link have 0, -1, infinity or nothing. */
std::optional<double>
GetSize(std::string cell)
{
    std::replace(cell.begin(), cell.end(), ',', '.');
    double size = 0;
    const bool isNumber =
        std::from_chars(cell.data(), cell.data() + cell.size(), size).ptr > cell.data();
    const bool isNone = IsBlank(cell) || Lower(cell) == "inf" || cell == "\u221e" || size == -1;
    return isNone ? 0 : isNumber && StartsWithNumber(cell) ? std::optional(size) : std::nullopt;
}

/** Whether a row is 0, 1, 2 and so on, as pandas heads columns without names. */
bool
Counts(const Row& row)
{
    const auto isNext = [next = 0](auto& cell) mutable { return cell == Concat(next++); };
    return row.cells.size() > 2 && std::all_of(row.cells.begin(), row.cells.end(), isNext);
}

/** A site: its label, its row, and the column that the other rows have for it. */
using Site = std::tuple<std::string, const Row*, std::size_t>;

struct Matrix
{
    std::vector<Site> sites;
    std::string corner{};
};

/** The matrix below this header, if the rows repeat its labels in that column, in any order. */
std::optional<Matrix>
MatchLabels(const Row& header, Body body, std::size_t side, const std::string& fileName)
{
    std::map<std::string, const Row*> unmatched;
    std::size_t widest = 0;
    for (const Row& row : body)
    {
        unmatched.emplace(FoldName(row[side]), &row);
        widest = std::max(widest, row.cells.size());
    }
    // R and pandas leave out the cell above the labels.
    const std::size_t shift =
        side == 0 && !header[0].empty() && unmatched.count(FoldName(header[0])) > 0 ? 1 : 0;
    Matrix matrix{{}, shift > 0 ? "" : header[side]};
    std::map<std::size_t, std::string> flaws; // by line
    bool hasText = false;
    for (std::size_t column = shift; column < header.cells.size() + shift; ++column)
    {
        const std::string& label = header[column - shift];
        const auto row = unmatched.find(FoldName(label));
        const auto isText = [&](const Row& any) { return !GetSize(any[column]); };
        const auto isNumber = [&](const Row& any) { return StartsWithNumber(any[column]); };
        if (column != side && !label.empty() && row != unmatched.end())
        {
            matrix.sites.emplace_back(label, row->second, column);
            unmatched.erase(row);
            hasText = hasText || std::any_of(body.begin(), body.end(), isText);
        }
        // A column with text and no number holds remarks.
        else if (column != side && !label.empty() &&
                 (std::none_of(body.begin(), body.end(), isText) ||
                  std::any_of(body.begin(), body.end(), isNumber)))
        {
            flaws.emplace(body.back().line + 1,
                          "there is no row for " + Quote(label) + ", or it has two columns");
        }
    }
    for (const Row& row : body)
    {
        const auto isOwn = [&](const Site& site) { return std::get<1>(site) == &row; };
        if (std::none_of(matrix.sites.begin(), matrix.sites.end(), isOwn))
        {
            flaws.emplace(row.line, Quote(row[side]) + " is not in the header, or has two rows");
        }
        else if (row.cells.size() > std::max(header.cells.size() + shift, side + 1))
        {
            flaws.emplace(row.line,
                          Concat("the row has ",
                                 row.cells.size() - 1,
                                 " values, which are more than the labels"));
        }
    }
    // A first link, such as "gw 1 5" above links from 1 and from gw, must not pass for a header.
    const bool isLink = std::any_of(header.cells.begin(), header.cells.end(), StartsWithNumber) &&
                        (shift > 0 ? widest <= header.cells.size()
                                   : !flaws.empty() || StartsWithNumber(matrix.corner));
    const bool hasCorner = side == 0 && header[0].empty();
    if (hasCorner ? matrix.sites.empty() : matrix.sites.size() < 2 || hasText || isLink)
    {
        return std::nullopt;
    }
    if (!flaws.empty())
    {
        RefuseAt(fileName, std::min(flaws.begin()->first, body.back().line), flaws.begin()->second);
    }
    return matrix;
}

/** The matrix, if the rows are a square of numbers with so many columns of labels before it. */
std::optional<Matrix>
FindSquare(const Row& header, Body body, std::size_t side, const GraphBuilder& builder)
{
    const std::size_t size = body.size();
    Matrix matrix;
    std::size_t width = 0;
    bool isBinary = true;
    bool hasZeros = true; // on the diagonal
    bool hasLeast = true; // likewise, each row's least value
    for (const Row& row : body)
    {
        const std::size_t own = matrix.sites.size();
        const double diagonal = GetSize(row[side + own]).value_or(1);
        for (std::size_t column = side; column < row.cells.size(); ++column)
        {
            const auto value = GetSize(row[column]);
            if (!value)
            {
                return std::nullopt;
            }
            isBinary = isBinary && (*value == 0 || *value == 1);
            const std::string& mirror =
                body[static_cast<std::ptrdiff_t>(std::min(column - side, size - 1))][side + own];
            const bool isAlike = IsBlank(mirror) || *value <= 2 * GetSize(mirror).value_or(0);
            hasLeast =
                hasLeast && (*value == 0 || column == side + own || (*value > diagonal && isAlike));
        }
        if (side > 0 && GetSize(row[0]) &&
            GetSize(row[0]) != GetSize(body[0][0]).value_or(0) + static_cast<double>(own))
        {
            return std::nullopt;
        }
        hasZeros = hasZeros && diagonal == 0;
        width = std::max(width, row.cells.size() - side);
        const bool isHeaded = header.cells.size() == size && !header.isComment;
        matrix.sites.emplace_back(side > 0   ? row[0]
                                  : isHeaded ? header[own]
                                             : Concat(own),
                                  &row,
                                  side + own);
    }
    // Links between numbers are a square of numbers too, if there are two or three of them.
    const bool isMeasured = builder.options.roundTrips;
    const bool isSure =
        size == 2
            ? header.cells.size() != 2 + side &&
                  ((isMeasured && side == 0) || (hasZeros && body[0][side + 1] == body[1][side]))
            : isBinary || hasZeros ||
                  (side == 0 && (size > 3 ? hasLeast || isMeasured : hasLeast && isMeasured));
    if (width == size && isSure)
    {
        return matrix;
    }
    const bool isDoubtful = size > 2 && width > 2 &&
                            (isBinary || hasZeros || (width == size && (size > 3 || hasLeast)));
    if (isDoubtful && side == 0 && header.cells.size() != width &&
        builder.options.linkFields.empty())
    {
        RefuseAt(
            builder.fileName,
            body[0].line,
            Concat(size, " rows of ", width) +
                " numbers may be links or a matrix; links need a header with source and "
                "target, and a matrix must be square, with labels or with zeros on its diagonal");
    }
    return std::nullopt;
}

Graph
AddSites(const Matrix& matrix, char separator, GraphBuilder& builder)
{
    LinkFields& meanings = builder.linkFields;
    const bool isNamed = meanings.Classify(matrix.corner) != Meaning::UNKNOWN &&
                         meanings.Classify(LinkFields::CELLS) == Meaning::UNKNOWN;
    // A unit in the corner holds for every cell, but "(min)" there is the least value.
    const std::string unit = isNamed || Heading::Parse(matrix.corner).unit == "min"
                                 ? ""
                                 : Heading::Parse(matrix.corner).unit;
    Fields fields = {{isNamed ? matrix.corner : LinkFields::CELLS, ""}};
    const bool isAdjacency = unit.empty() && !builder.options.roundTrips &&
                             meanings.Classify(fields[0].first) == Meaning::UNKNOWN;
    DecimalMarks marks;
    for (const auto& [label, row, own] : matrix.sites)
    {
        builder.line = row->line;
        builder.AddNode(label, {{"label", IsWholeNumber(label) ? "" : label}});
        const std::size_t width = row->cells.size();
        if (separator == ' ' && width <= std::get<2>(matrix.sites.back()) && width != own &&
            width != own + 1)
        {
            Refuse(
                "the row is short, and spaces do not show which cells it lacks; write - in those");
        }
        std::for_each(row->cells.begin(), row->cells.end(), [&](auto& cell) { marks.Note(cell); });
    }
    builder.options.roundTrips ? void(meanings.Note(fields[0].first, "rtt")) : void();
    NumberStyle style(separator, [marks] { return marks; });
    for (uint32_t a = 0; a < matrix.sites.size(); ++a)
    {
        const Row& row = *std::get<1>(matrix.sites[a]);
        builder.line = row.line;
        for (uint32_t b = 0; b < matrix.sites.size(); ++b)
        {
            const std::string& cell = row[std::get<2>(matrix.sites[b])];
            if (const auto size = a == b ? 0 : GetSize(cell); size != 0)
            {
                const bool isBare = size && IsWholeNumber(cell.substr(cell.size() - 1));
                size ? void(fields[0].second = cell + (isBare ? unit : ""))
                     : Refuse(Quote(cell), " is not a number");
                builder.AddLink(a,
                                b,
                                isAdjacency && isBare && size == 1
                                    ? Edge()
                                    : meanings.Read(row.line, fields, &style));
            }
        }
    }
    return builder.Build("matrix", true);
}

} // namespace

std::optional<Graph>
ReadMatrix(const TableTop& top, GraphBuilder& builder)
{
    // Only titles and labels stand above a matrix.
    const auto hasNumbers = [](const Row& row) {
        return !row.isComment &&
               std::count_if(row.cells.begin(), row.cells.end(), StartsWithNumber) > 1;
    };
    const auto& rows = top.rows;
    const auto last = std::find_if(rows.begin(),
                                   rows.begin() + std::min(static_cast<int>(rows.size()), 50),
                                   hasNumbers);
    std::optional<Matrix> matrix;
    for (auto header = rows.begin(); top.isWhole && header <= last && rows.end() - header > 1;
         ++header)
    {
        for (const std::size_t side : {0UL, 1UL, header->cells.size() - 1, header->cells.size()})
        {
            matrix = matrix
                         ? matrix
                         : MatchLabels(*header, {header + 1, rows.end()}, side, builder.fileName);
        }
    }
    const bool isCounted = last != rows.end() && Counts(*last) &&
                           rows.end() - last - 1 == static_cast<int>(last->cells.size());
    const auto namesField = [&](const std::string& cell) {
        return IsOneOf(Squash(cell), "source from src weight") ||
               builder.linkFields.Classify(cell) != Meaning::UNKNOWN;
    };
    Row header;
    for (auto first = rows.begin();
         top.isWhole && first <= last + (isCounted ? 1 : 0) && rows.end() - first > 1;
         header = *first++)
    {
        const bool mayStart =
            !first->isComment && !(isCounted && first == last) &&
            (header.cells.size() < 3 ||
             header.cells.size() != static_cast<std::size_t>(rows.end() - first) ||
             std::none_of(header.cells.begin(), header.cells.end(), namesField));
        for (const std::size_t side : {1, 0})
        {
            matrix = matrix || !mayStart ? matrix
                                         : FindSquare(header, {first, rows.end()}, side, builder);
        }
    }
    return matrix ? std::optional(AddSites(*matrix, top.separator, builder)) : std::nullopt;
}

} // namespace ns3::ft
