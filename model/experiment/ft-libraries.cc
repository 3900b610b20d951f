// SPDX-License-Identifier: GPL-2.0-only

#include "ft-libraries.h"

#include "ns3/ft-cells.h"
#include "ns3/ft-input-files.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/split.hpp>
#include <dlfcn.h>

#include <filesystem>

namespace ns3::ft
{

namespace
{

void
Load(const std::string& path)
{
    if (std::error_code unknown; !std::filesystem::is_regular_file(path, unknown))
    {
        Refuse("no such library", StartsWithNumber(path) ? "" : ", and not a share such as 30%");
    }
    InputFiles::Note(path);
    // Python keeps this library's symbols to itself, and one that is not linked to it needs them.
    if (Dl_info own{}; dladdr(reinterpret_cast<void*>(&LoadLibraries), &own) != 0)
    {
        dlopen(own.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
    }
    if (dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW) == nullptr)
    {
        Refuse("not a library that was built against this release: ", dlerror());
    }
}

} // namespace

std::vector<std::string>
LoadLibraries(const std::vector<std::string>& arguments)
{
    std::vector<std::string> others;
    std::vector<std::string> libraries;
    for (const std::string& argument : arguments)
    {
        const std::size_t start = argument.find_first_not_of('-');
        const std::size_t equals = argument.find('=');
        const std::string name =
            start > 0 && equals < argument.size() - 1 ? argument.substr(start, equals - start) : "";
        if (name != "load" && name != "library")
        {
            others.push_back(argument);
            continue;
        }
        const std::string text = argument.substr(equals + 1);
        std::error_code unknown;
        const bool isOneFile = std::filesystem::is_regular_file(text, unknown);
        std::vector<std::string> items;
        std::vector<std::string> share;
        for (const std::string& item :
             boost::split(items, text, [=](char c) { return c == ',' && !isOneFile; }))
        {
            if (name == "load" && StartsWithNumber(item) &&
                item.find_first_not_of("0123456789.+-eE% ") == std::string::npos)
            {
                share.push_back(item);
                continue;
            }
            At(Concat("--", name, '=', item), [&] { Load(item); });
            libraries.push_back(item);
        }
        if (!share.empty())
        {
            others.push_back("--load=" + boost::join(share, ","));
        }
    }
    if (!libraries.empty())
    {
        others.push_back("--library=" + boost::join(libraries, ","));
    }
    return others;
}

} // namespace ns3::ft
