// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CSV_FILE_H
#define FT_CSV_FILE_H

#include "ns3/ft-nanos.h"

#include <array>
#include <charconv>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace ns3::ft
{

/**
 * Writes a table of a result folder, row by row.
 *
 * A time is written in nanoseconds, and an empty optional as an empty cell. Text that a
 * spreadsheet would take for a formula, or that starts with an apostrophe, gets one in front.
 */
class CsvFile
{
  public:
    /** Creates the file and writes the header. */
    CsvFile(const std::string& path, std::string_view header);

    template <typename... Values>
    void WriteRow(const Values&... values)
    {
        (Add(values), ...);
        EndRow();
    }

    /** Adds a cell to the row. */
    template <typename Value>
    void Add(const Value& value)
    {
        Put(value);
        m_buffer += ',';
    }

    void EndRow();
    /** Throws an InputError if the file could not be written in full. */
    void Close();

  private:
    void Put(std::string_view text);
    void Put(double number);
    void Put(Nanos time);

    template <typename Whole, typename = std::enable_if_t<std::is_integral_v<Whole>>>
    void Put(Whole number)
    {
        if constexpr (std::is_same_v<Whole, bool>)
        {
            m_buffer += number ? "true" : "false";
        }
        else
        {
            std::array<char, 20> digits{};
            m_buffer.append(digits.begin(),
                            std::to_chars(digits.begin(), digits.end(), number).ptr);
        }
    }

    template <typename Value>
    void Put(const std::optional<Value>& value)
    {
        if (value)
        {
            Put(*value);
        }
    }

    std::string m_path;
    std::ofstream m_file;
    std::string m_buffer;
};

} // namespace ns3::ft

#endif // FT_CSV_FILE_H
