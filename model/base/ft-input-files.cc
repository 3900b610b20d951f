// SPDX-License-Identifier: GPL-2.0-only

#include "ft-input-files.h"

#include <filesystem>
#include <map>

namespace ns3::ft
{

namespace
{

/** Whether each file is an input. */
std::map<std::string, bool>&
GetPaths()
{
    static std::map<std::string, bool> paths;
    return paths;
}

/** Empty for what has no place in a folder, such as a pipe. */
std::string
Resolve(const std::string& path)
{
    std::error_code missing;
    return std::filesystem::canonical(path, missing).string();
}

} // namespace

void
InputFiles::Note(const std::string& path)
{
    GetPaths().emplace(Resolve(path), true);
}

void
InputFiles::NoteOutput(const std::string& path)
{
    GetPaths()[Resolve(path)] = false;
}

bool
InputFiles::Contains(const std::string& path)
{
    const auto found = GetPaths().find(Resolve(path));
    return found != GetPaths().end() && found->second && !found->first.empty();
}

void
InputFiles::Forget()
{
    GetPaths().clear();
}

} // namespace ns3::ft
