// SPDX-License-Identifier: GPL-2.0-only

#include "ft-own-files.h"

#include "ns3/ft-error.h"

#include <boost/crc.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <fstream>
#include <regex>
#include <utility>

namespace ns3::ft
{

namespace
{

namespace fs = std::filesystem;

constexpr const char* HEADING = "# fault-tolerance wrote these files, and may replace them.";

/** A link is never ours, whatever it leads to. */
bool
IsPlainFile(const fs::path& path)
{
    std::error_code unknown;
    return fs::is_regular_file(fs::symlink_status(path, unknown));
}

std::string
ReadPart(const fs::path& path, std::uintmax_t start, std::size_t most)
{
    std::ifstream file(path, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(start));
    std::string bytes(most, '\0');
    file.read(bytes.data(), static_cast<std::streamsize>(most));
    bytes.resize(file.gcount());
    return bytes;
}

/** The names that a summary of this module lists, and its own; none for any other file. */
std::set<std::string>
ListSummary(const fs::path& path)
{
    using Json = nlohmann::json;
    const Json summary =
        IsPlainFile(path) ? Json::parse(std::ifstream(path), nullptr, false) : Json();
    if (!summary.contains("format") || !summary.contains("files") ||
        !summary.contains("versions") || !summary["versions"].contains("fault-tolerance"))
    {
        return {};
    }
    std::set<std::string> names = {path.filename().string()};
    for (const Json& name : summary["files"])
    {
        if (name.is_string())
        {
            names.insert(name.get<std::string>());
        }
    }
    return names;
}

/** How a file of releases 0.1.0 and 0.2.0 begins; empty if they wrote none of that name. */
std::string
GetReleasedBeginning(const std::string& name)
{
    static const std::string FIGURE =
        "(topology|timeline|detection|consensus|tree|convergence|tradeoff|table1)";
    static const std::array<std::pair<std::string, std::string>, 15> BEGINNINGS = {{
        {"summary\\.json", "{\n  \"format\": 1,\n  \"versions\": {\n    \"fault-tolerance\""},
        {"events\\.csv", "time_ns,node,event,subject,value\n"},
        {"vertices\\.csv", "vertex,id,label,latitude,longitude\n"},
        {"links\\.csv", "a,b,delay_ns,bits_per_second"},
        {"messages\\.csv", "time_ns,event,sender,receiver,kind,round\n"},
        {"convergence\\.csv", "time_ns,wrong_leaders,wrong_nodes\n"},
        {"compare\\.csv", "detector,setting,best,"},
        {"table1\\.csv", "detector,coordinator_delay_ms,consensus_ms,"},
        {"variants\\.csv", "algorithm,detector,coordinator_delay_ms,"},
        {"tree\\.dot", "digraph tree {\n"},
        {"(dedicated|lan|wan)(-radio|-ppp|-ethernet)?\\.pcap", "\xd4\xc3\xb2\xa1"},
        {FIGURE + "\\.png", "\x89PNG"},
        {FIGURE + "\\.pdf", "%PDF"},
        {"index\\.html",
         "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
         "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src"},
        {"\\.drawn", "index.html\n"},
    }};
    for (const auto& [pattern, beginning] : BEGINNINGS)
    {
        if (std::regex_match(name, std::regex(pattern)))
        {
            return beginning;
        }
    }
    return "";
}

} // namespace

OwnFiles::OwnFiles(fs::path folder, std::string recordName)
    : m_folder(std::move(folder)),
      m_recordName(std::move(recordName))
{
}

OwnFiles
OwnFiles::OfRun(const fs::path& folder)
{
    OwnFiles files(folder, ".written");
    if (!files.ReadRecord())
    {
        files.AdoptReleased("summary.json", ListSummary(folder / "summary.json"));
    }
    return files;
}

OwnFiles
OwnFiles::OfReport(const fs::path& folder)
{
    OwnFiles files(folder, ".drawn");
    if (!files.ReadRecord() && LooksReleased(folder / ".drawn"))
    {
        std::ifstream list(folder / ".drawn");
        std::set<std::string> names;
        for (std::string name; std::getline(list, name);)
        {
            names.insert(name);
        }
        files.m_ownsRecord = std::ranges::none_of(names, [](const auto& name) {
            return GetReleasedBeginning(name).empty();
        });
        files.AdoptReleased(".drawn", files.m_ownsRecord ? names : std::set<std::string>());
    }
    return files;
}

bool
OwnFiles::ReadRecord()
{
    if (!IsPlainFile(m_folder / m_recordName))
    {
        return false;
    }
    std::ifstream record(m_folder / m_recordName);
    std::string name;
    m_ownsRecord = std::getline(record, name) && name == HEADING;
    for (std::string fingerprint;
         m_ownsRecord && record >> fingerprint && std::getline(record.ignore(), name);)
    {
        m_written.insert(name);
        if (!name.contains('/') && IsPlainFile(m_folder / name) &&
            Fingerprint(m_folder / name) == fingerprint)
        {
            m_intact[name] = fingerprint;
        }
    }
    return m_ownsRecord;
}

void
OwnFiles::AdoptReleased(const std::string& list, const std::set<std::string>& names)
{
    // The list was written last. The margin is for a copy that did not keep the times.
    constexpr std::chrono::minutes MARGIN(10);
    for (const std::string& name : names)
    {
        m_written.insert(name);
        const fs::path file = m_folder / name;
        if (!name.contains('/') && (name == list || LooksReleased(file)) &&
            fs::last_write_time(file) < fs::last_write_time(m_folder / list) + MARGIN)
        {
            m_intact[name] = Fingerprint(file);
        }
    }
}

bool
OwnFiles::LooksReleased(const fs::path& file)
{
    const std::string beginning = GetReleasedBeginning(file.filename().string());
    if (beginning.empty() || !IsPlainFile(file))
    {
        return false;
    }
    // A killed run may have written nothing yet, and an interrupted comparison has no rows.
    const std::string found = ReadPart(file, 0, beginning.size());
    return found == beginning || found.empty() || found == "\n";
}

const std::map<std::string, std::string>&
OwnFiles::Get() const
{
    return m_intact;
}

bool
OwnFiles::IsForeign(const std::string& name) const
{
    const bool ours = name == m_recordName ? m_ownsRecord : m_intact.contains(name);
    return !ours && fs::exists(fs::symlink_status(m_folder / name));
}

bool
OwnFiles::WasWritten(const std::string& name) const
{
    return m_written.contains(name);
}

const std::string&
OwnFiles::GetRecordName() const
{
    return m_recordName;
}

std::string
OwnFiles::Fingerprint(const fs::path& file)
{
    // All of a log of gigabytes would keep the user waiting after Ctrl-C.
    constexpr std::uintmax_t PART = 8 << 20;
    const std::uintmax_t size = fs::file_size(file);
    const std::uintmax_t head = std::min(size, PART);
    const std::uintmax_t tail = std::min(size - head, PART);
    boost::crc_32_type crc;
    for (const std::string& part : {ReadPart(file, 0, head), ReadPart(file, size - tail, tail)})
    {
        crc.process_bytes(part.data(), part.size());
    }
    return Concat(size, ':', std::hex, crc.checksum());
}

void
OwnFiles::WriteRecord(const fs::path& record,
                      const std::multimap<std::string, std::string>& fingerprints)
{
    std::ofstream file(record, std::ios::binary);
    file << HEADING << '\n';
    for (const auto& [name, fingerprint] : fingerprints)
    {
        file << fingerprint << ' ' << name << '\n';
    }
    file.close();
    if (!file)
    {
        Refuse(record.string(), ": could not be written in full; is the disk full?");
    }
}

} // namespace ns3::ft
