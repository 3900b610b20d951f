// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-cells.h"
#include "ns3/ft-error.h"
#include "ns3/ft-graph-builder.h"
#include "ns3/ft-line-scanner.h"
#include "ns3/ft-table.h"
#include "ns3/ft-text.h"
#include "ns3/ft-topology.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>

namespace ns3::ft
{

namespace
{

using Cells = std::vector<std::string_view>;

/** How many lines are searched for the separator, a title and a header. */
constexpr int TOP_LINES = 100;

const std::vector<std::string> QUANTITIES = {"delay", "latency", "dist", "distance", "length"};

/** Spreadsheets, pandas and NumPy write the id 7 as 7.0, 7,00 or 7.000e+00. */
std::string
ToId(std::string_view word)
{
    std::string text(word);
    if (!StartsWithNumber(word) || word.find_first_of(".,+") == std::string_view::npos)
    {
        return text;
    }
    std::replace(text.begin(), text.end(), ',', '.');
    double number = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    // "1,0" may be a place in a grid, and "1,000" or "1.000" a thousand.
    const std::size_t comma = word.find(',');
    const bool plain = comma != std::string_view::npos ? comma + 3 == word.size()
                                                       : word.find('.') + 4 != word.size();
    return plain && error == std::errc() && stop == end && number >= 0 && number < 1e15 &&
                   number == std::floor(number)
               ? std::to_string(static_cast<uint64_t>(number))
               : std::string(word);
}

bool
IsNumberId(std::string_view word)
{
    return IsWholeNumber(ToId(word));
}

bool
StartsWithTwoNumbers(const Cells& cells)
{
    return cells.size() >= 2 && IsNumberId(cells[0]) && IsNumberId(cells[1]);
}

/** As in the ids of a web site, where a capital follows a small letter or a digit. */
bool
HasOddCase(std::string_view name)
{
    return std::adjacent_find(name.begin(), name.end(), [](unsigned char a, unsigned char b) {
               return (std::islower(a) != 0 || std::isdigit(a) != 0) && std::isupper(b) != 0;
           }) != name.end();
}

/** Adds links, and takes the spellings of one name for one node. */
class LinkAdder
{
  public:
    explicit LinkAdder(std::string fileName)
        : m_fileName(std::move(fileName)),
          m_builder(m_fileName)
    {
    }

    void Add(GraphRecord edge, std::string_view source, std::string_view target)
    {
        At(m_fileName + ':' + std::to_string(edge.line), [&] {
            edge.fields["source"] = Identify(source);
            edge.fields["target"] = Identify(target);
            if (edge.fields["source"] == edge.fields["target"] && ToId(source) != ToId(target))
            {
                RefuseSpellings(source, target);
            }
        });
        m_builder.AddEdgeAndEnds(edge);
    }

    Graph Build()
    {
        return m_builder.Build();
    }

  private:
    [[noreturn]] static void RefuseSpellings(std::string_view one, std::string_view other)
    {
        Refuse(Quote(one),
               " and ",
               Quote(other),
               " may be one node or two; spell them alike, or rename one");
    }

    std::string Identify(std::string_view word)
    {
        std::string id = ToId(word);
        if (StartsWithSheetError(id))
        {
            Refuse(Quote(id), " is a spreadsheet's error, not a node");
        }
        // Graphs that run out of letters go on with the capitals.
        if (id.size() <= 1 || IsWholeNumber(id))
        {
            return id;
        }
        std::string folded = FoldName(id);
        if (IsWholeNumber(folded))
        {
            return folded;
        }
        const std::string& first = m_spellings.emplace(folded, id).first->second;
        const auto isLetter = [](unsigned char c) { return std::isalpha(c) != 0 || c >= 0x80; };
        if (first != id && std::count_if(id.begin(), id.end(), isLetter) < 3)
        {
            RefuseSpellings(id, first);
        }
        return HasOddCase(id) && HasOddCase(first) ? id : first;
    }

    std::string m_fileName;
    GraphBuilder m_builder;
    std::unordered_map<std::string, std::string> m_spellings; //!< the first of each folded name
};

/** The line without the dictionary that NetworkX puts at its end. */
std::string_view
WithoutDictionary(std::string_view line)
{
    for (std::size_t i = 1; i < line.size(); ++i)
    {
        if (line[i] == '{' && line.substr(i - 1, 1).find_first_of(" \t,;|") == 0)
        {
            return line.substr(0, i);
        }
    }
    return line;
}

/** What stands between the two ends in this line, if it is a link; a space for any white space. */
char
GuessSeparator(std::string_view line)
{
    const Cells words = SplitLine(line, ' ');
    const bool spacedQuotes =
        line.substr(0, 1) == "\"" && words.size() > 1 && words[1].find_first_of(",;|") != 0;
    for (const char separator : {'\t', ';', '|', ','})
    {
        const Cells cells = SplitLine(line, separator);
        if (cells.size() < 2 || StartsWithTwoNumbers(SplitLine(cells[0], ' ')) ||
            StartsWithTwoNumbers(SplitLine(cells[1], ' ')) || (spacedQuotes && separator != '\t'))
        {
            continue;
        }
        // Rocketfuel's names hold ",+", and in "a b 2,5" the comma is a decimal one.
        const bool inName = words.size() > 1 && cells[1].substr(0, 1) == "+";
        const bool inNumber =
            words.size() > 2 && StartsWithNumber(words[2]) &&
            line.find(',') > static_cast<std::size_t>(words[2].data() - line.data()) &&
            StartsWithNumber(cells[1]);
        if (separator != ',' || (!inName && !inNumber))
        {
            return separator;
        }
    }
    return ' ';
}

/** Whether the commas are inside names, as in "Paris,FR Bonn,DE": the names then recur more. */
bool
AreCommasInNames(LineScanner lines)
{
    std::set<std::string_view> bySpaces;
    std::set<std::string_view> byCommas;
    std::set<std::size_t> wordCounts;
    for (int line = 0; line < TOP_LINES && lines.Next(); ++line)
    {
        const std::string_view text = WithoutDictionary(lines.GetText());
        const Cells words = SplitLine(text, ' ');
        const Cells cells = SplitLine(text, ',');
        if (text.find('"') != std::string_view::npos || words.size() < 2 ||
            words[0].back() == ',' || words[1].front() == ',')
        {
            return false;
        }
        wordCounts.insert(words.size());
        bySpaces.insert(words.begin(), words.begin() + 2);
        byCommas.insert(cells.begin(), cells.size() > 2 ? cells.begin() + 2 : cells.end());
    }
    const bool allHaveOne = std::all_of(bySpaces.begin(), bySpaces.end(), [](auto name) {
        return name.find(',') != std::string_view::npos;
    });
    return wordCounts.size() == 1 && bySpaces.size() < byCommas.size() + (allHaveOne ? 1 : 0);
}

/** The separator of most lines near the top. A title loses a tie, because it comes first. */
char
FindSeparator(const LineScanner& top)
{
    LineScanner lines = top;
    std::map<char, int> votes;
    char best = ' ';
    for (int line = 0; line < TOP_LINES && lines.Next(); ++line)
    {
        const char separator = GuessSeparator(WithoutDictionary(lines.GetText()));
        const bool isLink = separator != ' ' || lines.GetWords().size() > 1;
        const int weight = separator != ' ' || StartsWithTwoNumbers(lines.GetWords()) ? 10 : 1;
        if (isLink && (votes[separator] += weight) >= votes[best])
        {
            best = separator;
        }
    }
    return best == ',' && AreCommasInNames(top) ? ' ' : best;
}

Cells
GetCells(const LineScanner& lines, char separator)
{
    const std::string_view line = WithoutDictionary(lines.GetText());
    Cells cells = SplitLine(line, separator);
    if (separator == '\t' || separator == '|')
    {
        // Columns are lined up with several tabs, and tables are framed with bars.
        cells.erase(std::remove(cells.begin(), cells.end(), ""), cells.end());
    }
    if (cells.size() == 1)
    {
        // Lists that were pasted together mix their separators.
        if (Cells others = SplitLine(line, GuessSeparator(line)); StartsWithTwoNumbers(others))
        {
            return others;
        }
    }
    return cells;
}

bool
HasQuantity(const Cells& headings)
{
    return headings.size() > 2 &&
           std::any_of(headings.begin() + 2, headings.end(), [](auto heading) {
               return std::count(QUANTITIES.begin(),
                                 QUANTITIES.end(),
                                 Heading::Parse(heading).name) > 0;
           });
}

/** The positions of the two ends' columns, if these are the headings of an edge list. */
std::optional<std::array<std::size_t, 2>>
FindEnds(const Cells& headings)
{
    constexpr std::array<std::array<const char*, 2>, 12> ENDS = {{{"source", "target"},
                                                                  {"source", "destination"},
                                                                  {"source", "dest"},
                                                                  {"sourceid", "targetid"},
                                                                  {"origin", "destination"},
                                                                  {"from", "to"},
                                                                  {"src", "dst"},
                                                                  {"src", "dest"},
                                                                  {"node1", "node2"},
                                                                  {"nodea", "nodeb"},
                                                                  {"fromnode", "tonode"},
                                                                  {"fromnodeid", "tonodeid"}}};
    std::vector<std::string> names;
    for (const std::string_view heading : headings)
    {
        std::string& name = names.emplace_back(Heading::Parse(heading).name);
        name.erase(
            std::remove_if(name.begin(), name.end(), [](char c) { return c == ' ' || c == '_'; }),
            name.end());
    }
    for (const auto& [source, target] : ENDS)
    {
        const std::size_t a = std::find(names.begin(), names.end(), source) - names.begin();
        const std::size_t b = std::find(names.begin(), names.end(), target) - names.begin();
        if (std::max(a, b) < names.size())
        {
            return {{a, b}};
        }
    }
    // Whatever the ends are called, a column such as "delay" makes the row a header.
    if (HasQuantity(headings) && !names[0].empty() && !StartsWithNumber(names[0]) &&
        !names[1].empty() && names[0] != names[1])
    {
        return {{0, 1}};
    }
    return std::nullopt;
}

/** Whether a line that reads like a header is a link, between nodes such as node1 and node2. */
bool
IsLinkAfterAll(LineScanner lines, const LineScanner& header, char separator)
{
    const Cells headings = SplitLine(header.GetText(), separator);
    const std::array ends = {FoldName(headings[0]), FoldName(headings[1])};
    const std::set<std::string> roles = {"target", "destination", "to", "dst"};
    for (int line = 0; line < 2 * TOP_LINES && lines.Next(); ++line)
    {
        // Below "source target", a node of that name may well be the source of a flow.
        if (lines.GetLine() > header.GetLine() &&
            (roles.count(ends[1]) > 0 || HasQuantity(headings)))
        {
            return false;
        }
        const Cells cells = SplitLine(lines.GetText(), separator);
        const auto isEnd = [&](std::string_view cell) {
            return std::count(ends.begin(), ends.end(), FoldName(cell)) > 0;
        };
        if (cells.size() == headings.size() && isEnd(cells[0]) != isEnd(cells[1]))
        {
            return true;
        }
    }
    return false;
}

/** The columns to read, if a line near the top is a header. */
std::optional<TableColumns>
FindHeader(const LineScanner& top, char separator)
{
    LineScanner lines = top;
    for (int line = 0; line < TOP_LINES && lines.Next(); ++line)
    {
        const Cells headings = SplitLine(lines.GetText(), separator);
        const auto ends = FindEnds(headings);
        if (!ends)
        {
            if (headings.size() == 2 && line == 0 &&
                std::count(QUANTITIES.begin(), QUANTITIES.end(), Heading::Parse(headings[1]).name) >
                    0)
            {
                lines.Fail("the header names only one end of the links");
            }
            continue;
        }
        // In a title such as "Links from Paris to Bonn", the words head no column.
        LineScanner below = lines;
        const bool isSentence =
            separator == ' ' && below.Next() &&
            (below.GetWords().size() <= std::max((*ends)[0], (*ends)[1]) ||
             (headings.size() > below.GetWords().size() && FindEnds(below.GetWords())));
        const bool endsLead = (*ends)[0] == 0 && (*ends)[1] == 1;
        if (!isSentence && !(endsLead && IsLinkAfterAll(top, lines, separator)))
        {
            return TableColumns{{FoldName(headings[(*ends)[0]]), FoldName(headings[(*ends)[1]])},
                                QUANTITIES,
                                lines.GetLine(),
                                2};
        }
    }
    return std::nullopt;
}

void
ReadWithHeader(std::string_view text,
               const std::string& fileName,
               const TableColumns& columns,
               LinkAdder& links)
{
    ReadTable(text,
              fileName,
              columns,
              [&](const std::string& place, const std::vector<std::string>& cells) {
                  GraphRecord edge{std::stoul(place.substr(place.rfind(':') + 1)), {}};
                  for (std::size_t i = 0; i < QUANTITIES.size(); ++i)
                  {
                      edge.fields[QUANTITIES[i]] = cells[2 + i];
                  }
                  links.Add(std::move(edge), cells[0], cells[1]);
              });
}

/** The line from which all links are between numbers; 0 if there is none near the top. */
std::size_t
FindNumberedLinks(LineScanner lines, char separator)
{
    std::size_t first = 0;
    for (int line = 0; (first > 0 || line < TOP_LINES) && lines.Next(); ++line)
    {
        const Cells cells = GetCells(lines, separator);
        if (StartsWithTwoNumbers(cells))
        {
            first = first == 0 ? lines.GetLine() : first;
        }
        else if (first > 0 && !cells.empty())
        {
            return 0;
        }
    }
    return first;
}

/** The line below any title and header, in a list whose links go on between numbers from a line. */
std::size_t
SkipTitle(LineScanner lines, char separator, std::size_t numbered)
{
    std::vector<LineScanner> above;
    while (lines.Next() && lines.GetLine() < numbered)
    {
        above.push_back(lines);
    }
    const std::size_t columns = GetCells(lines, separator).size();
    std::vector<std::pair<const LineScanner*, Cells>> candidates;
    std::map<std::string, int> uses;
    for (const LineScanner& line : above)
    {
        const Cells cells = GetCells(line, separator);
        if (!cells.empty() &&
            (StartsWithSheetError(cells[0]) || (cells.size() == 1 && IsNumberId(cells[0]))))
        {
            // It is a broken link, which the reading will name.
            return line.GetLine();
        }
        if (cells.size() == columns)
        {
            candidates.emplace_back(&line, cells);
            ++uses[ToId(cells[0])];
            ++uses[ToId(cells[1])];
        }
    }
    for (bool more = !candidates.empty(); more; more = lines.Next())
    {
        const Cells cells = GetCells(lines, separator);
        for (std::size_t end = 0; end < std::min<std::size_t>(cells.size(), 2); ++end)
        {
            if (const auto known = uses.find(ToId(cells[end])); known != uses.end())
            {
                ++known->second;
            }
        }
    }
    // A link shares a node with another line.
    const std::size_t joined =
        std::count_if(candidates.begin(), candidates.end(), [&](const auto& line) {
            return uses[ToId(line.second[0])] > 1 || uses[ToId(line.second[1])] > 1;
        });
    if (joined == 0 && candidates.size() < 2)
    {
        return numbered;
    }
    const LineScanner& first = *candidates[0].first;
    if (joined < 2 || joined < candidates.size())
    {
        first.Fail(Quote(first.GetText()) +
                   " may be a link or a title; start a title with #, "
                   "or add a header that names the columns source and target");
    }
    return first.GetLine();
}

void
ReadBare(LineScanner lines, char separator, LinkAdder& links)
{
    const std::size_t numbered = FindNumberedLinks(lines, separator);
    const std::size_t start = numbered > 0 ? SkipTitle(lines, separator, numbered) : 0;
    std::size_t firstLine = 0;
    std::size_t columns = 0;
    while (lines.Next())
    {
        const Cells cells = GetCells(lines, separator);
        const bool isTitle =
            firstLine == 0 && cells.size() == 1 && separator != ' ' && !IsNumberId(cells[0]);
        if (cells.empty() || isTitle || lines.GetLine() < start)
        {
            continue;
        }
        if (firstLine == 0)
        {
            firstLine = lines.GetLine();
            columns = cells.size();
        }
        const bool hasEnds = cells.size() >= 2 && !cells[0].empty() && !cells[1].empty();
        // An odd row may be a title, or hold a name of two words.
        const bool mayDiffer = separator != ' ' && StartsWithTwoNumbers(cells);
        if (!hasEnds || (cells.size() != columns && !mayDiffer))
        {
            lines.Fail(Concat(Quote(lines.GetText()),
                              hasEnds ? Concat(" has ",
                                               cells.size(),
                                               " columns, and line ",
                                               firstLine,
                                               " has ",
                                               columns)
                                      : " is not the two ends of a link",
                              "; in an edge list, start titles and comments with #"));
        }
        links.Add({lines.GetLine(), {}}, cells[0], cells[1]);
    }
}

} // namespace

Graph
ParseEdgeList(std::string_view text, const std::string& fileName)
{
    const LineScanner top(text, fileName);
    const char separator = FindSeparator(top);
    LinkAdder links(fileName);
    const auto header = FindHeader(top, separator);
    header ? ReadWithHeader(text, fileName, *header, links) : ReadBare(top, separator, links);
    return links.Build();
}

} // namespace ns3::ft
