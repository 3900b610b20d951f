// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RESULT_FOLDER_H
#define FT_RESULT_FOLDER_H

#include <filesystem>
#include <set>
#include <string>

namespace ns3::ft
{

/**
 * A folder of results that never holds half a file, or files of two runs.
 *
 * A run writes into a hidden folder inside it. Commit takes away the last run's files and the
 * report drawn of them, and moves the new ones in, summary.json last. A file that this module did
 * not write, that was changed since, or that the run has read, is never replaced or removed.
 */
class ResultFolder
{
  public:
    using Names = std::set<std::string>;

    /**
     * Creates and locks the folder, and reserves summary.json and the other names. Throws an
     * InputError if it cannot be written or is in use.
     */
    ResultFolder(const std::string& path, const Names& names);
    /** Drops what was not committed. */
    ~ResultFolder();
    ResultFolder(const ResultFolder&) = delete;
    ResultFolder& operator=(const ResultFolder&) = delete;

    /**
     * Announces files, which must be done before the run and before they are written. Throws an
     * InputError if one would take the place of a file that must stay.
     */
    void Reserve(const Names& names);
    /** Where the run's files are to be written. */
    std::string GetStagingPath() const;
    /**
     * Writes summary.json, and publishes the run. If a file has come into its way meanwhile, the
     * run goes to a new folder inside this one, and an InputError says so.
     */
    void Commit(const std::string& summary);

  private:
    void Open(const Names& names);
    void ClearKilledRun() const;
    std::string FindObstacle(const Names& names) const;
    Names StageSummary(const std::string& summary) const;
    void Publish(const Names& names) const;
    std::filesystem::path SetAside() const;
    void Close();

    std::filesystem::path m_path;
    std::filesystem::path m_staging;
    Names m_reserved; //!< empty until the staging folder is this run's
    int m_lock = -1;
    bool m_created = false;
};

} // namespace ns3::ft

#endif // FT_RESULT_FOLDER_H
