// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RESULT_FOLDER_H
#define FT_RESULT_FOLDER_H

#include <filesystem>
#include <string>

namespace ns3::ft
{

/**
 * A folder of results that never holds half a file, or files of two runs.
 *
 * A run writes into a hidden folder inside it. Commit takes away the files that the last
 * summary.json lists and the report drawn of them, and moves the new ones in, summary.json last.
 * Other files in the folder are left alone.
 */
class ResultFolder
{
  public:
    /** Creates and locks the folder. Throws an InputError if it cannot be written or is in use. */
    explicit ResultFolder(const std::string& path);
    /** Drops what was not committed. */
    ~ResultFolder();
    ResultFolder(const ResultFolder&) = delete;
    ResultFolder& operator=(const ResultFolder&) = delete;

    /** Where the run's files are to be written. */
    std::string GetStagingPath() const;
    /** Writes summary.json, and publishes the run. */
    void Commit(const std::string& summary);

  private:
    std::filesystem::path m_path;
    std::filesystem::path m_staging;
    int m_lock = -1;
};

} // namespace ns3::ft

#endif // FT_RESULT_FOLDER_H
