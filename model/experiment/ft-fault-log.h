// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FAULT_LOG_H
#define FT_FAULT_LOG_H

#include "ns3/ft-csv-file.h"
#include "ns3/ft-fault-plan.h"

namespace ns3::ft
{

/** Writes injected.csv: the faults that struck, as a schedule that makes them strike again. */
class FaultLog
{
  public:
    /** The cells of a resolved fault, with a line end after each. */
    static std::string ToRow(const PlannedFault& fault, const FaultNames& names);

    void Open(const std::string& folder);
    /** Takes the rows in the order in which they strike. */
    void Add(Nanos now, const std::string& row);
    void Close();

  private:
    std::optional<CsvFile> m_file;
};

} // namespace ns3::ft

#endif // FT_FAULT_LOG_H
