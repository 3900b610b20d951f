// SPDX-License-Identifier: GPL-2.0-only

#include "ft-result-folder.h"

#include "ns3/ft-error.h"
#include "ns3/ft-input-files.h"
#include "ns3/ft-own-files.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

namespace ns3::ft
{

namespace
{

namespace fs = std::filesystem;

/** The summary marks a whole run: it goes first and comes last. */
constexpr const char* SUMMARY = "summary.json";
constexpr const char* RECORD = ".written";
/** In the staging folder, the names that the run may write there, for whoever clears up a kill. */
constexpr const char* RESERVED = ".fault-tolerance-run";
constexpr const char* ADVICE = "; move it away, or choose another folder";

template <typename Action>
void
Writing(const fs::path& folder, Action action)
{
    try
    {
        action();
    }
    catch (const fs::filesystem_error& error)
    {
        Refuse(folder.string(), ": cannot be written: ", error.code().message());
    }
}

/** Takes away what was drawn of the last run. */
void
RemoveReport(const fs::path& report)
{
    const OwnFiles drawn = OwnFiles::OfReport(report);
    std::error_code staysPut;
    const fs::path record = report / drawn.GetRecordName();
    if (!fs::exists(record, staysPut) || drawn.IsForeign(drawn.GetRecordName()))
    {
        return;
    }
    for (const auto& [name, fingerprint] : drawn.Get())
    {
        fs::remove(report / name);
    }
    fs::remove(record);
    if (!fs::is_symlink(report))
    {
        fs::remove(report, staysPut);
    }
}

} // namespace

ResultFolder::ResultFolder(const std::string& path, const Names& names)
    : m_path(path),
      m_staging(m_path / ".unfinished")
{
    try
    {
        Writing(m_path, [&] { Open(names); });
    }
    catch (const InputError&)
    {
        Close();
        throw;
    }
}

ResultFolder::~ResultFolder()
{
    Close();
}

void
ResultFolder::Open(const Names& names)
{
    m_created = fs::create_directories(m_path);
    m_lock = open(m_path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    // Some cluster file systems have no locks; only a lock that is held is a reason to stop.
    if (flock(m_lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    {
        Refuse(m_path.string(), ": another run is writing there");
    }
    ClearKilledRun();
    Names all = {SUMMARY, RECORD};
    all.insert(names.begin(), names.end());
    Reserve(all);
}

void
ResultFolder::Close()
{
    std::error_code staysPut;
    for (const std::string& name : m_reserved)
    {
        fs::remove(m_staging / name, staysPut);
    }
    if (!m_reserved.empty())
    {
        fs::remove(m_staging / RESERVED, staysPut);
        fs::remove(m_staging, staysPut);
    }
    if (m_created)
    {
        // It is empty, and so goes, only if the run was refused.
        fs::remove(m_path, staysPut);
    }
    close(m_lock);
}

void
ResultFolder::ClearKilledRun() const
{
    const fs::file_status status = fs::symlink_status(m_staging);
    if (!fs::exists(status))
    {
        return;
    }
    if (!fs::is_directory(status))
    {
        Refuse(m_staging.string(), ": fault-tolerance did not write this file", ADVICE);
    }
    Names reserved = {RESERVED};
    std::ifstream list(m_staging / RESERVED);
    for (std::string name; std::getline(list, name);)
    {
        reserved.insert(name);
    }
    const std::vector<fs::directory_entry> left(fs::directory_iterator(m_staging), {});
    for (const fs::directory_entry& entry : left)
    {
        const bool listed = reserved.count(entry.path().filename().string()) > 0 &&
                            fs::is_regular_file(entry.symlink_status());
        if (InputFiles::Contains(entry.path().string()))
        {
            Refuse(entry.path().string(), ": this run reads the file", ADVICE);
        }
        if (!listed && !OwnFiles::LooksReleased(entry.path()))
        {
            Refuse(entry.path().string(), ": fault-tolerance did not write this file", ADVICE);
        }
    }
    for (const fs::directory_entry& entry : left)
    {
        if (entry.path().filename() != RESERVED)
        {
            fs::remove(entry.path());
        }
    }
    fs::remove(m_staging / RESERVED);
}

std::string
ResultFolder::FindObstacle(const Names& names) const
{
    const OwnFiles last = OwnFiles::OfRun(m_path);
    for (const std::string& name : names)
    {
        if (last.IsForeign(name))
        {
            return Concat((m_path / name).string(),
                          last.WasWritten(name)
                              ? ": this file was changed after fault-tolerance wrote it"
                              : ": fault-tolerance did not write this file");
        }
    }
    for (const auto& [name, fingerprint] : last.Get())
    {
        if (InputFiles::Contains((m_path / name).string()))
        {
            return Concat((m_path / name).string(), ": this run reads the file");
        }
    }
    return "";
}

void
ResultFolder::Reserve(const Names& names)
{
    Writing(m_path, [&] {
        if (const std::string obstacle = FindObstacle(names); !obstacle.empty())
        {
            Refuse(obstacle, ADVICE);
        }
        fs::create_directory(m_staging);
    });
    std::ofstream list(m_staging / RESERVED, std::ios::app);
    for (const std::string& name : names)
    {
        m_reserved.insert(name);
        list << name << '\n';
    }
    if (!list.flush())
    {
        Refuse(m_path.string(), ": cannot be written; is the disk full?");
    }
}

std::string
ResultFolder::GetStagingPath() const
{
    return m_staging.string();
}

ResultFolder::Names
ResultFolder::StageSummary(const std::string& summary) const
{
    Names names;
    for (const fs::directory_entry& entry : fs::directory_iterator(m_staging))
    {
        names.insert(entry.path().filename().string());
    }
    names.erase(RESERVED);
    auto json = nlohmann::ordered_json::parse(summary);
    json["files"] = names;
    std::ofstream file(m_staging / SUMMARY, std::ios::binary);
    file << json.dump(2) << '\n';
    file.close();
    if (!file)
    {
        Refuse(m_path.string(), ": the summary could not be written; is the disk full?");
    }
    names.insert(SUMMARY);
    return names;
}

void
ResultFolder::Publish(const Names& names) const
{
    const auto record = [&](const std::multimap<std::string, std::string>& fingerprints) {
        OwnFiles::WriteRecord(m_staging / RECORD, fingerprints);
        fs::rename(m_staging / RECORD, m_path / RECORD);
    };
    std::multimap<std::string, std::string> fresh;
    for (const std::string& name : names)
    {
        fresh.emplace(name, OwnFiles::Fingerprint(m_staging / name));
    }
    // Both runs are on record while the files change, so a kill leaves none unaccounted for.
    const OwnFiles last = OwnFiles::OfRun(m_path);
    auto both = fresh;
    both.insert(last.Get().begin(), last.Get().end());
    record(both);

    RemoveReport(m_path / "report");
    fs::remove(m_path / SUMMARY);
    for (const auto& [name, fingerprint] : last.Get())
    {
        fs::remove(m_path / name);
    }
    for (const std::string& name : names)
    {
        if (name != SUMMARY)
        {
            fs::rename(m_staging / name, m_path / name);
        }
    }
    fs::rename(m_staging / SUMMARY, m_path / SUMMARY);
    record(fresh);
    for (const std::string& name : names)
    {
        InputFiles::NoteOutput((m_path / name).string());
    }
}

fs::path
ResultFolder::SetAside() const
{
    fs::path aside;
    for (int number = 1; aside.empty() || fs::exists(fs::symlink_status(aside)); ++number)
    {
        aside = m_path / Concat("run-", number);
    }
    fs::rename(m_staging, aside);
    fs::remove(aside / RESERVED);
    return aside;
}

void
ResultFolder::Commit(const std::string& summary)
{
    Writing(m_path, [&] {
        const Names names = StageSummary(summary);
        Names needed = names;
        needed.insert(RECORD);
        if (const std::string obstacle = FindObstacle(needed); !obstacle.empty())
        {
            Refuse(obstacle, ", so it stays, and the results are in ", SetAside().string());
        }
        Publish(names);
    });
}

} // namespace ns3::ft
