// SPDX-License-Identifier: GPL-2.0-only

#include "ft-rank-plan.h"

#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <numeric>

namespace ns3::ft
{

namespace
{

struct Plan
{
    std::vector<uint32_t> rankOfDomain;
    uint64_t mostWork = 0;
};

/** Joins the domains over the links below a delay, and deals the groups out, heaviest first. */
Plan
Deal(const std::vector<uint64_t>& work,
     const std::vector<PlannedLink>& links,
     uint32_t ranks,
     Nanos shortestCut)
{
    boost::disjoint_sets_with_storage<> groups(work.size());
    for (const PlannedLink& link : links)
    {
        if (link.delay < shortestCut)
        {
            groups.union_set(std::size_t{link.a}, std::size_t{link.b});
        }
    }
    std::vector<uint64_t> groupWork(work.size());
    for (std::size_t domain = 0; domain < work.size(); ++domain)
    {
        groupWork[groups.find_set(domain)] += work[domain];
    }
    std::vector<std::size_t> order(work.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](auto x, auto y) { return groupWork[x] > groupWork[y]; });

    std::vector<uint64_t> rankWork(ranks);
    std::vector<uint32_t> rankOfGroup(work.size());
    for (const std::size_t group : order)
    {
        const auto idlest = std::ranges::min_element(rankWork);
        *idlest += groupWork[group];
        rankOfGroup[group] = idlest - rankWork.begin();
    }
    Plan plan{{}, *std::ranges::max_element(rankWork)};
    for (std::size_t domain = 0; domain < work.size(); ++domain)
    {
        plan.rankOfDomain.push_back(rankOfGroup[groups.find_set(domain)]);
    }
    return plan;
}

} // namespace

std::vector<uint32_t>
PlanRanks(const std::vector<uint64_t>& work, std::vector<PlannedLink> links, uint32_t ranks)
{
    std::ranges::sort(links, [](auto x, auto y) { return x.delay < y.delay; });
    Plan best = Deal(work, links, ranks, Nanos(0));
    const uint64_t limit = best.mostWork + best.mostWork / 20;
    // A search by halves for the longest delay below which no link need be cut.
    for (std::size_t low = 0, high = ranks > 1 ? links.size() : 0; low < high;)
    {
        const std::size_t middle = (low + high) / 2;
        Plan plan = Deal(work, links, ranks, links[middle].delay + Nanos(1));
        if (plan.mostWork <= limit)
        {
            best = std::move(plan);
            low = middle + 1;
        }
        else
        {
            high = middle;
        }
    }
    return best.rankOfDomain;
}

} // namespace ns3::ft
