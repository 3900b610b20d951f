// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_LINE_SCANNER_H
#define FT_LINE_SCANNER_H

#include <string>
#include <string_view>
#include <vector>

namespace ns3::ft
{

/** Goes through the lines of a topology file that are neither empty nor comments, word by word. */
class LineScanner
{
  public:
    LineScanner(std::string_view text, std::string fileName);

    /** Moves to the next line; false at the end. */
    bool Next();
    /** Throws an InputError that names the file and the present line. */
    [[noreturn]] void Fail(const std::string& cause) const;

    /** The words, which white space separates. Double quotes keep a word together. */
    const std::vector<std::string_view>& GetWords() const
    {
        return m_words;
    }

    std::size_t GetLine() const
    {
        return m_line;
    }

    /** The line as it stands, without a comment. */
    std::string_view GetText() const
    {
        return m_text;
    }

  private:
    std::string_view m_rest;
    std::string m_fileName;
    std::size_t m_line = 0;
    std::string_view m_text;
    std::vector<std::string_view> m_words;
};

/** Cuts a line at a separator, or at any white space if that is a space. Quotes keep a cell whole.
 */
std::vector<std::string_view> SplitLine(std::string_view line, char separator);

/** Whether a word is all digits. */
bool IsWholeNumber(std::string_view word);

} // namespace ns3::ft

#endif // FT_LINE_SCANNER_H
