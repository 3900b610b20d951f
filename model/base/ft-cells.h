// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CELLS_H
#define FT_CELLS_H

#include "ns3/ft-error.h"

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ns3::ft
{

// What people and spreadsheets put in the cells of a table.

/** The values of a record, each after its name. */
using Fields = std::vector<std::pair<std::string, std::string>>;

/** Removes a field, whose name may have any letter case, and gives its value or an empty one. */
std::string TakeField(Fields& fields, std::string_view name);

/** Like Refuse, at a line of a file. */
template <typename... Parts>
[[noreturn]] void
RefuseAt(const std::string& fileName, std::size_t line, const Parts&... parts)
{
    Refuse(fileName, ':', line, ": ", parts...);
}

/** Like At, for the line of a file that the action has come to, unless the error has a place. */
template <typename Action>
auto
AtLine(const std::string& fileName, const std::size_t& line, Action&& action)
{
    try
    {
        return action();
    }
    catch (const InputError& error)
    {
        const bool placed = std::string_view(error.what()).rfind(fileName + ':', 0) == 0;
        Refuse(placed ? "" : Concat(fileName, ':', line, ": "), error.what());
    }
}

/** The words of a list that has a space between each two. */
std::vector<std::string> SplitWords(std::string_view words);
/** Whether a word is in such a list. */
bool IsOneOf(std::string_view word, std::string_view words);

/** A name without its letter case, its Unicode form, repeated spaces or a final full stop. */
std::string FoldName(std::string_view name);

/** A heading, folded and without its joints: "Node_ID" and "node id" are "nodeid". */
std::string Squash(std::string_view heading);

/** Whether a cell is empty, or has a mark that tools write for nothing, such as "-" or "NA". */
bool IsBlank(std::string_view cell);

/** Whether the text starts with a spreadsheet's error, such as #REF!, and so is no comment. */
bool StartsWithSheetError(std::string_view text);

/** Whether a cell starts as a number does. */
bool StartsWithNumber(std::string_view cell);

/** Whether a cell is all digits. */
bool IsWholeNumber(std::string_view cell);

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
