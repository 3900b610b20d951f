// SPDX-License-Identifier: GPL-2.0-only

#include "ft-csv-file.h"

#include "ns3/ft-error.h"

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
    std::string cell(text.substr(0, 1).find_first_of("=+-@\t\r\n'") == 0 ? "'" : "");
    cell += text;
    // Some spreadsheets also split at semicolons and tabs.
    m_row += cell.find_first_of(",;\t\"\r\n") == std::string::npos
                 ? cell
                 : Concat(std::quoted(cell, '"', '"'));
}

void
CsvFile::Put(double number)
{
    m_row += Concat(std::setprecision(12), number);
}

void
CsvFile::Put(Nanos time)
{
    Put(time.count());
}

void
CsvFile::EndRow()
{
    m_row += '\n';
    m_file << m_row;
    m_row.clear();
}

void
CsvFile::Close()
{
    m_file.close();
    if (!m_file)
    {
        Refuse(m_path, ": could not be written in full; is the disk full?");
    }
}

} // namespace ns3::ft
