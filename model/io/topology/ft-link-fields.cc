// SPDX-License-Identifier: GPL-2.0-only

#include "ft-link-fields.h"

#include "ns3/ft-text.h"

#include <boost/spirit/home/x3.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <set>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;
namespace x3 = boost::spirit::x3;

/** The words of headings. Those without a meaning may go with any other. */
const std::map<Meaning, std::string_view> WORDS = {
    {Meaning::DELAY, "delay latency latencies lag owd way"},
    {Meaning::ROUND_TRIP, "rtt rtts rtd ping trip trips"},
    {Meaning::LENGTH, "dist distance length"},
    {Meaning::RATE, "bandwidth bw rate bitrate capacity speed throughput"},
    {Meaning::LOSS, "loss plr drop"},
    {Meaning::UNKNOWN,
     "link edge one round time times in avg average mean median prop propagation packet pkt data "
     "raw fibre fiber cable ratio prob probability"}};

/** What a unit measures, and its size in kilometres, bit/s or shares. ParseTime sizes the times. */
std::pair<Meaning, double>
FindUnit(std::string_view text, Meaning expected = Meaning::UNKNOWN)
{
    const std::string unit = Lower(text);
    const std::size_t power = std::string_view("kmgt").find(unit[0]) + 1;
    if (IsOneOf(unit.substr(power > 0 ? 1 : 0), "bps b/s bit/s bits/s bit/sec bits/sec bit bits") ||
        (expected == Meaning::RATE && power > 0 && unit.size() == 1))
    {
        const bool bytes = text.contains("Bps") || text.contains("B/s");
        return {Meaning::RATE, std::pow(1000, power) * (bytes ? 8 : 1)};
    }
    if (IsOneOf(unit, "km kilometres kilometers m metres meters mi miles"))
    {
        return {Meaning::LENGTH, unit[0] == 'k' ? 1 : unit.starts_with("mi") ? 1.609344 : 0.001};
    }
    // "Delay (min)" is the least delay, and no link's delay is counted in minutes.
    const Meaning time =
        IsTimeUnit(unit) && ParseTime("1" + unit) <= 1s ? Meaning::DELAY : Meaning::UNKNOWN;
    return {IsOneOf(unit, "% pct percent") ? Meaning::LOSS : time, 0.01};
}

/** What follows the number at the start of a value. */
std::string_view
GetUnit(std::string_view value)
{
    double number = 0;
    const char* start = value.begin() + (value.starts_with("+") ? 1 : 0);
    return Trim(value.substr(std::from_chars(start, value.end(), number).ptr - value.begin()));
}

/** Puts a value, with its own unit or else its heading's, into the link. */
void
Apply(Meaning meaning, std::string value, const std::string& headingUnit, Edge& edge)
{
    value += !headingUnit.empty() && GetUnit(value).empty() ? ' ' + headingUnit : "";
    if (meaning <= Meaning::ROUND_TRIP)
    {
        edge.delay = ParseTime(value, 1ms) / (meaning == Meaning::DELAY ? 1 : 2);
        if (edge.delay > 24h)
        {
            Refuse(Quote(value), " is past the limit of one day");
        }
        return;
    }
    const std::string_view unit = GetUnit(value);
    const std::string number = value.substr(0, value.size() - unit.size());
    const auto [measures, size] = unit.empty() ? std::pair(meaning, 1.0) : FindUnit(unit, meaning);
    if (measures != meaning ||
        (meaning == Meaning::LOSS && unit.empty() && ParseNumber(number) >= 1))
    {
        Refuse(Quote(value), " needs a unit that fits it, as in 400 km, 10 Mb/s or 3%");
    }
    if (meaning == Meaning::LENGTH)
    {
        const double kilometres = ParseNumber(number, 0, 1e9 / size) * size;
        edge.delay = Nanos(std::llround(kilometres * NANOSECONDS_PER_KILOMETRE));
    }
    else if (meaning == Meaning::RATE)
    {
        edge.bitsPerSecond = std::llround(ParseNumber(number, 0, 1e15 / size) * size);
    }
    else
    {
        edge.loss = ParseShare(unit.empty() ? number : number + '%');
    }
}

std::string
Describe(const std::string& name)
{
    return IsWholeNumber(name) ? "column " + name : name;
}

/** The question on a field, with the flags that answer it as one would type them. */
std::string
Phrase(const std::string& name, bool isRate)
{
    const std::string quote = name.find_first_of(" ()[]<>&;|$#*?") == std::string::npos ? "" : "\"";
    const std::string flag = "--linkFields=" + quote + name.substr(0, 200) + quote;
    const std::string choice =
        isRate ? " are rates without a unit; give " + flag + ":rate_Mbps (or _bps, _kbps, _Gbps)"
               : " may be delays; give " + flag +
                     ":delay for milliseconds one way (or :rtt, :length, :delay_us)";
    return "the numbers in " + Quote(Describe(name)) + choice + ", or " + flag + ":ignore";
}

} // namespace

LinkFields::LinkFields(const TopologyOptions& options)
    : m_roundTrips(options.roundTrips)
{
    // A name may hold commas and colons, and a meaning holds neither.
    for (std::string_view rest = options.linkFields; !rest.empty();)
    {
        const std::string_view answer = rest.substr(0, rest.find(',', rest.find(':')));
        rest.remove_prefix(std::min(answer.size() + 1, rest.size()));
        const std::size_t colon = answer.rfind(':');
        const std::string name = FoldName(answer.substr(0, colon));
        if (colon == std::string::npos ||
            !m_answers.emplace(name, Trim(answer.substr(colon + 1))).second ||
            Classify(name) == Meaning::UNKNOWN)
        {
            Refuse("--linkFields: " + Quote(answer) +
                   " is not like 3:delay or cost:ignore; the meanings are delay, rtt, length, "
                   "rate, loss, source, target and ignore");
        }
    }
}

LinkFields::Field
LinkFields::ParseHeading(const std::string& heading) const
{
    static const auto words = [] {
        x3::symbols<Meaning> symbols;
        for (const auto& [meaning, list] : WORDS)
        {
            for (const std::string& word : SplitWords(list))
            {
                symbols.add(word, meaning);
            }
        }
        return symbols;
    }();
    const std::string name = FoldName(heading);
    const auto joints = x3::omit[*x3::char_(" _./()[],-")];
    auto next = name.begin();
    const auto end = name.begin() + static_cast<std::ptrdiff_t>(name.find_last_not_of(" )]") + 1);
    std::vector<Meaning> found;
    x3::parse(next, end, *(joints >> words), found);
    // The s of "delays" may be a plural or a unit.
    const bool isDoubtful = end - next == 1 && !found.empty() && *next != '%';
    x3::parse(next, end, joints);
    Field field{Meaning::UNKNOWN, {next, end}};
    const Meaning measures = FindUnit(field.unit).first;
    if (isDoubtful || (!field.unit.empty() && measures == Meaning::UNKNOWN))
    {
        return {};
    }
    // A round-trip delay is a round trip, and a loss rate a loss.
    std::set<Meaning> meanings(found.begin(), found.end());
    meanings.erase(Meaning::UNKNOWN);
    meanings.erase(meanings.contains(Meaning::ROUND_TRIP) ? Meaning::DELAY : Meaning::UNKNOWN);
    meanings.erase(meanings.contains(Meaning::LOSS) ? Meaning::RATE : Meaning::UNKNOWN);
    field.meaning = meanings.size() == 1                     ? *meanings.begin()
                    : found.empty() && field.unit.size() > 1 ? measures
                                                             : Meaning::UNKNOWN;
    if (m_roundTrips && field.meaning == Meaning::DELAY && !name.contains("way") &&
        !name.starts_with("owd"))
    {
        field.meaning = Meaning::ROUND_TRIP;
    }
    // Only its letter case tells bytes from bits.
    field.unit = measures == Meaning::RATE
                     ? heading.substr(std::min(Lower(heading).rfind(field.unit), heading.size()),
                                      field.unit.size())
                     : field.unit;
    // The Topology Zoo and Mininet have settled the units of their own names.
    field.unit = name == "linkspeedraw" ? "bps" : name == "bw" ? "Mbps" : field.unit;
    return field;
}

LinkFields::Field
LinkFields::Interpret(const std::string& name, std::string otherwise) const
{
    const auto answer = m_answers.find(FoldName(name));
    const bool answered = answer != m_answers.end();
    if (Field own = ParseHeading(name);
        !answered && (own.meaning != Meaning::UNKNOWN || otherwise.empty()))
    {
        return own;
    }
    otherwise = answered ? answer->second : otherwise;
    if (const std::string role = Lower(otherwise); IsOneOf(role, "source target ignore"))
    {
        const Meaning end = role == "source" ? Meaning::SOURCE : Meaning::TARGET;
        return {role == "ignore" ? Meaning::IGNORED : end, "", answered, role != "ignore"};
    }
    // The field's own unit holds, as in "RTT2 (us)".
    const std::size_t joint = name.find_last_of(" _([") + 1;
    const std::string unit =
        name.substr(joint, joint > 0 ? name.find_first_of(")]", joint) - joint : 0);
    const Field field = ParseHeading(otherwise);
    const bool keepsUnit = field.unit.empty() && FindUnit(unit).first != Meaning::UNKNOWN;
    return {field.meaning, keepsUnit ? unit : field.unit, answered};
}

Meaning
LinkFields::Classify(const std::string& name) const
{
    return Interpret(name).meaning;
}

LinkFields::Field&
LinkFields::Find(const std::string& name, const std::string& otherwise)
{
    const auto known = m_fields.find(name);
    return known != m_fields.end() ? known->second : m_fields[name] = Interpret(name, otherwise);
}

Meaning
LinkFields::Note(const std::string& name, const std::string& otherwise)
{
    return Find(name, otherwise).meaning;
}

/** What one value means. Where a field has no name, the value's unit may tell. */
Meaning
LinkFields::Place(const std::string& name, std::string& value, NumberStyle* style)
{
    const Field& field = Find(name);
    const bool goesByUnit = field.meaning == Meaning::UNKNOWN &&
                            (IsWholeNumber(name) || name == CELLS) && StartsWithNumber(value) &&
                            !IsWholeNumber(value.substr(value.size() - 1));
    if (style != nullptr && (goesByUnit || field.meaning <= Meaning::LOSS))
    {
        style->Normalize(value);
    }
    // Rates are given in bit/s, kb/s, Mb/s and Gb/s, so a bare one says nothing.
    if (!goesByUnit && (field.meaning != Meaning::RATE || !field.unit.empty()))
    {
        return field.meaning;
    }
    const Meaning measures = FindUnit(GetUnit(value), field.meaning).first;
    const bool isTrip = m_roundTrips && measures == Meaning::DELAY;
    return !goesByUnit && measures != Meaning::RATE ? Meaning::UNKNOWN
           : isTrip                                 ? Meaning::ROUND_TRIP
                                                    : measures;
}

Edge
LinkFields::Read(std::size_t line, const Fields& fields, NumberStyle* style)
{
    struct Choice
    {
        int rank = 0;
        Meaning meaning = Meaning::UNKNOWN;
        const std::string* name = nullptr;
        std::string value{};
    };

    std::array<Choice, 3> choices; // for the delay, the rate and the loss
    for (const auto& [name, given] : fields)
    {
        Field& field = Find(name);
        std::string value(Trim(given));
        const Meaning meaning = IsBlank(value) ? Meaning::IGNORED : Place(name, value, style);
        if (meaning == Meaning::UNKNOWN && field.unplacedLine == 0 && StartsWithNumber(value))
        {
            field.unplacedLine = line;
        }
        if (meaning <= Meaning::LOSS)
        {
            Choice& best = choices.at(std::max(static_cast<int>(meaning) - 2, 0));
            // The user's word goes first, then the order of the meanings, then a name with a unit.
            const int rank =
                field.answered ? 20
                               : 10 - 2 * static_cast<int>(meaning) + (field.unit.empty() ? 0 : 1);
            if (rank == best.rank && value != best.value)
            {
                Refuse(Quote(Describe(*best.name)) + " and " + Quote(Describe(name)) +
                       " give the same quantity; set one aside with --linkFields=NAME:ignore");
            }
            best = rank > best.rank ? Choice{rank, meaning, &name, value} : best;
        }
    }
    Edge edge;
    for (const Choice& choice : choices)
    {
        if (choice.name != nullptr)
        {
            Field& field = Find(*choice.name);
            field.used = true;
            At(Describe(*choice.name),
               [&] { Apply(choice.meaning, choice.value, field.unit, edge); });
        }
    }
    return edge;
}

std::vector<std::string>
LinkFields::ListUnused() const
{
    std::vector<std::string> unused;
    auto unasked = m_answers;
    for (const auto& [name, field] : m_fields)
    {
        unasked.erase(FoldName(name));
        if (!field.used)
        {
            unused.push_back(Describe(name));
        }
    }
    if (!unasked.empty())
    {
        Refuse("--linkFields names ",
               Quote(unasked.begin()->first),
               ", and no link has that field");
    }
    return unused;
}

std::string
LinkFields::Ask(bool lacksDelays) const
{
    for (const auto& [name, field] : m_fields)
    {
        const bool isRate = field.meaning == Meaning::RATE;
        if (field.unplacedLine > 0 && (isRate || lacksDelays))
        {
            return Concat(':', field.unplacedLine, ": ", Phrase(name, isRate));
        }
    }
    return "";
}

} // namespace ns3::ft
