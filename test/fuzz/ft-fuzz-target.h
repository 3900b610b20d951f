// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FUZZ_TARGET_H
#define FT_FUZZ_TARGET_H

#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ns3::ft
{

/** A parser under test, and valid inputs to start from. */
struct FuzzTarget
{
    /** Whether the parser took the input. Any exception is a finding. */
    bool (*run)(std::string_view input);
    std::vector<std::string> seeds;
};

using FuzzTargets = std::map<std::string, FuzzTarget>;

FuzzTargets GetReaderTargets();
FuzzTargets GetPacketTargets();

inline FuzzTargets
GetFuzzTargets()
{
    FuzzTargets targets = GetReaderTargets();
    targets.merge(GetPacketTargets());
    return targets;
}

/** Makes a broken promise a finding. */
inline void
Demand(bool holds, const char* promise)
{
    if (!holds)
    {
        throw std::logic_error(promise);
    }
}

} // namespace ns3::ft

#endif // FT_FUZZ_TARGET_H
