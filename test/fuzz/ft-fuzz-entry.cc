// SPDX-License-Identifier: GPL-2.0-only

// libFuzzer's entry points. It leaves flags with two dashes to us:
//   ft-fuzz --target=NAME CORPUS...   fuzzes one target
//   ft-fuzz --seeds=FOLDER            writes each target's seeds to FOLDER/NAME

#include "ft-fuzz-target.h"

#include <filesystem>
#include <fstream>
#include <iostream>

using namespace ns3::ft;

namespace
{

bool (*g_run)(std::string_view) = nullptr;

void
WriteSeeds(const FuzzTargets& targets, const std::filesystem::path& folder)
{
    for (const auto& [name, target] : targets)
    {
        std::filesystem::create_directories(folder / name);
        for (std::size_t i = 0; i < target.seeds.size(); ++i)
        {
            std::ofstream(folder / name / ("seed-" + std::to_string(i)), std::ios::binary)
                << target.seeds[i];
        }
    }
}

} // namespace

extern "C" int
LLVMFuzzerInitialize(const int* argc, char*** argv)
{
    const FuzzTargets targets = GetFuzzTargets();
    const std::string flag = *argc > 1 ? (*argv)[1] : "";
    const std::string value = flag.substr(flag.find('=') + 1);
    if (flag == "--seeds=" + value)
    {
        WriteSeeds(targets, value);
        std::exit(0);
    }
    if (flag != "--target=" + value || targets.count(value) == 0)
    {
        std::cerr << "error: start with --seeds=FOLDER or --target=NAME; the targets are:";
        for (const auto& [name, target] : targets)
        {
            std::cerr << ' ' << name;
        }
        std::cerr << '\n';
        std::exit(1);
    }
    g_run = targets.at(value).run;
    return 0;
}

extern "C" int
LLVMFuzzerTestOneInput(const uint8_t* data, std::size_t size)
{
    g_run({reinterpret_cast<const char*>(data), size});
    return 0;
}
