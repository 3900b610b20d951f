// SPDX-License-Identifier: GPL-2.0-only

#include "ft-csv-file.h"

#include "ns3/ft-cells.h"

#include <algorithm>
#include <iomanip>

namespace ns3::ft
{

CsvFile::CsvFile(const std::string& path, std::string_view header)
    : m_path(path),
      m_file(path, std::ios::binary)
{
    if (!(m_file << header << '\n'))
    {
        Refuse(path, ": cannot be written");
    }
}

void
CsvFile::Put(std::string_view text)
{
    const bool isNumber = text.starts_with("-") && IsWholeNumber(text.substr(1));
    const bool isFormula = !isNumber && text.substr(0, 1).find_first_of("=+-@\t\r\n'") == 0;
    const std::string_view guard = isFormula ? "'" : "";
    // Some spreadsheets also split at semicolons and tabs.
    if (std::ranges::none_of(text, [](char c) {
            return c == ',' || c == ';' || c == '"' || c == '\t' || c == '\r' || c == '\n';
        }))
    {
        m_buffer.append(guard).append(text);
        return;
    }
    m_buffer += Concat(std::quoted(Concat(guard, text), '"', '"'));
}

void
CsvFile::Put(double number)
{
    m_buffer += Concat(std::setprecision(12), number);
}

void
CsvFile::Put(Nanos time)
{
    Put(time.count());
}

void
CsvFile::EndRow()
{
    m_buffer.back() = '\n';
    if (constexpr std::size_t BLOCK = 1 << 16; m_buffer.size() >= BLOCK)
    {
        m_file << m_buffer;
        m_buffer.clear();
    }
}

void
CsvFile::Close()
{
    m_file << m_buffer;
    m_buffer.clear();
    m_file.close();
    if (!m_file)
    {
        Refuse(m_path, ": could not be written in full; is the disk full?");
    }
}

} // namespace ns3::ft
