// SPDX-License-Identifier: GPL-2.0-only

// Finds the separator of an edge list or a matrix, and the title and the header of an edge list.

#include "ns3/ft-graph-readers.h"
#include "ns3/ft-text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ns3::ft
{

namespace
{

using Ends = std::array<std::size_t, 2>;

constexpr std::size_t TOP_ROWS = 100;

Cells
Split(std::string_view line, char separator)
{
    try
    {
        Row row;
        Rows(line, "", separator, true).Next(row);
        return row.cells;
    }
    catch (const InputError&)
    {
        // Its quotes may make sense with another separator.
        return {};
    }
}

/** The separator that one line would have by itself; a space for any white space. */
char
FindSeparator(std::string_view line)
{
    const Cells words = Split(line, ' ');
    const bool isSpaced = IsLink(words) && words[0].back() != ',' && words[1][0] != ',';
    if (words.size() > 1 && IsDictionary(words.back()))
    {
        const std::size_t brace = line.find('{');
        return brace > 1 && line[brace - 2] == ',' ? ',' : brace > 0 ? line[brace - 1] : ' ';
    }
    if (words.size() == 2 && IsNumbered(words))
    {
        return ' ';
    }
    for (const char separator : {'\t', ';', '|', ','})
    {
        const Cells cells = Split(line, separator);
        const auto isCut = [](auto& cell) { return std::ranges::count(cell, '"') == 1; };
        if (cells.size() < 2 || isCut(cells[0]) || isCut(cells[1]) ||
            IsNumbered(Split(cells[0], ' ')))
        {
            continue;
        }
        // Commas may also be decimal ones, or stand inside both names, as in Rocketfuel's.
        const auto hasComma = [](const std::string& word) { return word.contains(','); };
        const bool isInside =
            separator == ',' && isSpaced &&
            (line.contains(",+") || (!hasComma(words[0]) && !hasComma(words[1])) ||
             (StartsWithNumber(words[0]) && StartsWithNumber(words[1])) ||
             (hasComma(words[0]) && hasComma(words[1]) && !IsLink(cells)));
        return isInside ? ' ' : separator;
    }
    return ' ';
}

/** The columns that are headed as ends are, such as "from" and "to", or "Site A" and "Site B". */
std::optional<Ends>
FindEnds(const Cells& headings, const LinkFields& meanings)
{
    static const Cells pairs =
        SplitWords("source target source destination source dest origin destination from to src "
                   "dst src dest start end u v i j a b 1 2");
    std::map<std::string, std::size_t> columns;
    std::map<Meaning, std::size_t> given;
    for (std::size_t i = 0; i < std::min(headings.size(), TOP_ROWS); ++i)
    {
        columns.emplace(StartsWithNumber(headings[i]) ? "" : Squash(headings[i]), i);
        given.emplace(meanings.Classify(headings[i]), i);
    }
    if (given.count(Meaning::SOURCE) + given.count(Meaning::TARGET) == 2)
    {
        return Ends{given[Meaning::SOURCE], given[Meaning::TARGET]};
    }
    // "Source" goes before "source port", and an earlier pair before a later one.
    std::map<std::pair<std::size_t, std::size_t>, Ends> found;
    for (std::size_t pair = 0; pair < pairs.size(); pair += 2)
    {
        for (const auto& [name, column] : columns)
        {
            const std::size_t size = pairs[pair].size();
            const std::size_t place =
                name.starts_with(pairs[pair]) && size > 1 ? 0 : name.size() - size;
            if (name.size() >= size && name.substr(place, size) == pairs[pair])
            {
                const auto twin =
                    columns.find(std::string(name).replace(place, size, pairs[pair + 1]));
                if (twin != columns.end())
                {
                    found[{pair, name.size()}] = {column, twin->second};
                }
            }
        }
    }
    return found.empty() ? std::nullopt : std::optional(found.begin()->second);
}

/** The ends below a header that does not name them: the two columns that can be nothing else. */
Ends
DeduceEnds(const Cells& headings, const Row& below, const LinkFields& meanings)
{
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < headings.size() && open.size() < 3; ++i)
    {
        const Meaning meaning = meanings.Classify(headings[i]);
        const bool isValue =
            meaning <= Meaning::LOSS || IsOneOf(Squash(headings[i]), "weight cost");
        if (open.size() == 2 &&
            (isValue || (StartsWithNumber(below[i]) && !StartsWithNumber(below[open[1]]))))
        {
            break;
        }
        if (!isValue && meaning != Meaning::IGNORED && !IsIdentifier(headings[i]))
        {
            open.push_back(i);
        }
    }
    if (open.size() != 2)
    {
        Refuse("the header does not show the two ends of the links; call them source and target, "
               "or give --linkFields=NAME:source,NAME:target",
               KNOWN_FORMATS);
    }
    return {open[0], open[1]};
}

/** A row's cells as headings. Spaces also cut "delay (ms)" in two. */
Cells
JoinUnits(const Row& row, char separator)
{
    Cells headings;
    for (const std::string& cell : row.cells)
    {
        if (separator != ' ' || headings.empty() || cell.find_first_of("([") != 0)
        {
            headings.emplace_back();
        }
        headings.back() += (headings.back().empty() ? "" : " ") + cell;
    }
    return headings;
}

/** Whether other rows have nodes of these names or, if asked, of the like: node3 beside node1. */
bool
AreNodes(const std::vector<Row>& rows, const Row& own, Ends ends, std::size_t count, bool orAlike)
{
    const std::string one = FoldName(own[ends[0]]);
    const auto isEnd = [&](const std::string& cell) {
        const std::string name = FoldName(cell);
        const bool isAlike = name.size() == one.size() && !IsWholeNumber(name) &&
                             name.starts_with(one.substr(0, one.size() - 1));
        return name == one || name == FoldName(own[ends[1]]) || (orAlike && isAlike);
    };
    return std::any_of(rows.begin(),
                       rows.begin() + static_cast<std::ptrdiff_t>(count),
                       [&](const Row& row) {
                           return !row.isComment && row.cells.size() == own.cells.size() &&
                                  row.cells != own.cells && (isEnd(row[0]) || isEnd(row[1]));
                       });
}

/** The layout, if this row names the ends or has a word above a column of numbers. */
std::optional<EdgeListLayout>
ReadHeader(const TableTop& top, std::size_t place, const LinkFields& meanings)
{
    const Row& row = top.rows[place];
    const Row& below = top.rows[std::min(place + 1, top.rows.size() - 1)];
    const Cells headings = JoinUnits(row, top.separator);
    bool headsNumbers = false;
    bool headsQuantity = false;
    for (std::size_t i = 2; i < headings.size(); ++i)
    {
        const bool isWord = !IsLink({"", "", headings[i]}) && StartsWithNumber(below[i]);
        headsNumbers = headsNumbers || isWord;
        headsQuantity =
            headsQuantity || (isWord && meanings.Classify(headings[i]) <= Meaning::LOSS);
    }
    const auto ends = FindEnds(headings, meanings);
    const bool isPlain =
        headsQuantity ||
        (ends && (headsNumbers || row.isComment ||
                  IsOneOf(FoldName(headings[(*ends)[1]]), "target destination to dst")));
    const bool isLink = (headings.size() > 2 && IsLink(headings) && !IsBlank(headings[2])) ||
                        (!isPlain && top.rows.size() == 1) ||
                        AreNodes(top.rows,
                                 row,
                                 ends.value_or(Ends{0, 1}),
                                 isPlain ? place : top.rows.size(),
                                 ends && !isPlain);
    // In a comment, or a title such as "Links from Paris to Bonn", the words may head no column.
    const bool mustFit = !ends || row.isComment || (top.separator == ' ' && *ends != Ends{0, 1});
    const bool isHeader =
        ends || (!StartsWithNumber(row[0]) && (row.isComment ? headsQuantity : headsNumbers));
    if (!isHeader || isLink || (mustFit && headings.size() != below.cells.size()) ||
        (row.isComment && FindEnds(below.cells, meanings)))
    {
        return std::nullopt;
    }
    return EdgeListLayout{place + 1,
                          headings,
                          ends ? *ends : DeduceEnds(headings, below, meanings),
                          ends.has_value()};
}

} // namespace

std::string
ToId(const std::string& word)
{
    std::string text = word;
    std::ranges::replace(text, ',', '.');
    double number = -1;
    const char* end = text.data() + text.size();
    // "1,0" may be a place in a grid, "1,000" or "1.000" a thousand, and "1e3" a name.
    const std::size_t mark = word.find_first_of(".,+");
    const bool plain = mark != std::string::npos &&
                       (word[mark] == ',' ? mark + 3 == word.size()
                                          : mark + 4 != word.size() || word[mark] == '+') &&
                       std::from_chars(text.data(), end, number).ptr == end;
    const bool isWhole = plain && number >= 0 && number < 1e15 && number == std::floor(number);
    return isWhole ? std::to_string(static_cast<uint64_t>(number)) : word;
}

void
StripLink(Cells& cells, char separator)
{
    if (separator == '\t' || separator == '|')
    {
        std::erase(cells, "");
    }
    if (cells.size() > 2 && !StartsWithNumber(cells[1]) &&
        IsOneOf(cells[1], "- -- -> --> <-> <--> => \u2013 \u2192"))
    {
        cells.erase(cells.begin() + 1);
        cells.back().resize(cells.back().find_last_not_of(';') + 1);
    }
}

bool
IsLink(const Cells& cells)
{
    return cells.size() >= 2 && std::all_of(cells.begin() + 2, cells.end(), [](const auto& cell) {
               return StartsWithNumber(cell) || IsBlank(cell) || IsDictionary(cell);
           });
}

bool
IsNumbered(const Cells& cells)
{
    return cells.size() >= 2 && IsWholeNumber(ToId(cells[0])) && IsWholeNumber(ToId(cells[1]));
}

bool
IsDictionary(std::string_view cell)
{
    return cell.starts_with("{") && cell.find_first_of("'\"}") == 1 && cell.back() == '}';
}

bool
IsIdentifier(const std::string& heading)
{
    return heading.empty() ||
           IsOneOf(Squash(heading),
                   "# id no nr index key link edge linkid edgeid name label unnamed:0");
}

TableTop
TableTop::Read(std::string_view text, const std::string& fileName)
{
    // The separator is that of most lines. A title comes first, and so loses a tie.
    TableTop top{' ', {}, false};
    std::map<char, int> votes;
    Row row;
    Rows lines(text, fileName, Rows::LINES, true);
    for (std::size_t count = 0; count < TOP_ROWS && lines.Next(row); ++count)
    {
        const char own = FindSeparator(row.text);
        const Cells cells = Split(row.text, own);
        votes[own] += cells.size() < 2 ? 0 : own != ' ' || StartsWithNumber(cells.back()) ? 10 : 1;
        top.separator = votes[own] >= votes[top.separator] ? own : top.separator;
    }
    constexpr std::size_t WIDEST = 3000;
    Rows rows(text, fileName, top.separator, true);
    for (std::size_t widest = 0; top.rows.size() < TOP_ROWS + widest && !top.isWhole;)
    {
        const bool atStart = top.rows.empty() || top.rows.back().isComment;
        top.isWhole = !rows.Next(row, atStart);
        if (!top.isWhole)
        {
            top.rows.resize(row.isComment ? 0 : top.rows.size());
            top.rows.push_back(row);
        }
        widest = std::max(widest, row.isComment ? 0 : row.cells.size());
        if (widest > WIDEST + 1)
        {
            RefuseAt(fileName, row.line, "past the limit of ", WIDEST, " columns", KNOWN_FORMATS);
        }
    }
    return top;
}

EdgeListLayout
EdgeListLayout::Find(const TableTop& top, GraphBuilder& builder)
{
    const std::vector<Row>& rows = top.rows;
    const auto isSure = [](const Row& row) {
        return !row.isComment && (IsNumbered(row.cells) || StartsWithSheetError(row[0]) ||
                                  IsDictionary(row.cells.back()) ||
                                  (row.cells.size() == 1 && StartsWithNumber(row[0])));
    };
    const std::size_t sure = std::ranges::find_if(rows, isSure) - rows.begin();
    for (std::size_t place = 0; place < std::min(sure, TOP_ROWS); ++place)
    {
        builder.line = rows[place].line;
        if (auto layout = ReadHeader(top, place, builder.linkFields))
        {
            return *layout;
        }
    }
    // Without a header, a title has no separator, or stands above links between numbers.
    EdgeListLayout layout;
    const auto body = rows.begin() + static_cast<std::ptrdiff_t>(sure);
    const auto isLink = [&](const Row& row) {
        return !row.isComment && IsLink(row.cells) && row.cells.size() == body->cells.size();
    };
    const bool isNumbered =
        body != rows.end() && std::count_if(rows.begin(), body, isLink) < 2 &&
        std::all_of(body, rows.end(), [](const Row& row) { return IsNumbered(row.cells); });
    const auto isTitle = [&](const Row& row) {
        return isNumbered || row.isComment || (row.cells.size() == 1 && top.separator != ' ');
    };
    layout.first = std::find_if_not(rows.begin(), body, isTitle) - rows.begin();
    const auto given = FindEnds(SplitWords("1 2 3 4 5 6 7 8 9"), builder.linkFields);
    layout.ends = given.value_or(layout.ends);
    layout.namesEnds = given.has_value();
    return layout;
}

} // namespace ns3::ft
