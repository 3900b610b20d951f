// SPDX-License-Identifier: GPL-2.0-only

#include "ft-journal.h"

#include <queue>
#include <utility>

namespace ns3::ft
{

void
Journal::Merge()
{
    const std::vector<std::string> shared = Ranks::Share(std::exchange(m_notes, {}));
    std::vector<std::string_view> unread(shared.begin(), shared.end());
    using Head = std::tuple<Nanos, uint32_t, std::size_t>;
    std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
    const auto readHead = [&](std::size_t rank) {
        if (!unread[rank].empty())
        {
            heads.push(Head{Take<Nanos>(unread[rank]), Take<uint32_t>(unread[rank]), rank});
        }
    };
    for (std::size_t rank = 0; rank < unread.size(); ++rank)
    {
        readHead(rank);
    }
    while (!heads.empty())
    {
        const auto [time, route, rank] = heads.top();
        heads.pop();
        m_players.at(route)(time, unread[rank]);
        readHead(rank);
    }
}

} // namespace ns3::ft
