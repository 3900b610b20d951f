// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-graph-readers.h"
#include "ns3/ft-text.h"

#include <boost/spirit/home/x3.hpp>

#include <algorithm>
#include <cstring>

namespace ns3::ft
{

namespace
{

namespace x3 = boost::spirit::x3;

constexpr std::size_t NONE = std::string::npos;

void
ReadDictionary(std::string_view text, Fields& fields)
{
    const auto quoted = [](char mark) {
        return mark >> *(('\\' >> x3::char_) | ~x3::char_(mark)) >> mark;
    };
    const auto unwrap = [](const char* from, const char* to) {
        // NumPy 2 writes np.float64(2.5).
        const std::string_view value = Trim({from, static_cast<std::size_t>(to - from)});
        const std::size_t open =
            value.starts_with("np.") ? value.find('(') : value.substr(0, 1).find_first_of("'\"");
        return std::string(open == NONE ? value : value.substr(open + 1, value.size() - open - 2));
    };
    const char* const end = text.end() - 1;
    for (const char* next = text.begin() + 1; next < end; ++next)
    {
        const char* const key = next;
        if (!x3::parse(next, end, *x3::lit(' ') >> (quoted('\'') | quoted('"')) >> ':'))
        {
            Refuse(Quote(text), " is not a dictionary such as {'delay': 40}");
        }
        const char* const value = next;
        for (int depth = 0; next < end && (depth > 0 || *next != ',');)
        {
            depth += (std::strchr("([{", *next) != nullptr ? 1 : 0) -
                     (std::strchr(")]}", *next) != nullptr ? 1 : 0);
            x3::parse(next, end, quoted('\'') | quoted('"') | x3::char_);
        }
        fields.emplace_back(unwrap(key, value - 1), unwrap(value, next));
    }
}

/** As in the ids of a web site, where a capital follows a small letter or a digit. */
bool
HasOddCase(std::string_view name)
{
    return std::ranges::adjacent_find(name, [](unsigned char a, unsigned char b) {
               return (std::islower(a) != 0 || std::isdigit(a) != 0) && std::isupper(b) != 0;
           }) != name.end();
}

constexpr int NUMBER = 1;
constexpr int NAME = 2;

/** The kind of an id; 0 for a number with decimals, which is more likely a value. */
int
GetKind(const std::string& id)
{
    const std::size_t point = id.find('.');
    if (IsWholeNumber(id) || (StartsWithNumber(id) && IsWholeNumber(ToId(id))))
    {
        return NUMBER;
    }
    return StartsWithNumber(id) && point != NONE && IsWholeNumber(id.substr(point + 1)) ? 0 : NAME;
}

[[noreturn]] void
RefuseSpellings(std::string_view one, std::string_view other)
{
    Refuse(Quote(one) + " and " + Quote(other) +
           " may be one node or two; spell them alike, or rename one");
}

/** Reads the links of a layout, and then checks that what passed for a title or a link is one. */
class EdgeListReader
{
  public:
    EdgeListReader(const TableTop& top, GraphBuilder& builder)
        : m_top(top),
          m_layout(EdgeListLayout::Find(top, builder)),
          m_builder(builder)
    {
    }

    Graph Read(Rows rows)
    {
        const Cells& headings = m_layout.headings;
        Row first = m_layout.first < m_top.rows.size() ? m_top.rows[m_layout.first] : Row();
        StripLink(first.cells, m_top.separator);
        NameColumns(headings.empty() ? first.cells.size() : headings.size());
        Row row;
        row.line = 0;
        while (m_layout.first > 0 && row.line < m_top.rows[m_layout.first - 1].line)
        {
            rows.Next(row, true);
        }
        NumberStyle style = rows.GetStyle(m_columns);
        while (headings.empty() ? rows.Next(row) : rows.NextBelow(headings, row))
        {
            m_builder.line = row.line;
            CheckShape(row, first.line);
            AddLink(row, style);
        }
        for (std::size_t i = 0; i + (headings.empty() ? 0 : 1) < m_layout.first; ++i)
        {
            CheckTitle(m_top.rows[i]);
        }
        if (!m_layout.namesEnds && m_links > 0)
        {
            CheckFirstLink(first);
        }
        return m_builder.Build("edge list", true);
    }

  private:
    [[noreturn]] void Fail(const Row& row, const std::string& cause) const
    {
        RefuseAt(m_builder.fileName,
                 row.line,
                 Quote(Trim(row.text)) + cause +
                     "; start a title with #, or add a header with source and target" +
                     KNOWN_FORMATS);
    }

    void NameColumns(std::size_t count)
    {
        const Cells& headings = m_layout.headings;
        for (std::size_t i = 0; i < count; ++i)
        {
            const bool isEnd = i == m_layout.ends[0] || i == m_layout.ends[1];
            const bool isId =
                !headings.empty() && IsIdentifier(headings[i]) && (i < 2 || !headings[i].empty());
            m_names.push_back(headings.empty() || headings[i].empty() ? Concat(i + 1)
                                                                      : headings[i]);
            // The user may have given a meaning to a column that is headed as an identifier.
            const bool isSetAside = isEnd || (isId && !headings[i].empty());
            const bool isGiven =
                isSetAside &&
                m_builder.linkFields.Note(m_names[i], isEnd ? "source" : "ignore") <= Meaning::LOSS;
            if (!isEnd && (!isId || isGiven))
            {
                m_columns.push_back(i);
            }
        }
    }

    /** Without a header, only their shape vouches for the rows. */
    void CheckShape(Row& row, std::size_t firstLine) const
    {
        const bool isBare = m_layout.headings.empty();
        if (isBare)
        {
            StripLink(row.cells, m_top.separator);
        }
        for (const std::size_t end : m_layout.ends)
        {
            const std::string& name = row[end];
            if (name.empty() || (isBare && !IsWholeNumber(name) &&
                                 (name.find_first_of("\"{}\t") != NONE ||
                                  name.find_last_of(",;:") == name.size() - 1 ||
                                  name.contains(" --") || name.contains("->"))))
            {
                Fail(row, " is not the two ends of a link");
            }
        }
        // Spaces do not show which cells a short row lacks.
        const std::size_t size = row.cells.size();
        if (size != m_names.size() &&
            (isBare ? size > m_names.size() || m_top.separator == ' ' || m_top.separator == '\t'
                    : m_top.separator == ' ' && m_names.size() > 3))
        {
            Fail(row,
                 Concat(" has ", size, " columns, and line ", firstLine, " has ", m_names.size()));
        }
        for (auto i = m_columns.begin(); isBare && !IsLink(row.cells) && i != m_columns.end(); ++i)
        {
            if (!IsLink({"", "", row[*i]}) &&
                m_builder.linkFields.Note(m_names[*i]) == Meaning::UNKNOWN)
            {
                Fail(row,
                     Concat(" has a word that may be a node, or part of a name; if it is not, give "
                            "--linkFields=",
                            *i + 1,
                            ":ignore"));
            }
        }
    }

    void AddLink(const Row& row, NumberStyle& style)
    {
        m_fields.clear();
        for (const std::size_t i : m_columns)
        {
            if (IsDictionary(row[i]))
            {
                ReadDictionary(row[i], m_fields);
            }
            else
            {
                m_fields.emplace_back(m_names[i], row[i]);
            }
        }
        if (m_builder.options.roundTrips && m_fields.size() == 1)
        {
            m_builder.linkFields.Note(m_fields[0].first, "rtt");
        }
        // A program wrote a list with dictionaries, and it means each id to the letter.
        const bool exact = IsDictionary(row.cells.back());
        const std::string& source = row[m_layout.ends[0]];
        const std::string& target = row[m_layout.ends[1]];
        const uint32_t a = Identify(source, exact);
        const uint32_t b = Identify(target, exact);
        if (a == b && ToId(source) != ToId(target))
        {
            RefuseSpellings(source, target);
        }
        if (a >= m_nodes && !exact && !m_layout.namesEnds &&
            (IsOneOf(Lower(source), "total sum") ||
             (b > a && IsOneOf(Lower(target), "target destination to dst"))))
        {
            Fail(row, " may be a link or a header or a total that is out of its place");
        }
        m_builder.AddLink(a, b, m_builder.linkFields.Read(row.line, m_fields, &style));
        m_firstRecurs = m_firstRecurs || exact || (m_links > 0 && std::min(a, b) < 2);
        m_kinds[0] |= exact ? NAME : GetKind(source);
        m_kinds[1] |= exact ? NAME : GetKind(target);
        m_nodes = std::max({m_nodes, a + 1, b + 1});
        ++m_links;
    }

    /** Takes the spellings of one name for one node, which it adds if it is new. */
    uint32_t Identify(const std::string& word, bool exact)
    {
        if (const auto known = m_builder.FindNode(word))
        {
            return *known;
        }
        std::string id = exact ? word : ToId(word);
        if (StartsWithSheetError(id))
        {
            Refuse(Quote(id), " is a spreadsheet's error, not a node");
        }
        // Graphs that run out of letters go on with the capitals.
        if (!exact && id.size() > 1 && !IsWholeNumber(id))
        {
            const std::string folded = FoldName(id);
            const std::string& first =
                m_spellings.try_emplace(folded, IsWholeNumber(folded) ? folded : id).first->second;
            const auto isLetter = [](unsigned char c) { return std::isalpha(c) != 0 || c >= 0x80; };
            if (first != id && !IsWholeNumber(first) && std::ranges::count_if(id, isLetter) < 3)
            {
                RefuseSpellings(id, first);
            }
            id = HasOddCase(id) && HasOddCase(first) ? id : first;
        }
        const auto known = m_builder.FindNode(id);
        return known ? *known : m_builder.AddNode(id);
    }

    void CheckTitle(const Row& title) const
    {
        const Cells words = title.cells.size() == 1 ? SplitWords(title[0]) : title.cells;
        if (!title.isComment && IsLink(words) &&
            (m_builder.FindNode(ToId(words[0])) || m_builder.FindNode(ToId(words[1]))))
        {
            Fail(title, " may be a link or a title");
        }
    }

    void CheckFirstLink(const Row& first) const
    {
        if ((m_kinds[0] & m_kinds[1]) == 0)
        {
            Fail(first,
                 " may be a link or a node with its values, as the two columns of ends are unlike");
        }
        if (!m_layout.headings.empty())
        {
            return;
        }
        const std::size_t size = first.cells.size();
        const bool isNumbered = IsNumbered(first.cells);
        // pandas heads columns without names with 0, 1 and 2.
        const bool mayHead =
            isNumbered ? first[0] + first[1] == "01" && !m_spellings.empty() : size == 2;
        if (mayHead && !m_firstRecurs && m_links > 1)
        {
            Fail(first, " may be a link or a header, since no other row has its nodes");
        }
        const auto counts = [&](uint32_t others) { return first[0] == Concat(m_nodes - others); };
        if (size == 2 && m_links > 2 && first[1] == Concat(m_links - 1) &&
            (counts(0) || counts(1) || (!m_firstRecurs && counts(2))))
        {
            Fail(first, " may be a link or the numbers of nodes and links");
        }
    }

    const TableTop& m_top;
    EdgeListLayout m_layout;
    GraphBuilder& m_builder;
    Cells m_names;                      //!< of every column
    std::vector<std::size_t> m_columns; //!< those that may hold quantities
    Fields m_fields;
    std::unordered_map<std::string, std::string> m_spellings; //!< the first of each folded name
    std::size_t m_links = 0;
    uint32_t m_nodes = 0;
    bool m_firstRecurs = false;
    std::array<int, 2> m_kinds{}; //!< of the ids in each column of ends
};

} // namespace

Graph
ReadGraphTable(std::string_view text, GraphBuilder& builder)
{
    const TableTop top = TableTop::Read(text, builder.fileName);
    auto matrix = ReadMatrix(top, builder);
    return matrix
               ? std::move(*matrix)
               : EdgeListReader(top, builder).Read({text, builder.fileName, top.separator, true});
}

} // namespace ns3::ft
