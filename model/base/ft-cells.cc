// SPDX-License-Identifier: GPL-2.0-only

#include "ft-cells.h"

#include "ns3/ft-text.h"

#include <boost/algorithm/string/split.hpp>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <algorithm>

namespace ns3::ft
{

namespace
{

constexpr const char* DIGITS = "0123456789";

std::string_view
TakeDigits(std::string_view& text)
{
    const std::string_view digits = text.substr(0, text.find_first_not_of(DIGITS));
    text.remove_prefix(digits.size());
    return digits;
}

/** A number at the start of a cell, with its marks told apart. */
struct MarkedNumber
{
    std::string plain;    //!< the whole cell, with a decimal point and no other mark
    char decimalMark = 0; //!< 0 if it has none
    char thousandsMark = 0;
    bool doubtful = false; //!< as in 1,500, the decimal mark may stand between thousands
};

/** Takes groups such as ",234,567" off the text, and gives their digits. */
std::string
TakeThousands(std::string_view& text)
{
    for (const std::string_view mark : {",", ".", " ", "'", "\u00a0", "\u202f", "\u2019"})
    {
        std::string digits;
        std::string_view rest = text;
        while (rest.starts_with(mark))
        {
            std::string_view after = rest.substr(mark.size());
            const std::string_view group = TakeDigits(after);
            if (group.size() != 3)
            {
                break;
            }
            digits += group;
            rest = after;
        }
        const bool mayBeDecimal =
            (mark == "," || mark == ".") && digits.size() == 3 && rest.find_first_of(",.") != 0;
        const bool mayBeAddress = mark == "." && digits.size() == 9 && rest.empty();
        if (!digits.empty() && !mayBeDecimal && !mayBeAddress && !rest.starts_with(mark))
        {
            text = rest;
            return digits;
        }
    }
    return "";
}

std::optional<MarkedNumber>
ReadMarks(std::string_view cell)
{
    if (!StartsWithNumber(cell))
    {
        return std::nullopt;
    }
    MarkedNumber number{std::string(cell.substr(0, cell.find_first_of("+-") == 0 ? 1 : 0))};
    cell.remove_prefix(number.plain.size());
    const std::string_view lead = TakeDigits(cell);
    const bool mayGroup = !lead.empty() && lead.size() <= 3 && lead[0] != '0';
    const std::string_view mark = cell.substr(0, 1);
    const std::string thousands = mayGroup ? TakeThousands(cell) : "";
    number.thousandsMark = thousands.empty() ? '\0' : mark[0];
    number.plain.append(lead).append(thousands);
    if (cell.find_first_of(",.") == 0)
    {
        number.decimalMark = cell[0];
        cell.remove_prefix(1);
        const std::string_view decimals = TakeDigits(cell);
        number.plain.append(".").append(decimals);
        number.doubtful =
            mayGroup && thousands.empty() && decimals.size() == 3 && cell.find_first_of("eE") != 0;
    }
    number.plain += cell;
    return cell.find_first_of(",.") == std::string_view::npos ? std::optional(number)
                                                              : std::nullopt;
}

} // namespace

std::string
TakeField(Fields& fields, std::string_view name)
{
    const auto field = std::ranges::find_if(fields, [&](const auto& known) {
        return known.first.size() == name.size() && Lower(known.first) == name;
    });
    std::string value(field == fields.end() ? "" : Trim(field->second));
    fields.erase(field, field == fields.end() ? field : field + 1);
    return value;
}

std::vector<std::string>
SplitWords(std::string_view words)
{
    std::vector<std::string> list;
    return boost::split(list, words, [](char c) { return c == ' '; });
}

bool
IsOneOf(std::string_view word, std::string_view words)
{
    const std::string padded = ' ' + std::string(words) + ' ';
    return !word.contains(' ') && padded.contains(' ' + std::string(word) + ' ');
}

std::string
FoldName(std::string_view name)
{
    // Sorting a run of accents takes the square of its length, and no name is this long.
    constexpr std::size_t LONGEST_NAME = 1000;
    if (name.size() > LONGEST_NAME)
    {
        return Lower(Trim(name));
    }
    std::string folded;
    icu::StringByteSink<std::string> sink(&folded);
    UErrorCode status = U_ZERO_ERROR;
    icu::Normalizer2::getNFKCCasefoldInstance(status)
        ->normalizeUTF8(0, {name.data(), static_cast<int32_t>(name.size())}, sink, nullptr, status);
    const auto areSpaces = [](char a, char b) { return a == ' ' && b == ' '; };
    folded.erase(std::unique(folded.begin(), folded.end(), areSpaces), folded.end());
    const std::string_view trimmed = Trim(folded);
    const bool stop = trimmed.size() > 1 && trimmed.back() == '.';
    return std::string(trimmed.substr(0, trimmed.size() - (stop ? 1 : 0)));
}

std::string
Squash(std::string_view heading)
{
    std::string name = FoldName(heading);
    const auto isJoint = [](char c) { return c == ' ' || c == '_' || c == '-' || c == '.'; };
    std::erase_if(name, isJoint);
    return name;
}

bool
IsWholeNumber(std::string_view cell)
{
    return !TakeDigits(cell).empty() && cell.empty();
}

bool
IsBlank(std::string_view cell)
{
    return cell.size() <= 4 && !StartsWithNumber(cell) &&
           (cell.empty() || IsOneOf(Lower(cell), "- \u2013 \u2014 na n/a nan none null"));
}

bool
StartsWithSheetError(std::string_view text)
{
    static const auto errors = SplitWords("#N/A #REF! #DIV/0! #VALUE! #NAME? #NUM! #NULL!");
    const auto starts = [&](const std::string& error) { return text.starts_with(error); };
    return text.starts_with("#") && std::ranges::any_of(errors, starts);
}

bool
StartsWithNumber(std::string_view cell)
{
    const std::size_t digit = cell.find_first_not_of("+-.,");
    return digit <= 2 && cell.substr(digit, 1).find_first_of(DIGITS) == 0;
}

Heading
Heading::Parse(std::string_view cell)
{
    constexpr const char* JOINTS = " _/([";
    const std::string text = FoldName(cell);
    const std::string open = text.substr(0, text.find_last_not_of(")]") + 1);
    const std::size_t joint = open.find_last_of(JOINTS);
    const std::string unit = joint == std::string::npos ? "" : open.substr(joint + 1);
    if (!IsTimeUnit(unit) && unit != "%")
    {
        return {text, ""};
    }
    std::string name = open.substr(0, open.find_last_not_of(JOINTS, joint) + 1);
    if (name.size() > 3 && name.substr(name.size() - 3) == " in")
    {
        name.resize(name.size() - 3);
    }
    return {name, unit};
}

void
Heading::AddUnit(std::string& cell) const
{
    if (!unit.empty() && StartsWithNumber(cell) &&
        cell.find_first_not_of("0123456789.+-eE") == std::string::npos)
    {
        cell += ' ' + unit;
    }
}

void
DecimalMarks::Note(std::string_view cell)
{
    if (const auto number = ReadMarks(cell); number && !number->doubtful)
    {
        comma = comma || number->decimalMark == ',' || number->thousandsMark == '.';
        point = point || number->decimalMark == '.' || number->thousandsMark == ',';
    }
}

NumberStyle::NumberStyle(char separator, std::function<DecimalMarks()> survey)
    : m_separator(separator),
      m_survey(std::move(survey))
{
}

void
NumberStyle::Normalize(std::string& cell)
{
    auto number = ReadMarks(cell);
    if (!number)
    {
        return;
    }
    const bool isComma = number->decimalMark == ',';
    if (number->doubtful && !(isComma && m_separator == ';'))
    {
        if (!m_marks)
        {
            m_marks = m_survey();
        }
        const bool commasOnly = m_marks->comma && !m_marks->point;
        if (isComma != commasOnly)
        {
            Refuse(isComma ? "the comma in " : "the point in ",
                   Quote(cell),
                   " may mark decimals or thousands; write ",
                   isComma ? "a point" : "a comma as the other numbers do",
                   ", or no mark");
        }
    }
    cell = std::move(number->plain);
}

} // namespace ns3::ft
