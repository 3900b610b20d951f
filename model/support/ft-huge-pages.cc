// SPDX-License-Identifier: GPL-2.0-only

#include "ft-huge-pages.h"

#if __has_include(<linux/mman.h>)
#include <linux/mman.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <cstddef>
#include <memory>
#include <utility>

namespace ns3::ft
{

#ifdef MADV_COLLAPSE

namespace
{

constexpr std::size_t HUGE_PAGE = 2 << 20;
constexpr std::ptrdiff_t WORTHWHILE_GROWTH = 64 << 20;

void* g_advisedEnd = sbrk(0);

} // namespace

void
PreferHugePages()
{
    void* const end = sbrk(0);
    const std::ptrdiff_t growth = static_cast<char*>(end) - static_cast<char*>(g_advisedEnd);
    if (growth >= WORTHWHILE_GROWTH)
    {
        void* start = std::exchange(g_advisedEnd, end);
        std::size_t length = growth;
        std::align(HUGE_PAGE, HUGE_PAGE, start, length);
        madvise(start, length / HUGE_PAGE * HUGE_PAGE, MADV_COLLAPSE);
    }
}

#else

void
PreferHugePages()
{
}

#endif

} // namespace ns3::ft
