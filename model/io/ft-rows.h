// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ROWS_H
#define FT_ROWS_H

#include "ns3/ft-cells.h"

namespace ns3::ft
{

using Cells = std::vector<std::string>;

/** A row of a table. */
struct Row
{
    Cells cells;           //!< trimmed, without the empty last ones or a comment's mark
    std::string_view text; //!< as it stands
    std::size_t line = 1;
    bool isComment = false;

    /** A cell, which is empty past the end of the row. */
    const std::string& operator[](std::size_t column) const;
};

/** Cuts text into rows. A quoted cell may hold separators and line breaks. */
class Rows
{
  public:
    /** In place of a separator: each line is one cell. */
    static constexpr char LINES = '\n';

    /**
     * @param separator a space stands for any run of spaces and tabs
     * @param ofGraph whether % and // also start comments, a comment may end a row, and a Python
     *        dictionary at the end of a row is one cell
     */
    Rows(std::string_view text, std::string fileName, char separator, bool ofGraph = false);

    /** Reads the next row that is not empty, a rule or, unless asked, a comment. */
    bool Next(Row& row, bool orComment = false);
    /** Likewise, but skips repeats of a header, and refuses a row that is longer than it. */
    bool NextBelow(const Cells& headings, Row& row);
    /** The style of the numbers in these columns of the rows to come. */
    NumberStyle GetStyle(const std::vector<std::size_t>& columns) const;

  private:
    void Split(Row& row);

    std::string_view m_rest;
    std::string m_fileName;
    char m_separator;
    bool m_ofGraph;
    std::size_t m_line = 1;
};

} // namespace ns3::ft

#endif // FT_ROWS_H
