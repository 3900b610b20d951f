// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TEXT_H
#define FT_TEXT_H

#include "ns3/ft-nanos.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace ns3::ft
{

// Values and files as users write them. Whatever cannot be read throws an InputError.

/** A finite number. */
double ParseNumber(std::string_view text);

/** A number within bounds. */
double ParseNumber(std::string_view text, double least, double most);

/** A whole number within bounds; "17.0", as spreadsheets write it, is 17. */
uint32_t ParseCount(std::string_view text, uint32_t least = 0, uint32_t most = UINT32_MAX);

/** A share from 0 to 1, or a percentage such as "30%". */
double ParseShare(std::string_view text);

/** "true" or "1", or "false" or "0", in any letter case. */
bool ParseSwitch(std::string_view text);

/** A time such as "2.5s" or "0:01:30", never negative. A bare number counts in @p bareUnit. */
Nanos ParseTime(std::string_view text, Nanos bareUnit = std::chrono::seconds(1));

/** Whether ParseTime knows this unit. */
bool IsTimeUnit(std::string_view unit);

/** A time for people to read, such as "112.4 ms". */
std::string FormatTime(Nanos time);

/** A time as one would type it, such as "100ms". */
std::string FormatTimeExactly(Nanos time);

/** An instant in seconds with every digit kept, so that it can be found in the event log. */
std::string FormatInstant(Nanos time);

/** A count and its noun, such as "1 crash" or "2 crashes". */
std::string CountOf(std::size_t count, const std::string& one, const std::string& many);

/** Users' text in quotes for a message, shortened and without control characters. */
std::string Quote(std::string_view text);

/** The text without white space at its ends. */
std::string_view Trim(std::string_view text);

/** The text in lower case. */
std::string Lower(std::string_view text);

/**
 * The contents of a text file of at most 1 GiB, unpacked if it is gzip, without a byte-order mark.
 * The advice ends the message if the file is not text.
 */
std::string ReadTextFile(const std::string& path, std::string_view advice = "");

} // namespace ns3::ft

#endif // FT_TEXT_H
