// SPDX-License-Identifier: GPL-2.0-only

#include "ft-result-folder.h"

#include "ns3/ft-error.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>

namespace ns3::ft
{

namespace
{

namespace fs = std::filesystem;

/** Every file that a run may write. The summary marks a whole run: it goes first and comes last. */
constexpr std::array RESULT_FILES = {"summary.json",
                                     "events.csv",
                                     "table1.csv",
                                     "compare.csv",
                                     "study.csv",
                                     "tree.dot",
                                     "dedicated.pcap",
                                     "lan.pcap",
                                     "wan.pcap"};

} // namespace

ResultFolder::ResultFolder(const std::string& path)
    : m_path(path),
      m_staging(m_path / ".unfinished")
{
    try
    {
        fs::create_directories(m_path);
        for (const char* name : RESULT_FILES)
        {
            if (fs::is_directory(m_path / name))
            {
                Refuse(path, ": cannot be written: ", name, " in it is a folder");
            }
        }
        m_lock = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        // Some cluster file systems have no locks; only a lock that is held is a reason to stop.
        if (flock(m_lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        {
            close(m_lock);
            Refuse(path, ": another run is writing there");
        }
        fs::remove_all(m_staging);
        fs::create_directory(m_staging);
    }
    catch (const fs::filesystem_error& error)
    {
        close(m_lock);
        Refuse(path, ": cannot be written: ", error.code().message());
    }
}

ResultFolder::~ResultFolder()
{
    std::error_code ignored;
    fs::remove_all(m_staging, ignored);
    close(m_lock);
}

std::string
ResultFolder::GetStagingPath() const
{
    return m_staging.string();
}

void
ResultFolder::Commit(const std::string& summary)
{
    std::ofstream file(m_staging / RESULT_FILES[0], std::ios::binary);
    file << summary;
    file.close();
    if (!file)
    {
        Refuse(m_path.string(), ": the summary could not be written; is the disk full?");
    }
    try
    {
        for (const char* name : RESULT_FILES)
        {
            fs::remove(m_path / name);
        }
        for (auto name = RESULT_FILES.rbegin(); name != RESULT_FILES.rend(); ++name)
        {
            if (fs::exists(m_staging / *name))
            {
                fs::rename(m_staging / *name, m_path / *name);
            }
        }
    }
    catch (const fs::filesystem_error& error)
    {
        Refuse(m_path.string(), ": cannot be written: ", error.code().message());
    }
}

} // namespace ns3::ft
