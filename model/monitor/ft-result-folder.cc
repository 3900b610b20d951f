// SPDX-License-Identifier: GPL-2.0-only

#include "ft-result-folder.h"

#include "ns3/ft-error.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <set>

namespace ns3::ft
{

namespace
{

namespace fs = std::filesystem;

using Json = nlohmann::ordered_json;

/** The summary marks a whole run: it goes first and comes last. */
constexpr const char* SUMMARY = "summary.json";

/** The files of the run in a folder, by its summary's word. */
std::vector<fs::path>
ListLastRun(const fs::path& folder)
{
    const Json summary = Json::parse(std::ifstream(folder / SUMMARY), nullptr, false);
    std::vector<fs::path> names;
    for (const Json& name : summary.is_object() ? summary.value("files", Json()) : Json())
    {
        if (name.is_string())
        {
            names.push_back(fs::path(name.get<std::string>()).filename());
        }
    }
    return names;
}

/** Takes away what was drawn of the last run. The report lists its own files. */
void
RemoveReport(const fs::path& folder)
{
    const fs::path report = folder / "report";
    std::ifstream list(report / ".drawn");
    if (!list)
    {
        return;
    }
    for (std::string name; std::getline(list, name);)
    {
        if (const fs::path file = report / fs::path(name).filename(); !fs::is_directory(file))
        {
            fs::remove(file);
        }
    }
    fs::remove(report / ".drawn");
    if (fs::is_empty(report))
    {
        fs::remove(report);
    }
}

} // namespace

ResultFolder::ResultFolder(const std::string& path)
    : m_path(path),
      m_staging(m_path / ".unfinished")
{
    try
    {
        fs::create_directories(m_path);
        for (const char* name : {SUMMARY, "events.csv"})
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
    try
    {
        std::set<std::string> names;
        for (const fs::directory_entry& entry : fs::directory_iterator(m_staging))
        {
            names.insert(entry.path().filename().string());
        }
        Json json = Json::parse(summary);
        json["files"] = names;
        std::ofstream file(m_staging / SUMMARY, std::ios::binary);
        file << json.dump(2) << '\n';
        file.close();
        if (!file)
        {
            Refuse(m_path.string(), ": the summary could not be written; is the disk full?");
        }

        RemoveReport(m_path);
        std::vector<fs::path> outdated = ListLastRun(m_path);
        outdated.insert(outdated.begin(), SUMMARY);
        outdated.insert(outdated.end(), names.begin(), names.end());
        for (const fs::path& name : outdated)
        {
            if (!fs::is_directory(m_path / name))
            {
                fs::remove(m_path / name);
            }
        }
        for (const std::string& name : names)
        {
            fs::rename(m_staging / name, m_path / name);
        }
        fs::rename(m_staging / SUMMARY, m_path / SUMMARY);
    }
    catch (const fs::filesystem_error& error)
    {
        Refuse(m_path.string(), ": cannot be written: ", error.code().message());
    }
}

} // namespace ns3::ft
