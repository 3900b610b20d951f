// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CELLS_H
#define FT_CELLS_H

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace ns3::ft
{

// What people and spreadsheets put in the cells of a table.

/** A name without its letter case, its Unicode form, repeated spaces or a final full stop. */
std::string FoldName(std::string_view name);

/** Whether a cell is empty, or has a mark that tools write for nothing, such as "-" or "NA". */
bool IsBlank(std::string_view cell);

/** Whether the text starts with a spreadsheet's error, such as #REF!, and so is no comment. */
bool StartsWithSheetError(std::string_view text);

/** Whether a cell starts as a number does. */
bool StartsWithNumber(std::string_view cell);

/** A column's heading: "Time (ms)" and "time_ms" have the name "time" and the unit "ms". */
struct Heading
{
    std::string name;
    std::string unit;

    static Heading Parse(std::string_view cell);
    /** Puts the unit after a number that has none. */
    void AddUnit(std::string& cell) const;
};

/** The decimal marks of those numbers in a table that can be read in only one way. */
struct DecimalMarks
{
    bool comma = false;
    bool point = false;

    void Note(std::string_view cell);
};

/** Rewrites the numbers of one table with a decimal point, and no marks between thousands. */
class NumberStyle
{
  public:
    /** @p survey looks through the whole table. It is called at most once, for a cell like 1,500.
     */
    NumberStyle(char separator, std::function<DecimalMarks()> survey);

    /** Leaves other text as it is. Throws an InputError if the number stays ambiguous. */
    void Normalize(std::string& cell);

  private:
    char m_separator;
    std::function<DecimalMarks()> m_survey;
    std::optional<DecimalMarks> m_marks;
};

} // namespace ns3::ft

#endif // FT_CELLS_H
