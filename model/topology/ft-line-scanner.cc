// SPDX-License-Identifier: GPL-2.0-only

#include "ft-line-scanner.h"

#include "ns3/ft-cells.h"
#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <algorithm>

namespace ns3::ft
{

LineScanner::LineScanner(std::string_view text, std::string fileName)
    : m_rest(text),
      m_fileName(std::move(fileName))
{
}

bool
LineScanner::Next()
{
    m_words.clear();
    while (m_words.empty() && !m_rest.empty())
    {
        const std::size_t end = std::min(m_rest.find_first_of("\r\n"), m_rest.size());
        m_text = Trim(m_rest.substr(0, end));
        m_rest.remove_prefix(
            std::min(end + (m_rest.substr(end, 2) == "\r\n" ? 2 : 1), m_rest.size()));
        ++m_line;
        if ((m_text.find_first_of("#%") != 0 && m_text.substr(0, 2) != "//") ||
            StartsWithSheetError(m_text))
        {
            m_text = m_text.substr(0, std::min(m_text.find(" #"), m_text.find("\t#")));
            m_words = SplitLine(m_text, ' ');
        }
    }
    return !m_words.empty();
}

void
LineScanner::Fail(const std::string& cause) const
{
    Refuse(m_fileName, ':', std::max<std::size_t>(m_line, 1), ": ", cause);
}

std::vector<std::string_view>
SplitLine(std::string_view line, char separator)
{
    const bool atSpaces = separator == ' ';
    const std::string separators = atSpaces ? " \t" : std::string(1, separator);
    std::vector<std::string_view> cells;
    for (std::size_t start = 0; start < line.size();)
    {
        start =
            std::min(line.find_first_not_of(separator == '\t' ? " " : " \t", start), line.size());
        const bool quoted = line.substr(start, 1) == "\"";
        start += quoted ? 1 : 0;
        const std::size_t end =
            std::min(quoted ? line.find('"', start) : line.find_first_of(separators, start),
                     line.size());
        if (quoted || !atSpaces || end > start)
        {
            cells.push_back(Trim(line.substr(start, end - start)));
        }
        start = (quoted && !atSpaces ? std::min(line.find(separator, end), line.size()) : end) + 1;
    }
    while (!atSpaces && !cells.empty() && cells.back().empty())
    {
        cells.pop_back();
    }
    return cells;
}

bool
IsWholeNumber(std::string_view word)
{
    return !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
}

} // namespace ns3::ft
