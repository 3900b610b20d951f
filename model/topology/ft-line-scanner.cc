// SPDX-License-Identifier: GPL-2.0-only

#include "ft-line-scanner.h"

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
        if (m_text.find_first_of("#%") != 0 && m_text.substr(0, 2) != "//")
        {
            m_text = m_text.substr(0, std::min(m_text.find(" #"), m_text.find("\t#")));
            Split();
        }
    }
    return !m_words.empty();
}

void
LineScanner::SplitAt(const std::string& separators)
{
    m_separators += separators;
    Split();
}

void
LineScanner::Split()
{
    m_words.clear();
    for (std::size_t start = m_text.find_first_not_of(m_separators); start != std::string::npos;)
    {
        const bool quoted = m_text[start] == '"';
        start += quoted ? 1 : 0;
        const std::size_t end =
            std::min(quoted ? m_text.find('"', start) : m_text.find_first_of(m_separators, start),
                     m_text.size());
        m_words.push_back(Trim(m_text.substr(start, end - start)));
        start = m_text.find_first_not_of(m_separators, end + 1);
    }
}

void
LineScanner::Fail(const std::string& cause) const
{
    Refuse(m_fileName, ':', std::max<std::size_t>(m_line, 1), ": ", cause);
}

bool
IsWholeNumber(std::string_view word)
{
    return !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
}

} // namespace ns3::ft
