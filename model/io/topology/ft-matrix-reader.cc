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
    std::ranges::replace(cell, ',', '.');
    double size = 0;
    const bool isNumber =
        std::from_chars(cell.data(), cell.data() + cell.size(), size).ptr > cell.data();
    const bool isNone = IsBlank(cell) || Lower(cell) == "inf" || cell == "\u221e" || size == -1;
    return isNone ? 0 : isNumber && StartsWithNumber(cell) ? std::optional(size) : std::nullopt;
}

/** Whether a row goes on 0, 1, 2 or 1, 2, 3 from that column, as tools number their columns. */
bool
Counts(const Row& row, std::size_t from = 0)
{
    const auto isNext = [next = row[from] == "1" ? 1 : 0](auto& cell) mutable {
        return cell == Concat(next++);
    };
    return row.cells.size() > 2 &&
           std::all_of(row.cells.begin() + static_cast<std::ptrdiff_t>(from),
                       row.cells.end(),
                       isNext);
}

struct Site
{
    std::string label;
    const Row* row;
    std::size_t column; //!< that the other rows have for it
};

struct Matrix
{
    std::vector<Site> sites;
    std::string corner{};
};

/** Whether the header is rather the first row of a symmetric matrix, which its first column
 * repeats. */
bool
IsFirstRow(const Row& header, const Matrix& matrix, std::size_t side)
{
    const auto isValue = [](const Site& site) {
        return site.label.find_first_not_of("0123456789.,eE+-") == std::string::npos &&
               std::ranges::count(site.label, '.') < 2 && GetSize(site.label);
    };
    const auto isId = [](const Site& site) { return IsWholeNumber(site.label); };
    const auto& sites = matrix.sites;
    const bool endsDiagonal = IsBlank(matrix.corner) &&
                              (!matrix.corner.empty() || (*sites[0].row)[sites[0].column].empty());
    return std::ranges::all_of(sites, isValue) &&
           (side > 1 || !std::ranges::all_of(sites, isId) || (endsDiagonal && !Counts(header, 1)));
}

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
    std::ptrdiff_t words = 0;                 // where the matrix would have numbers
    for (std::size_t column = shift; column < header.cells.size() + shift; ++column)
    {
        const std::string& label = header[column - shift];
        const auto row = unmatched.find(FoldName(label));
        const auto isText = [&](const Row& any) { return !GetSize(any[column]); };
        const auto isNumber = [&](const Row& any) { return StartsWithNumber(any[column]); };
        if (column != side && !label.empty() && row != unmatched.end())
        {
            matrix.sites.push_back({label, row->second, column});
            unmatched.erase(row);
            words += std::ranges::count_if(body, isText);
        }
        // A column with text and no number holds remarks.
        else if (column != side && !label.empty() &&
                 (std::ranges::none_of(body, isText) || std::ranges::any_of(body, isNumber)))
        {
            flaws.emplace(body.back().line + 1,
                          "there is no row for " + Quote(label) + ", or it has two columns");
        }
    }
    for (const Row& row : body)
    {
        const auto isOwn = [&](const Site& site) { return site.row == &row; };
        if (std::ranges::none_of(matrix.sites, isOwn))
        {
            flaws.emplace(row.line, Quote(row[side]) + " is not in the header, or has two rows");
        }
        else if (row.cells.size() > std::max(header.cells.size() + shift, side + 1))
        {
            const std::size_t values = row.cells.size() - 1;
            flaws.emplace(row.line, Concat("the row has ", values, " values, and fewer labels"));
        }
    }
    // A first link, such as "gw 1 5" above links from 1 and from gw, must not pass for a header.
    const bool isLink = std::ranges::any_of(header.cells, StartsWithNumber) &&
                        (shift > 0 ? widest <= header.cells.size()
                                   : !flaws.empty() || StartsWithNumber(matrix.corner));
    const bool hasCorner = side == 0 && header[0].empty();
    if (matrix.sites.empty() || IsFirstRow(header, matrix, side) ||
        (!hasCorner && (matrix.sites.size() < 2 || words > 1 || isLink)))
    {
        return std::nullopt;
    }
    if (!flaws.empty())
    {
        RefuseAt(fileName, std::min(flaws.begin()->first, body.back().line), flaws.begin()->second);
    }
    return matrix;
}

/** What rows of numbers have that a matrix would, and links between numbers would not. */
struct Signs
{
    std::size_t width = 0;
    bool isBinary = true;
    bool hasZeros = true; //!< on the diagonal
    bool hasLeast = true; //!< each row's least value there, and like values across it
};

/** Nothing unless the rows are all numbers, after so many columns of labels. */
std::optional<Signs>
FindSigns(Body body, std::size_t side)
{
    Signs signs;
    std::size_t own = side;
    for (const Row& row : body)
    {
        const double diagonal = GetSize(row[own]).value_or(1);
        for (std::size_t column = side; column < row.cells.size(); ++column)
        {
            const auto value = GetSize(row[column]);
            if (!value)
            {
                return std::nullopt;
            }
            const std::string& mirror = body[std::min(column - side, body.size() - 1)][own];
            const bool isAlike = IsBlank(mirror) || *value <= 2 * GetSize(mirror).value_or(0);
            signs.isBinary &= *value == 0 || *value == 1;
            signs.hasLeast &= *value == 0 || column == own || (*value > diagonal && isAlike);
        }
        // Labels that are numbers count the rows.
        const auto label = GetSize(row[0]);
        if (side > 0 && label && label != GetSize(body[0][0]).value_or(0) + own - side)
        {
            return std::nullopt;
        }
        signs.hasZeros &= diagonal == 0;
        signs.width = std::max(signs.width, row.cells.size() - side);
        ++own;
    }
    return signs;
}

/** The matrix, if the rows are a square of numbers with so many columns of labels before it. */
std::optional<Matrix>
FindSquare(const Row& header, Body body, std::size_t side, const GraphBuilder& builder)
{
    const auto [width, isBinary, hasZeros, hasLeast] = FindSigns(body, side).value_or(Signs());
    const std::size_t size = body.size();
    const bool isMeasured = builder.options.roundTrips && side == 0;
    // Two or three links between numbers are a square of numbers too.
    const bool isPair = header.cells.size() != 2 + side &&
                        (isMeasured || (hasZeros && body[0][side + 1] == body[1][side]));
    const bool isSure = isBinary || hasZeros ||
                        (size > 3 ? isMeasured || (hasLeast && side == 0) : isMeasured && hasLeast);
    if (width == size && (size == 2 ? isPair : isSure))
    {
        const bool isHeaded = header.cells.size() == size && !header.isComment;
        Matrix matrix;
        for (std::size_t i = 0; i < size; ++i)
        {
            const std::string above = isHeaded ? header[i] : Concat(i);
            matrix.sites.push_back({side > 0 ? body[i][0] : above, &body[i], side + i});
        }
        return matrix;
    }
    const bool isDoubtful = size > 2 && width > 2 &&
                            (isBinary || hasZeros || (width == size && (size > 3 || hasLeast)));
    if (isDoubtful && side == 0 && header.cells.size() != width &&
        builder.options.linkFields.empty())
    {
        const char* cause =
            " numbers may be links or a matrix; links need a header with source and target, and a "
            "matrix must be square, with labels or with zeros on its diagonal";
        RefuseAt(builder.fileName, body[0].line, size, " rows of ", width, cause);
    }
    return std::nullopt;
}

/** Adds the sites, and gives the style of their numbers. */
NumberStyle
AddNodes(const Matrix& matrix, char separator, GraphBuilder& builder)
{
    DecimalMarks marks;
    for (const auto& [label, row, own] : matrix.sites)
    {
        builder.line = row->line;
        builder.AddNode(label, {{"label", IsWholeNumber(label) ? "" : label}});
        const std::size_t width = row->cells.size();
        if (separator == ' ' && width <= matrix.sites.back().column && width != own &&
            width != own + 1)
        {
            Refuse("spaces do not show which cells this short row lacks; write - in those");
        }
        std::ranges::for_each(row->cells, [&](auto& cell) { marks.Note(cell); });
    }
    return {separator, [marks] { return marks; }};
}

Graph
AddLinks(const Matrix& matrix, NumberStyle style, GraphBuilder& builder)
{
    LinkFields& meanings = builder.linkFields;
    const bool isNamed = meanings.Classify(matrix.corner) != Meaning::UNKNOWN &&
                         meanings.Classify(LinkFields::CELLS) == Meaning::UNKNOWN;
    const std::string name = isNamed ? matrix.corner : LinkFields::CELLS;
    // A unit in the corner holds for every cell, but "(min)" there is the least value.
    const Heading corner = Heading::Parse(matrix.corner);
    const std::string unit = isNamed || corner.unit == "min" ? "" : corner.unit;
    const Meaning meaning =
        builder.options.roundTrips ? meanings.Note(name, "rtt") : meanings.Classify(name);
    for (uint32_t a = 0; a < matrix.sites.size(); ++a)
    {
        const Row& row = *matrix.sites[a].row;
        builder.line = row.line;
        for (uint32_t b = 0; b < matrix.sites.size(); ++b)
        {
            const std::string& cell = row[matrix.sites[b].column];
            const auto size = GetSize(cell);
            if (a == b || size == 0)
            {
                continue;
            }
            if (!size)
            {
                Refuse(Quote(cell), " is not a number");
            }
            const bool isBare = IsWholeNumber(cell.substr(cell.size() - 1));
            const bool isMark = meaning == Meaning::UNKNOWN && unit.empty() && isBare && size == 1;
            const Fields fields = {{name, isBare ? cell + unit : cell}};
            builder.AddLink(a, b, isMark ? Edge() : meanings.Read(row.line, fields, &style));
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
        return !row.isComment && std::ranges::count_if(row.cells, StartsWithNumber) > 1;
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
        return IsOneOf(Squash(cell), "source from src u i weight") ||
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
             std::ranges::none_of(header.cells, namesField));
        for (const std::size_t side : {1, 0})
        {
            matrix = matrix || !mayStart ? matrix
                                         : FindSquare(header, {first, rows.end()}, side, builder);
        }
    }
    if (!matrix)
    {
        return std::nullopt;
    }
    return AddLinks(*matrix, AddNodes(*matrix, top.separator, builder), builder);
}

} // namespace ns3::ft
