// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-graph-readers.h"
#include "ns3/ft-text.h"

#include <boost/locale/encoding_utf.hpp>
#include <boost/spirit/home/x3.hpp>

#include <algorithm>

namespace ns3::ft
{

namespace
{

namespace x3 = boost::spirit::x3;

/** A value's text, with the characters that entities such as &amp; and &#252; stand for. */
std::string
Decode(std::string_view value)
{
    const std::string_view text = value[0] == '"' ? value.substr(1, value.size() - 2)
                                  : value == "["  ? ""
                                                  : value;
    static const x3::symbols<unsigned> named = {{"amp", '&'},
                                                {"quot", '"'},
                                                {"lt", '<'},
                                                {"gt", '>'},
                                                {"apos", '\''}};
    std::string decoded(text.substr(0, text.find('&')));
    for (const char* next = text.begin() + decoded.size(); next != text.end();)
    {
        unsigned code = 0;
        const bool isEntity =
            x3::parse(next,
                      text.end(),
                      '&' >> (named | ("#x" >> x3::hex) | ('#' >> x3::uint_)) >> ';',
                      code);
        decoded += isEntity ? boost::locale::conv::utf_to_utf<char>(std::u32string(1, code))
                            : std::string(1, *next++);
    }
    return decoded;
}

/** Takes a bracket, a word, or a string with its quotes; nothing at the end of the text. */
std::string_view
TakeToken(std::string_view& text, std::size_t& line)
{
    const auto blank = x3::lit(' ') | '\t' | x3::eol;
    const char* next = text.begin();
    x3::parse(next, text.end(), *(blank | ('#' >> *(x3::char_ - x3::eol))));
    const char* const start = next;
    const auto word = +(x3::char_ - blank - '[' - ']' - '"');
    x3::parse(next, text.end(), word | ('"' >> *~x3::char_('"') >> '"') | x3::char_);
    line += std::count(text.begin(), next, '\n');
    text.remove_prefix(next - text.begin());
    return {start, static_cast<std::size_t>(next - start)};
}

std::string_view
TakeValue(std::string_view key,
          std::string_view& text,
          std::size_t& line,
          const std::string& fileName)
{
    const std::string_view value = TakeToken(text, line);
    const bool isKey = std::isalpha(static_cast<unsigned char>(key[0])) != 0 || key[0] == '_';
    if (!isKey || value.empty() || value == "]" || value == "\"")
    {
        const std::string cause = "expected a GML key and its value at " + Quote(key);
        RefuseAt(fileName, line, cause, isKey ? "; the file may be cut off" : "");
    }
    return value;
}

} // namespace

/** GML is nested lists of keys and values. Only the graph, its nodes and its edges matter here. */
Graph
ReadGml(std::string_view text, GraphBuilder& builder)
{
    std::vector<std::string> open; // the keys of the lists
    std::size_t line = 1;
    int graphs = 0;
    Fields fields;
    const auto fail = [&](const auto&... cause) { RefuseAt(builder.fileName, line, cause...); };
    for (auto key = TakeToken(text, line); !key.empty(); key = TakeToken(text, line))
    {
        const bool inRecord =
            open.size() == 2 && open[0] == "graph" && (open[1] == "node" || open[1] == "edge");
        if (key == "]" && !open.empty())
        {
            if (inRecord)
            {
                builder.Add(open[1] == "node", fields);
            }
            open.pop_back();
            continue;
        }
        const std::string_view value = TakeValue(key, text, line, builder.fileName);
        if (inRecord)
        {
            fields.emplace_back(key, Decode(value));
        }
        if (value == "[")
        {
            open.push_back(Lower(key));
            graphs += open.size() == 1 && open[0] == "graph" ? 1 : 0;
            if (inRecord && (open[2] == "node" || open[2] == "edge"))
            {
                fail("the ", open[1], " of line ", builder.line, " lacks its ']'");
            }
            if (open.size() == 2)
            {
                builder.line = line;
                fields.clear();
            }
        }
    }
    if (!open.empty() || graphs != 1)
    {
        fail(open.empty() ? Concat("GML has one graph, and the file has ", graphs, KNOWN_FORMATS)
                          : "the file ends inside a list; it may be cut off");
    }
    return builder.Build("GML");
}

} // namespace ns3::ft
