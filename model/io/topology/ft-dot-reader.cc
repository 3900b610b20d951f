// SPDX-License-Identifier: GPL-2.0-only

// Boost.Graph's reader would number the nodes in alphabetical order, and so change the meaning of
// schedules. It also refuses names such as Zürich and lists such as "a, b", and names no lines.

#include "ns3/ft-graph-readers.h"
#include "ns3/ft-text.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/spirit/home/x3.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <set>

namespace ns3::ft
{

namespace
{

namespace x3 = boost::spirit::x3;

/** Splits DOT into names and marks, one token ahead. */
class DotScanner
{
  public:
    DotScanner(std::string_view text, std::size_t& line)
        : m_next(text.data()),
          m_end(text.data() + text.size()),
          m_line(line)
    {
        Advance();
    }

    [[noreturn]] void Fail(const std::string& expected) const
    {
        const char* cut = ", and the file ends; it may be cut off";
        Refuse("expected ", expected, Sees("") ? cut : " and found " + Quote(m_token));
    }

    /** Whether a mark or a keyword comes next. */
    bool Sees(std::string_view word) const
    {
        return !m_quoted && m_token.size() == word.size() && Lower(m_token) == word;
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

    std::string TakeName()
    {
        std::string name;
        do
        {
            if (!m_isName)
            {
                Fail("a name");
            }
            name += m_token;
            Advance();
        } while (Takes("+"));
        return name;
    }

  private:
    void Advance()
    {
        const auto skip = [this](const auto& grammar) { return x3::parse(m_next, m_end, grammar); };
        const auto comment = ((x3::lit('#') | "//") >> *(x3::char_ - x3::eol)) |
                             ("/*" >> *(x3::char_ - "*/") >> "*/");
        const auto digit = x3::char_('0', '9') | '.';
        const auto letter =
            digit | x3::char_('a', 'z') | x3::char_('A', 'Z') | '_' | ~x3::char_('\0', '\x7f');
        const char* const before = m_next;
        skip(*(x3::lit(' ') | '\t' | x3::eol | comment));
        const char* const start = m_next;
        // Only a number may start with a minus; "a-b" is not one name, nor two.
        const bool signable = start > before || !m_isName;
        m_quoted = skip('"' >> *(('\\' >> x3::char_) | ~x3::char_('"')) >> '"');
        for (int depth = !m_quoted && skip(x3::lit('<')) ? 1 : 0; depth > 0 && m_next < m_end;
             ++m_next)
        {
            depth += (*m_next == '<' ? 1 : 0) - (*m_next == '>' ? 1 : 0);
            m_quoted = depth == 0;
        }
        m_isName = m_quoted || skip(+letter) || (signable && skip('-' >> digit >> *letter));
        if (!m_isName)
        {
            skip(x3::lit("--") | "->" | x3::char_);
        }
        m_line += std::count(before, m_next, '\n');
        m_token.assign(start + (m_quoted ? 1 : 0), m_next - (m_quoted ? 1 : 0));
        if (m_token.contains('\\'))
        {
            for (const auto& [escape, plain] :
                 {std::pair("\\\n", ""), {"\\\r\n", ""}, {"\\\"", "\""}, {"\\\\", "\\"}})
            {
                boost::replace_all(m_token, escape, plain);
            }
        }
    }

    const char* m_next;
    const char* m_end;
    std::size_t& m_line;
    std::string m_token;
    bool m_isName = false;
    bool m_quoted = false;
};

/** Graphviz's grammar. Arrows count as links, and subgraphs only group. */
class DotParser
{
  public:
    DotParser(std::string_view text, GraphBuilder& builder)
        : m_in(text, builder.line),
          m_builder(builder)
    {
    }

    Graph Parse()
    {
        m_strict = m_in.Takes("strict");
        m_directed = m_in.Takes("digraph");
        if (!m_directed && !m_in.Takes("graph"))
        {
            m_in.Fail("'graph' or 'digraph'");
        }
        ParseBody({});
        m_in.Takes(";");
        if (!m_in.Sees(""))
        {
            m_in.Fail("the end of the file after its one graph");
        }
        for (const Record& node : m_nodes)
        {
            m_builder.line = node.line;
            m_builder.AddNode(node.id, node.fields);
        }
        std::vector<Edge> quantities;
        for (const Record& record : m_records)
        {
            m_builder.line = record.line;
            quantities.push_back(m_builder.linkFields.Read(record.line, record.fields, nullptr));
        }
        for (const auto& [a, b, record] : m_links)
        {
            m_builder.line = m_records[record].line;
            m_builder.AddLink(a, b, quantities[record]);
        }
        return m_builder.Build("DOT");
    }

  private:
    using Group = std::set<uint32_t>;
    /** The fields of edges, and those of nodes. */
    using Defaults = std::array<Fields, 2>;

    struct Record
    {
        std::size_t line;
        Fields fields;
        std::string id{};
    };

    /** A subgraph that is opened again has its members and its own defaults still. */
    struct Subgraph
    {
        std::shared_ptr<Group> members = std::make_shared<Group>();
        Defaults defaults;
        std::map<std::string, std::shared_ptr<Subgraph>> children;
    };

    Fields Overlay(Fields fields, bool ofNode, const Fields& news)
    {
        for (const auto& [name, value] : news)
        {
            // Graphviz writes \N for a label that is the node's name.
            m_builder.SetField(fields, ofNode, name, value == "\\N" ? "" : value);
        }
        return fields;
    }

    std::shared_ptr<Group> ParseBody(Defaults defaults)
    {
        constexpr std::size_t DEEPEST = 100;
        auto self = std::make_shared<Subgraph>();
        if (!m_in.Sees("{"))
        {
            const std::string name = m_in.TakeName();
            self = m_open.empty() ? self
                                  : m_open.back()->children.try_emplace(name, self).first->second;
        }
        if (m_open.size() > DEEPEST || !m_in.Takes("{"))
        {
            m_in.Fail(m_open.size() > DEEPEST ? Concat("subgraphs at most ", DEEPEST, " deep")
                                              : "'{'");
        }
        m_open.push_back(self.get());
        defaults = {Overlay(defaults[0], false, self->defaults[0]),
                    Overlay(defaults[1], true, self->defaults[1])};
        while (!m_in.Takes("}"))
        {
            if (const bool ofNode = m_in.Takes("node"); ofNode || m_in.Takes("edge"))
            {
                const std::size_t kind = ofNode ? 1 : 0;
                self->defaults[kind] = Overlay(self->defaults[kind], ofNode, ParseAttributes());
                defaults[kind] = Overlay(defaults[kind], ofNode, self->defaults[kind]);
                GraphBuilder::CheckRepeated(defaults[kind]);
            }
            else if (m_in.Takes("graph"))
            {
                ParseAttributes();
            }
            else if (!m_in.Takes(";"))
            {
                ParseStatement(defaults);
            }
        }
        m_open.pop_back();
        return self->members;
    }

    Fields ParseAttributes()
    {
        Fields fields;
        while (m_in.Takes("["))
        {
            while (!m_in.Takes("]"))
            {
                const std::string name = m_in.TakeName();
                fields.emplace_back(name, m_in.Takes("=") ? m_in.TakeName() : "true");
                m_in.Takes(m_in.Sees(",") ? "," : ";");
            }
        }
        return fields;
    }

    /** The nodes at one end of an edge; none if it is a setting of the graph. */
    std::shared_ptr<Group> ParseEnd(const Defaults& defaults)
    {
        if (m_in.Takes("subgraph") || m_in.Sees("{"))
        {
            return ParseBody(defaults);
        }
        auto group = std::make_shared<Group>();
        do
        {
            const std::size_t line = m_builder.line;
            const std::string name = m_in.TakeName();
            const bool isSetting = m_in.Sees("=");
            while (m_in.Takes("=") || m_in.Takes(":"))
            {
                m_in.TakeName();
            }
            if (isSetting)
            {
                break;
            }
            const auto [entry, isNew] = m_positions.try_emplace(name, m_nodes.size());
            if (isNew)
            {
                m_nodes.push_back({line, defaults[1], name});
                m_builder.CheckRoom(m_nodes.size(), 0);
            }
            group->insert(entry->second);
            for (std::size_t depth = 1; depth < m_open.size(); ++depth)
            {
                m_open[depth]->members->insert(entry->second);
            }
        } while (m_in.Takes(","));
        return group;
    }

    void ParseStatement(const Defaults& defaults)
    {
        const std::size_t line = m_builder.line;
        const bool isSubgraph = m_in.Sees("subgraph") || m_in.Sees("{");
        std::vector<std::shared_ptr<Group>> ends;
        do
        {
            ends.push_back(ParseEnd(defaults));
        } while (m_in.Takes("--") || m_in.Takes("->"));
        const Fields own = Overlay({}, ends.size() == 1, ParseAttributes());
        if (ends.size() > 1 ? m_strict : ends[0]->size() > 1)
        {
            GraphBuilder::CheckRepeated(own);
        }
        for (auto node = ends[0]->begin();
             ends.size() == 1 && !isSubgraph && node != ends[0]->end();
             ++node)
        {
            m_nodes[*node].fields = Overlay(std::move(m_nodes[*node].fields), true, own);
        }
        Link(ends, line, defaults[0], own);
    }

    void Link(const std::vector<std::shared_ptr<Group>>& ends,
              std::size_t line,
              const Fields& defaults,
              const Fields& own)
    {
        // What each earlier record becomes with these fields; new links start from the defaults.
        std::map<uint32_t, uint32_t> records;
        for (std::size_t i = 1; i < ends.size(); ++i)
        {
            m_mentions += uint64_t{ends[i - 1]->size()} * ends[i]->size();
            m_builder.CheckRoom(0, m_mentions);
            for (auto a = ends[i - 1]->begin(); !ends[i]->empty() && a != ends[i - 1]->end(); ++a)
            {
                for (const uint32_t b : *ends[i])
                {
                    uint32_t& record = FindLink(*a, b)[2];
                    const auto [next, isNew] = records.try_emplace(record, m_records.size());
                    if (isNew)
                    {
                        const Fields& before = record == NEW ? defaults : m_records[record].fields;
                        m_records.push_back({line, Overlay(before, false, own)});
                    }
                    record = next->second;
                }
            }
        }
    }

    /** A new link. A strict graph has one for each pair, which later statements change. */
    std::array<uint32_t, 3>& FindLink(uint32_t a, uint32_t b)
    {
        const uint64_t pair = m_directed || a < b ? uint64_t{a} << 32 | b : uint64_t{b} << 32 | a;
        const std::size_t index =
            m_strict ? m_pairs.try_emplace(pair, m_links.size()).first->second : m_links.size();
        return index < m_links.size() ? m_links[index]
                                      : m_links.emplace_back(std::array{a, b, NEW});
    }

    static constexpr uint32_t NEW = UINT32_MAX;

    DotScanner m_in;
    GraphBuilder& m_builder;
    bool m_strict = false;
    bool m_directed = false;
    std::vector<Subgraph*> m_open;
    std::vector<Record> m_nodes;
    std::unordered_map<std::string, uint32_t> m_positions;
    std::vector<Record> m_records;                //!< the fields that links share
    std::vector<std::array<uint32_t, 3>> m_links; //!< two ends and a record
    std::unordered_map<uint64_t, uint32_t> m_pairs;
    uint64_t m_mentions = 0;
};

} // namespace

Graph
ReadDot(std::string_view text, GraphBuilder& builder)
{
    return DotParser(text, builder).Parse();
}

} // namespace ns3::ft
