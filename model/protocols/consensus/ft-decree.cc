// SPDX-License-Identifier: GPL-2.0-only

#include "ft-decree.h"

#include "ns3/ft-bytes.h"

#include <algorithm>

namespace ns3::ft
{

namespace
{

constexpr uint64_t WITH_VALUE = 1;
constexpr uint64_t WITHOUT_VALUE = 2;

} // namespace

Incarnation
Decree::GetVoter(uint32_t rank) const
{
    const auto found =
        std::ranges::find_if(voters, [rank](const auto& voter) { return voter.first == rank; });
    return found != voters.end() ? found->second : 0;
}

std::string
Decree::Encode() const
{
    std::string bytes;
    AppendNumber(bytes, value ? WITH_VALUE : WITHOUT_VALUE);
    AppendNumber(bytes, leaders.size());
    for (const uint32_t rank : leaders)
    {
        AppendNumber(bytes, rank);
    }
    AppendNumber(bytes, voters.size());
    for (const auto& [rank, incarnation] : voters)
    {
        AppendNumber(bytes, rank);
        AppendNumber(bytes, incarnation);
    }
    AppendNumber(bytes, oldestNeeded);
    return value ? bytes + *value : bytes;
}

std::optional<Decree>
Decree::Decode(std::string_view bytes, uint32_t size)
{
    ByteReader reader(bytes);
    const uint64_t kind = reader.TakeNumber();
    bool valid = kind == WITH_VALUE || kind == WITHOUT_VALUE;
    const auto takeBelow = [&](uint64_t limit) {
        const uint64_t number = reader.TakeNumber();
        valid = valid && number < limit;
        return static_cast<uint32_t>(valid ? number : 0);
    };
    Decree decree;
    for (uint32_t left = takeBelow(size + 1); left > 0; --left)
    {
        const uint32_t rank = takeBelow(size);
        valid = valid && std::ranges::count(decree.leaders, rank) == 0;
        decree.leaders.push_back(rank);
    }
    decree.voters.resize(takeBelow(size + 1));
    for (auto& [rank, incarnation] : decree.voters)
    {
        rank = takeBelow(size);
        incarnation = takeBelow(UINT32_MAX);
    }
    decree.oldestNeeded = reader.TakeNumber();
    if (kind == WITH_VALUE)
    {
        decree.value = reader.GetRest();
    }
    return valid && !reader.HasFailed() ? std::optional(std::move(decree)) : std::nullopt;
}

} // namespace ns3::ft
