// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_JSON_RECORDS_H
#define FT_JSON_RECORDS_H

#include "ns3/ft-cells.h"

#include <set>

namespace ns3::ft
{

/** Receives the key of a list, which is empty for the outermost, and an item's line and fields. */
using RecordHandler =
    std::function<void(const std::string& list, std::size_t line, Fields& fields)>;

/**
 * Reads JSON that is a list of records, or an object with such lists, without building a tree of it
 * all. Gives that object's keys in lower case. An InputError from the handler gets the item's line.
 */
std::set<std::string> ReadJsonRecords(std::string_view text,
                                      const std::string& fileName,
                                      const RecordHandler& handler);

} // namespace ns3::ft

#endif // FT_JSON_RECORDS_H
