// SPDX-License-Identifier: GPL-2.0-only

#include "ft-text.h"

#include "ns3/ft-cells.h"
#include "ns3/ft-input-files.h"

#include <boost/locale/encoding_utf.hpp>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <iomanip>
#include <memory>
#include <optional>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

/** Reads the number that starts the text, and leaves the rest, trimmed. */
template <typename Number>
bool
TakeNumber(std::string_view& text, Number& number)
{
    text = Trim(text);
    if (!text.empty() && text.front() == '+')
    {
        text.remove_prefix(1);
    }
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    text = Trim(text.substr(end - text.data()));
    return error == std::errc() && std::isfinite(number);
}

/** The length of a unit of time, in any letter case; 0 if there is no such unit. */
Nanos
FindTimeUnit(std::string_view name)
{
    for (const auto& [names, length] : std::initializer_list<std::pair<const char*, Nanos>>{
             {"ms msec millis millisecond milliseconds", 1ms},
             {"s sec secs second seconds", 1s},
             {"us \u00b5s \u03bcs usec microseconds", 1us},
             {"ns nsec nanoseconds", 1ns},
             {"min mins minute minutes", 1min},
             {"h hour hours", 1h},
             {"d day days", 24h}})
    {
        if (IsOneOf(Lower(name), names))
        {
            return length;
        }
    }
    return 0s;
}

/** Hours, minutes and seconds, as a spreadsheet shows a duration, in seconds. */
std::optional<double>
ReadClock(std::string_view text)
{
    double total = 0;
    for (int field = 0; field < 3; ++field)
    {
        double number = 0;
        if (!TakeNumber(text, number) || std::signbit(number) || (field > 0 && number >= 60) ||
            (field < 2 ? text.substr(0, 1) != ":" : !text.empty()))
        {
            return std::nullopt;
        }
        text = text.substr(field < 2 ? 1 : 0);
        total = total * 60 + number;
    }
    return total;
}

} // namespace

double
ParseNumber(std::string_view text)
{
    std::string_view rest = text;
    double number = 0;
    if (!TakeNumber(rest, number) || !rest.empty())
    {
        Refuse(Quote(text), " is not a number");
    }
    return number;
}

double
ParseNumber(std::string_view text, double least, double most)
{
    const double number = ParseNumber(text);
    if (number < least || number > most)
    {
        Refuse(std::setprecision(12), Quote(text), " is not between ", least, " and ", most);
    }
    return number;
}

uint32_t
ParseCount(std::string_view text, uint32_t least, uint32_t most)
{
    const double number = ParseNumber(text, least, most);
    if (number != std::floor(number))
    {
        Refuse(Quote(text), " is not a whole number");
    }
    return static_cast<uint32_t>(number);
}

double
ParseShare(std::string_view text)
{
    text = Trim(text);
    if (!text.empty() && text.back() == '%')
    {
        return ParseNumber(text.substr(0, text.size() - 1), 0, 100) / 100;
    }
    return ParseNumber(text, 0, 1);
}

bool
ParseSwitch(std::string_view text)
{
    if (!IsOneOf(Lower(text), "true 1 false 0"))
    {
        Refuse(Quote(text), " is neither true nor false");
    }
    return IsOneOf(Lower(text), "true 1");
}

Nanos
ParseTime(std::string_view text, Nanos bareUnit)
{
    std::string_view suffix = text;
    // A double would lose nanoseconds after some months.
    long double number = 0;
    const bool numeric = TakeNumber(suffix, number);
    if (const auto seconds = ReadClock(text))
    {
        number = *seconds;
        suffix = "s";
    }
    const Nanos unit = suffix.empty() ? bareUnit : FindTimeUnit(suffix);
    if (!numeric || unit == 0s)
    {
        Refuse(Quote(text), " is not a time; write a number and one of ns, us, ms, s, min, h, d");
    }
    if (number < 0)
    {
        Refuse(Quote(text), " is a negative time");
    }
    const long double nanos = number * unit.count();
    if (nanos > LONGEST_TIME.count())
    {
        Refuse(Quote(text), " is past the limit of 20 years");
    }
    return Nanos(std::llround(nanos));
}

bool
IsTimeUnit(std::string_view unit)
{
    return FindTimeUnit(unit) > 0s;
}

std::string
FormatTime(Nanos time)
{
    const auto in = [time](Nanos unit, const char* name) {
        return Concat(std::setprecision(time < 1000s ? 4 : 9), time / (1.0 * unit), name);
    };
    return time >= 1s ? in(1s, " s") : time >= 1ms ? in(1ms, " ms") : in(1us, " us");
}

std::string
FormatTimeExactly(Nanos time)
{
    for (const char* name : {"s", "ms", "us"})
    {
        if (const Nanos unit = FindTimeUnit(name); time % unit == 0s)
        {
            return Concat(time / unit, name);
        }
    }
    return Concat(time.count(), "ns");
}

std::string
FormatInstant(Nanos time)
{
    std::string text = Concat(time / 1s, '.', std::setw(9), std::setfill('0'), (time % 1s).count());
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.')
    {
        text.pop_back();
    }
    return text + " s";
}

std::string
CountOf(std::size_t count, const std::string& one, const std::string& many)
{
    return Concat(count, ' ', count == 1 ? one : many);
}

std::string
Quote(std::string_view text)
{
    constexpr std::size_t LONGEST = 60;
    // This drops what is not UTF-8, such as a character that was cut.
    const std::string_view start = text.substr(0, LONGEST);
    std::string shown =
        boost::locale::conv::utf_to_utf<char>(start.data(), start.data() + start.size());
    std::ranges::replace_if(shown, [](unsigned char c) { return std::iscntrl(c) != 0; }, '?');
    return "'" + shown + (text.size() > LONGEST ? "...'" : "'");
}

std::string_view
Trim(std::string_view text)
{
    // Spreadsheets and web pages pad with no-break spaces too, and joined files keep their marks.
    const auto isPlain = [](char c) { return c > ' ' && c < 0x7F; };
    for (std::size_t before = text.size() + 1;
         text.size() < before && !text.empty() && !(isPlain(text.front()) && isPlain(text.back()));)
    {
        before = text.size();
        for (const std::string_view space : {" ", "\t", "\r", "\n", "\u00a0", "\ufeff"})
        {
            if (text.substr(0, space.size()) == space)
            {
                text.remove_prefix(space.size());
            }
            if (text.size() >= space.size() && text.substr(text.size() - space.size()) == space)
            {
                text.remove_suffix(space.size());
            }
        }
    }
    return text;
}

std::string
Lower(std::string_view text)
{
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) {
        return static_cast<char>(std::tolower(c));
    });
    return lower;
}

std::string
ReadTextFile(const std::string& path, std::string_view advice)
{
    constexpr std::size_t LARGEST = std::size_t{1} << 30;
    std::error_code unknownSize;
    const auto size = std::filesystem::file_size(path, unknownSize);
    bool tooLarge = !unknownSize && size > LARGEST;

    InputFiles::Note(path);
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
    std::string text;
    std::array<char, 1 << 16> block{};
    for (int count = 1; count > 0 && !tooLarge;)
    {
        count = std::max(gzread(file.get(), block.data(), block.size()), 0);
        tooLarge = text.size() + count > LARGEST;
        text.append(block.data(), tooLarge ? 0 : count);
        if (std::memchr(block.data(), 0, count) != nullptr)
        {
            Refuse(path, ": not UTF-8 text; save it as plain text in UTF-8", advice);
        }
    }
    int status = Z_ERRNO;
    gzerror(file.get(), &status);
    if (tooLarge || status != Z_OK)
    {
        const char* cause = status == Z_ERRNO ? std::strerror(errno) : "damaged or cut-off gzip";
        Refuse(path, ": cannot be read: ", tooLarge ? "larger than the limit of 1 GiB" : cause);
    }
    if (text.rfind("\ufeff", 0) == 0)
    {
        text.erase(0, 3);
    }
    return text;
}

} // namespace ns3::ft
