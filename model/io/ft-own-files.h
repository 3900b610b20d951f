// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_OWN_FILES_H
#define FT_OWN_FILES_H

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace ns3::ft
{

/**
 * Tells the files that this module wrote into a folder, and that nobody has changed, from all
 * others. Only those may be replaced or removed.
 *
 * The folder has a record with a fingerprint of each. Folders of releases 0.1.0 and 0.2.0 have only
 * a list of names, so there a file must also begin as that release began it. own_files.py keeps
 * records of the same form.
 */
class OwnFiles
{
  public:
    /** The files of the run in a result folder. */
    static OwnFiles OfRun(const std::filesystem::path& folder);
    /** The files in a report's folder. */
    static OwnFiles OfReport(const std::filesystem::path& folder);
    /** Whether releases 0.1.0 and 0.2.0 wrote files that have this one's name and beginning. */
    static bool LooksReleased(const std::filesystem::path& file);

    /** The files that are in the folder as they were written, with their fingerprints. */
    const std::map<std::string, std::string>& Get() const;
    /** Whether the folder has something of this name that is not ours. */
    bool IsForeign(const std::string& name) const;
    /** Whether a file of this name was written, whatever has become of it. */
    bool WasWritten(const std::string& name) const;
    /** The name of the record. */
    const std::string& GetRecordName() const;

    /** The size and a CRC-32, which past 16 MiB covers the first and the last 8. */
    static std::string Fingerprint(const std::filesystem::path& file);
    /** Writes a record. A name may have several fingerprints, while it is being replaced. */
    static void WriteRecord(const std::filesystem::path& record,
                            const std::multimap<std::string, std::string>& fingerprints);

  private:
    OwnFiles(std::filesystem::path folder, std::string recordName);
    bool ReadRecord();
    void AdoptReleased(const std::string& list, const std::set<std::string>& names);

    std::filesystem::path m_folder;
    std::string m_recordName;
    bool m_ownsRecord = false;
    std::set<std::string> m_written;
    std::map<std::string, std::string> m_intact;
};

} // namespace ns3::ft

#endif // FT_OWN_FILES_H
