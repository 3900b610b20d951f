// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-error.h"
#include "ns3/ft-graph-builder.h"
#include "ns3/ft-text.h"
#include "ns3/ft-topology.h"

#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <charconv>
#include <utility>

namespace ns3::ft
{

namespace
{

/** The character that an entity such as "amp" or "#252" stands for; empty if unknown. */
std::string
DecodeEntity(std::string_view name)
{
    static const std::map<std::string_view, std::string> named = {{"amp", "&"},
                                                                  {"quot", "\""},
                                                                  {"lt", "<"},
                                                                  {"gt", ">"},
                                                                  {"apos", "'"}};
    if (const auto found = named.find(name); found != named.end())
    {
        return found->second;
    }
    uint32_t code = 0;
    if (name.substr(0, 1) == "#")
    {
        const bool hex = name.substr(1, 1) == "x";
        std::from_chars(name.data() + (hex ? 2 : 1),
                        name.data() + name.size(),
                        code,
                        hex ? 16 : 10);
    }
    return code == 0 ? "" : boost::locale::conv::utf_to_utf<char>(std::u32string(1, code));
}

std::string
DecodeEntities(std::string_view text)
{
    constexpr std::size_t LONGEST_ENTITY = 10;
    std::string decoded;
    while (!text.empty())
    {
        const std::size_t end = text.substr(0, text[0] == '&' ? LONGEST_ENTITY : 0).find(';');
        const std::string character =
            end == std::string_view::npos ? "" : DecodeEntity(text.substr(1, end - 1));
        decoded += character.empty() ? text.substr(0, 1) : character;
        text.remove_prefix(character.empty() ? 1 : end + 1);
    }
    return decoded;
}

/** GML is nested lists of keys and values. Only graph, its nodes and its edges matter here. */
class GmlParser
{
  public:
    GmlParser(std::string_view text, const std::string& fileName)
        : m_rest(text),
          m_fileName(fileName),
          m_builder(fileName)
    {
    }

    Graph Parse()
    {
        for (std::string_view key = NextToken(); !key.empty(); key = NextToken())
        {
            if (key == "]")
            {
                CloseList();
                continue;
            }
            if (std::isalpha(static_cast<unsigned char>(key[0])) == 0 && key[0] != '_')
            {
                Fail("expected a GML key and found " + Quote(key));
            }
            const std::string_view value = NextToken();
            if (value.empty() || value == "]")
            {
                Fail("the key " + Quote(key) + " has no value" +
                     (value.empty() ? "; the file is cut off, or is not GML" : ""));
            }
            if (value == "[")
            {
                OpenList(Lower(key));
            }
            else if (m_depth == 2 && m_inGraph)
            {
                m_record.fields[Lower(key)] =
                    value[0] == '"' ? DecodeEntities(value.substr(1, value.size() - 2))
                                    : std::string(value);
            }
        }
        if (m_depth > 0)
        {
            Fail("the file ends inside a list; it may be cut off");
        }
        if (!m_sawGraph)
        {
            Fail("no 'graph [' in the file, so it is not GML");
        }
        return m_builder.Build();
    }

  private:
    [[noreturn]] void Fail(const std::string& cause) const
    {
        Refuse(m_fileName, ':', m_line, ": ", cause);
    }

    void OpenList(const std::string& key)
    {
        if (++m_depth == 1)
        {
            m_inGraph = key == "graph";
            if (m_inGraph && std::exchange(m_sawGraph, true))
            {
                Fail("a second graph; a topology file holds one");
            }
        }
        else if (m_depth == 2)
        {
            m_kind = key;
            m_record = {m_line, {}};
        }
        else if (m_inGraph && m_depth == 3 && (key == "node" || key == "edge") &&
                 (m_kind == "node" || m_kind == "edge"))
        {
            Fail(Concat("the ", m_kind, " of line ", m_record.line, " lacks its ']'"));
        }
    }

    void CloseList()
    {
        if (m_depth == 0)
        {
            Fail("a ']' that closes nothing");
        }
        if (m_depth-- != 2 || !m_inGraph)
        {
            return;
        }
        if (m_kind == "node")
        {
            m_builder.AddNode(m_record);
        }
        else if (m_kind == "edge")
        {
            m_builder.AddEdge(m_record);
        }
    }

    std::string_view Take(std::size_t length)
    {
        const std::string_view taken = m_rest.substr(0, length);
        m_rest.remove_prefix(taken.size());
        m_line += std::count(taken.begin(), taken.end(), '\n');
        return taken;
    }

    /** A bracket, a word, or a string with its quotes; empty at the end of the text. */
    std::string_view NextToken()
    {
        Take(m_rest.find_first_not_of(" \t\r\n"));
        while (m_rest.substr(0, 1) == "#")
        {
            Take(m_rest.find_first_of("\r\n"));
            Take(m_rest.find_first_not_of(" \t\r\n"));
        }
        if (m_rest.substr(0, 1) != "\"")
        {
            return Take(std::max<std::size_t>(1, m_rest.find_first_of(" \t\r\n[]\"")));
        }
        const std::size_t close = m_rest.find('"', 1);
        if (close == std::string_view::npos)
        {
            Fail("a string is never closed; the file may be cut off");
        }
        return Take(close + 1);
    }

    std::string_view m_rest;
    std::string m_fileName;
    GraphBuilder m_builder;
    std::size_t m_line = 1;
    std::size_t m_depth = 0;
    bool m_inGraph = false;
    bool m_sawGraph = false;
    std::string m_kind;
    GraphRecord m_record;
};

} // namespace

Graph
ParseGml(std::string_view text, const std::string& fileName)
{
    return GmlParser(text, fileName).Parse();
}

} // namespace ns3::ft
