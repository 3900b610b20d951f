// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-error.h"
#include "ns3/ft-graph-builder.h"
#include "ns3/ft-text.h"
#include "ns3/ft-topology.h"

#include <algorithm>
#include <map>

namespace ns3::ft
{

namespace
{

using Fields = std::map<std::string, std::string>;

/** Splits DOT into names and marks, one token ahead. */
class DotScanner
{
  public:
    DotScanner(std::string_view text, std::string fileName)
        : m_rest(text),
          m_fileName(std::move(fileName))
    {
        Advance();
    }

    [[noreturn]] void Fail(const std::string& expected) const
    {
        Refuse(m_fileName,
               ':',
               m_line,
               ": expected ",
               expected,
               m_kind == END ? ", and the file ends; it may be cut off"
                             : " and found " + Quote(m_token));
    }

    /** Whether a mark or a keyword comes next. */
    bool Sees(std::string_view word) const
    {
        return m_kind != QUOTED && Lower(m_token) == word;
    }

    bool Takes(std::string_view word)
    {
        const bool seen = Sees(word);
        if (seen)
        {
            Advance();
        }
        return seen;
    }

    void Expect(const std::string& mark)
    {
        if (!Takes(mark))
        {
            Fail(Quote(mark));
        }
    }

    std::string TakeName()
    {
        if (m_kind != WORD && m_kind != QUOTED)
        {
            Fail("a name");
        }
        std::string name = m_token;
        Advance();
        while (Takes("+"))
        {
            name += m_token;
            Advance();
        }
        return name;
    }

    std::size_t GetLine() const
    {
        return m_line;
    }

  private:
    enum Kind : uint8_t
    {
        END,
        MARK,
        WORD,
        QUOTED,
    };

    bool StartsWith(std::string_view text) const
    {
        return m_rest.substr(0, text.size()) == text;
    }

    std::string_view Take(std::size_t length)
    {
        const std::string_view taken = m_rest.substr(0, length);
        m_line += std::count(taken.begin(), taken.end(), '\n');
        m_rest.remove_prefix(taken.size());
        return taken;
    }

    void SkipBlanks()
    {
        for (Take(m_rest.find_first_not_of(" \t\r\n"));
             StartsWith("#") || StartsWith("//") || StartsWith("/*");
             Take(m_rest.find_first_not_of(" \t\r\n")))
        {
            Take(StartsWith("/*") ? std::min(m_rest.find("*/", 2), m_rest.size()) + 2
                                  : m_rest.find_first_of("\r\n"));
        }
    }

    /** A string in quotes, or HTML in nested angle brackets. */
    void ScanQuoted()
    {
        const bool html = Take(1) == "<";
        for (int depth = 1; !m_rest.empty();)
        {
            if (!html && (StartsWith("\\\"") || StartsWith("\\\\") || StartsWith("\\\n")))
            {
                const std::string_view escape = Take(2);
                m_token += escape == "\\\n" ? "" : escape.substr(1);
                continue;
            }
            const char c = Take(1)[0];
            depth += (html && c == '<' ? 1 : 0) - (c == (html ? '>' : '"') ? 1 : 0);
            if (depth == 0)
            {
                return;
            }
            m_token += c;
        }
        m_kind = END;
        Fail("the end of a string");
    }

    void Advance()
    {
        SkipBlanks();
        m_token.clear();
        if (StartsWith("\"") || StartsWith("<"))
        {
            m_kind = QUOTED;
            return ScanQuoted();
        }
        const bool arrow = StartsWith("--") || StartsWith("->");
        const auto isLetter = [](unsigned char c) {
            return std::isalnum(c) != 0 || c == '_' || c == '.' || c >= 0x80;
        };
        // Only a number may start with a minus; "a-b" is not one name.
        const bool negative = StartsWith("-") &&
                              m_rest.substr(0, 2).find_first_of("0123456789.") == 1 && !m_afterName;
        const std::size_t length =
            std::find_if_not(m_rest.begin() + (negative ? 1 : 0), m_rest.end(), isLetter) -
            m_rest.begin();
        m_kind = m_rest.empty() ? END : length > 0 ? WORD : MARK;
        m_token = Take(arrow ? 2 : std::max<std::size_t>(length, 1));
        m_afterName = m_kind == WORD && StartsWith("-");
    }

    std::string_view m_rest;
    std::string m_fileName;
    std::size_t m_line = 1;
    Kind m_kind = END;
    std::string m_token;
    bool m_afterName = false;
};

/** Graphviz's grammar. Arrows count as links, and subgraphs only group. */
class DotParser
{
  public:
    DotParser(std::string_view text, const std::string& fileName)
        : m_in(text, fileName),
          m_builder(fileName)
    {
    }

    Graph Parse()
    {
        m_in.Takes("strict");
        if (!m_in.Takes("graph") && !m_in.Takes("digraph"))
        {
            m_in.Fail("'graph' or 'digraph'");
        }
        ParseBody({}, 0);
        m_in.Takes(";");
        if (!m_in.Sees(""))
        {
            m_in.Fail("the end of the file after its one graph");
        }
        for (const GraphRecord& node : m_nodes)
        {
            m_builder.AddNode(node);
        }
        return m_builder.Build();
    }

  private:
    using Group = std::vector<uint32_t>;

    struct Defaults
    {
        Fields node;
        Fields edge;
    };

    static Group WithoutRepeats(Group group)
    {
        std::sort(group.begin(), group.end());
        group.erase(std::unique(group.begin(), group.end()), group.end());
        return group;
    }

    Group ParseBody(Defaults defaults, int depth)
    {
        constexpr int DEEPEST = 100;
        if (depth > DEEPEST)
        {
            m_in.Fail(Concat("subgraphs at most ", DEEPEST, " deep"));
        }
        if (!m_in.Sees("{"))
        {
            m_in.TakeName();
        }
        m_in.Expect("{");
        Group members;
        while (!m_in.Takes("}"))
        {
            Fields ignored;
            if (m_in.Takes("node"))
            {
                ParseDefaults(defaults.node);
            }
            else if (m_in.Takes("edge"))
            {
                ParseDefaults(defaults.edge);
            }
            else if (m_in.Takes("graph"))
            {
                ParseAttributes(ignored);
            }
            else if (!m_in.Takes(";"))
            {
                ParseStatement(defaults, depth, members);
            }
        }
        return WithoutRepeats(std::move(members));
    }

    void ParseDefaults(Fields& fields)
    {
        const std::size_t line = m_in.GetLine();
        ParseAttributes(fields);
        m_builder.CheckRepeated({line, fields});
    }

    void ParseAttributes(Fields& fields)
    {
        while (m_in.Takes("["))
        {
            while (!m_in.Takes("]"))
            {
                const std::string name = Lower(m_in.TakeName());
                const std::string value = m_in.Takes("=") ? m_in.TakeName() : "true";
                if (GraphBuilder::IsKnownField(name))
                {
                    fields[name] = value;
                }
                if (!m_in.Takes(","))
                {
                    m_in.Takes(";");
                }
            }
        }
    }

    /** The nodes at one end of an edge; none if it is a setting of the graph. */
    Group ParseEnd(const Defaults& defaults, int depth)
    {
        if (m_in.Takes("subgraph") || m_in.Sees("{"))
        {
            return ParseBody(defaults, depth + 1);
        }
        Group group;
        do
        {
            const std::size_t line = m_in.GetLine();
            const std::string name = m_in.TakeName();
            if (m_in.Takes("="))
            {
                m_in.TakeName();
                return {};
            }
            while (m_in.Takes(":"))
            {
                m_in.TakeName();
            }
            const auto [entry, isNew] = m_positions.emplace(name, m_nodes.size());
            if (isNew)
            {
                if (m_nodes.size() == Graph::MAX_VERTICES)
                {
                    m_in.Fail(Concat("at most ", Graph::MAX_VERTICES, " nodes"));
                }
                m_nodes.push_back({line, defaults.node});
                m_nodes.back().fields["id"] = name;
            }
            group.push_back(entry->second);
        } while (m_in.Takes(","));
        return WithoutRepeats(std::move(group));
    }

    void ParseStatement(const Defaults& defaults, int depth, Group& members)
    {
        const std::size_t line = m_in.GetLine();
        std::vector<Group> ends;
        do
        {
            ends.push_back(ParseEnd(defaults, depth));
            members.insert(members.end(), ends.back().begin(), ends.back().end());
        } while (m_in.Takes("--") || m_in.Takes("->"));
        GraphRecord record{line, ends.size() > 1 ? defaults.edge : Fields()};
        ParseAttributes(record.fields);
        if (ends.size() == 1 && ends[0].size() > 1)
        {
            m_builder.CheckRepeated(record);
        }
        if (ends.size() > 2)
        {
            // A chain would read a long label again for each of its links, which keep none.
            record.fields.erase("label");
            m_builder.CheckRepeated(record);
        }
        for (const std::size_t node : ends.size() == 1 ? ends[0] : Group())
        {
            for (const auto& [name, value] : record.fields)
            {
                m_nodes[node].fields[name] = value;
            }
        }
        for (std::size_t i = 1; i < ends.size(); ++i)
        {
            m_builder.AddEdges(record, ends[i - 1], ends[i]);
        }
    }

    DotScanner m_in;
    GraphBuilder m_builder;
    std::vector<GraphRecord> m_nodes;
    std::unordered_map<std::string, uint32_t> m_positions;
};

} // namespace

Graph
ParseDot(std::string_view text, const std::string& fileName)
{
    return DotParser(text, fileName).Parse();
}

} // namespace ns3::ft
