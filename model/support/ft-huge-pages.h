// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_HUGE_PAGES_H
#define FT_HUGE_PAGES_H

namespace ns3::ft
{

/**
 * Asks Linux to move a large heap onto huge pages, as far as it has grown since the last call.
 * Each period touches every host, so a large run otherwise waits for page tables. It is only a
 * hint, and changes no result.
 */
void PreferHugePages();

} // namespace ns3::ft

#endif // FT_HUGE_PAGES_H
