// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CONVERGENCE_LOG_H
#define FT_CONVERGENCE_LOG_H

#include "ns3/ft-csv-file.h"

#include <cstdint>

namespace ns3::ft
{

/**
 * Writes convergence.csv: how many nodes of an election are wrong, over time.
 *
 * Rows are about 0.5% of the time since the episode began apart, and its first and last counts are
 * always there. So an episode takes a few thousand rows at most.
 */
class ConvergenceLog
{
  public:
    /** The counts from a time on. */
    struct Sample
    {
        Nanos time{};
        uint32_t wrongLeaders = 0;
        uint32_t wrongNodes = 0; //!< in leader or in distance
    };

    explicit ConvergenceLog(const std::string& path);

    /** Comes before any update. */
    void StartEpisode(const Sample& sample);
    void Update(const Sample& sample);
    /** Throws an InputError if the file could not be written in full. */
    void Close();

  private:
    void WriteLatest();

    CsvFile m_file;
    std::optional<Sample> m_latest;
    Nanos m_start{};
    Nanos m_due{}; //!< the counts that hold at this time get a row
};

} // namespace ns3::ft

#endif // FT_CONVERGENCE_LOG_H
