// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fault-names.h"

#include "ns3/ft-cells.h"
#include "ns3/ft-text.h"

#include <algorithm>
#include <ranges>

namespace ns3::ft
{

namespace
{

constexpr std::string_view DOMAIN_PREFIX = "domain:";

/** The words of a cell, with a range such as "0 - 4" or "0..4" as the one word "0-4". */
std::vector<std::string>
SplitHosts(std::string_view cell)
{
    std::string text;
    while (!cell.empty())
    {
        const std::string_view rest = Trim(cell);
        const auto joints = {"-", "..", "\u2013"};
        const auto* const joint =
            std::ranges::find_if(joints, [&](const char* mark) { return rest.starts_with(mark); });
        const std::string_view after =
            joint != joints.end() ? Trim(rest.substr(std::string_view(*joint).size())) : "";
        if (!text.empty() && IsWholeNumber(text.substr(text.size() - 1)) &&
            IsWholeNumber(after.substr(0, 1)))
        {
            text += '-';
            cell = after;
        }
        else if (rest.data() != cell.data() || rest.empty())
        {
            text += ' ';
            cell = rest;
        }
        else
        {
            text += cell.front();
            cell.remove_prefix(1);
        }
    }
    return SplitWords(Trim(text));
}

bool
NamesDomain(const std::string& word)
{
    return Lower(word).starts_with(DOMAIN_PREFIX);
}

/** Whether it could be one number with spaces between its thousands, as "3 100" could. */
bool
IsSpacedNumber(std::string_view cell)
{
    const std::vector<std::string> groups = SplitWords(cell);
    return groups.size() > 1 && groups.size() < 5 && groups[0].size() <= 3 && cell[0] != '0' &&
           std::ranges::all_of(groups, IsWholeNumber) &&
           std::ranges::all_of(
               groups | std::views::drop(1),
               [](const std::string& group) { return group.size() == 3; });
}

} // namespace

FaultNames::FaultNames(const std::vector<Vertex>& vertices, std::vector<HostRange> hostsAt)
    : m_vertices(&vertices),
      m_hostsAt(std::move(hostsAt))
{
    for (const HostRange hosts : m_hostsAt)
    {
        m_hosts += hosts.size;
    }
}

FaultNames::FaultNames(const std::vector<Vertex>& vertices,
                       std::vector<uint64_t> numbers,
                       std::function<uint32_t(uint32_t)> positionOf)
    : m_vertices(&vertices),
      m_hosts(numbers.size()),
      m_numbers(std::move(numbers)),
      m_positionOf(std::move(positionOf))
{
}

uint32_t
FaultNames::CountHosts() const
{
    return m_hosts;
}

bool
FaultNames::HasNodes() const
{
    return !m_numbers.empty();
}

HostRange
FaultNames::GetHostsAt(uint32_t vertex) const
{
    return HasNodes() ? HostRange{HostId(vertex), 1} : m_hostsAt.at(vertex);
}

uint64_t
FaultNames::GetNumber(uint32_t position) const
{
    return HasNodes() ? m_numbers[position] : position;
}

uint32_t
FaultNames::FindHost(uint32_t number) const
{
    if (!HasNodes() && number >= m_hosts)
    {
        Refuse("unknown host ", number, "; the hosts are 0 to ", m_hosts - 1);
    }
    return HasNodes() ? m_positionOf(number) : number;
}

std::optional<uint32_t>
FaultNames::FindName(const std::string& name) const
{
    return (m_names ? *m_names : m_names.emplace(*m_vertices)).Find(name);
}

/** Schedules that were stored before a cell could hold several hosts keep their meaning. */
std::optional<uint32_t>
FaultNames::FindSpacedNumber(const std::string& cell) const
{
    if (!IsSpacedNumber(cell))
    {
        return std::nullopt;
    }
    std::string digits = cell;
    std::erase(digits, ' ');
    const uint64_t number = std::stoull(digits);
    const bool exists = HasNodes() ? std::ranges::contains(m_numbers, number)
                                   : number < std::max<std::size_t>(m_hosts, m_hostsAt.size());
    return exists ? std::optional<uint32_t>(number) : std::nullopt;
}

uint32_t
FaultNames::Note(uint32_t vertex, const std::string& given, Mentions& mentions) const
{
    if (vertex < m_vertices->size())
    {
        const Vertex& named = (*m_vertices)[vertex];
        mentions.push_back(
            {vertex,
             named,
             named.id == given && named.label.empty() && given == std::to_string(vertex)});
    }
    return vertex;
}

uint32_t
FaultNames::FindVertex(const std::string& name, uint32_t number, Mentions& mentions) const
{
    if (const auto spaced = FindSpacedNumber(name); name.empty() || spaced)
    {
        number = spaced.value_or(number);
        if (!HasNodes() && number >= m_hostsAt.size())
        {
            Refuse("unknown domain ", number, "; the domains are 0 to ", m_hostsAt.size() - 1);
        }
        return Note(HasNodes() ? m_positionOf(number) : number, std::to_string(number), mentions);
    }
    const auto position = FindName(name);
    if (!position && NamesDomain(name) && name.size() > DOMAIN_PREFIX.size())
    {
        const std::string rest(Trim(name.substr(DOMAIN_PREFIX.size())));
        if (!NamesDomain(rest))
        {
            return IsWholeNumber(rest) ? FindVertex("", ParseCount(rest), mentions)
                                       : FindVertex(rest, 0, mentions);
        }
    }
    if (!position)
    {
        Refuse("no node of the topology has the id or the label ", Quote(name));
    }
    return Note(*position, name, mentions);
}

/** Takes the longest name that starts at a word, since a name may have spaces. Gives its end. */
std::size_t
FaultNames::TakeVertex(const Words& words, std::size_t at, HostSet& into, Mentions& mentions) const
{
    constexpr std::size_t MOST_WORDS = 12;
    std::string name = NamesDomain(words[at]) ? words[at].substr(DOMAIN_PREFIX.size()) : words[at];
    if (name.empty() && ++at == words.size())
    {
        Refuse("'domain:' needs a number or a name after it");
    }
    name = name.empty() ? words[at] : name;
    std::size_t end = at + 1;
    std::string longer = name;
    for (std::size_t next = at + 1; next < std::min(words.size(), at + MOST_WORDS); ++next)
    {
        if (longer += ' ' + words[next]; FindName(longer))
        {
            name = longer;
            end = next + 1;
        }
    }
    const HostRange hosts =
        GetHostsAt(IsWholeNumber(name) ? FindVertex("", ParseCount(name), mentions)
                                       : FindVertex(name, 0, mentions));
    if (hosts.size == 0)
    {
        Refuse("the vertex ", Quote(name), " has no hosts");
    }
    into.Add(hosts);
    return end;
}

bool
FaultNames::TakeNumbers(const std::string& word, HostSet& into) const
{
    const std::size_t dash = word.find('-');
    const std::string first = word.substr(0, dash);
    const std::string last = dash == std::string::npos ? first : word.substr(dash + 1);
    if (!IsWholeNumber(first) || !IsWholeNumber(last))
    {
        return false;
    }
    const uint32_t from = ParseCount(first);
    const uint32_t to = ParseCount(last);
    if (to < from)
    {
        Refuse("the range ", Quote(word), " must start with its lower end");
    }
    into.Add(HostSet::Of(FindHost(from)));
    into.Add(HostSet::Of(FindHost(to)));
    if (!HasNodes())
    {
        into.Add({HostId(from), to - from});
    }
    for (uint32_t node = 0; to - from > 1 && node < m_numbers.size(); ++node)
    {
        into.Add({HostId(node), m_numbers[node] > from && m_numbers[node] < to ? 1U : 0U});
    }
    return true;
}

bool
FaultNames::TakeKeyword(const std::string& word, HostChoice& into) const
{
    const std::string key = Squash(word);
    into.leader = into.leader || key == "leader";
    into.others = into.others || key == "others";
    if (key == "all" || (key == "oneperdomain" && HasNodes()))
    {
        into.hosts.Add({HostId(0), m_hosts});
    }
    for (std::size_t vertex = 0; key == "oneperdomain" && vertex < m_hostsAt.size(); ++vertex)
    {
        into.hosts.Add({m_hostsAt[vertex].first, std::min(m_hostsAt[vertex].size, 1U)});
    }
    return IsOneOf(key, "leader others all oneperdomain");
}

HostChoice
FaultNames::FindHosts(const std::string& name, uint32_t number, Mentions& mentions) const
{
    const auto spaced = FindSpacedNumber(name);
    if (HasNodes() && (name.empty() || spaced || FindName(name)))
    {
        return {HostSet::Of(FindVertex(name, number, mentions))};
    }
    if (name.empty() || spaced)
    {
        return {HostSet::Of(FindHost(spaced.value_or(number)))};
    }
    HostChoice choice;
    Mentions named;
    const Words words = SplitHosts(name);
    for (std::size_t at = 0; at < words.size();)
    {
        const std::string& word = words[at];
        if (TakeNumbers(word, choice.hosts) || TakeKeyword(word, choice))
        {
            ++at;
        }
        else if (HasNodes() || NamesDomain(word))
        {
            at = TakeVertex(words, at, choice.hosts, named);
        }
        else
        {
            Refuse(Quote(word),
                   " is not the number of a host; write numbers, ranges such as 0-4, or ",
                   FindName(word) ? "domain:" + word : "domain:NAME",
                   ", with spaces between them");
        }
    }
    if (named.size() == 1)
    {
        mentions.push_back(named[0]);
    }
    return choice;
}

std::string
FaultNames::DescribeVertex(uint32_t vertex) const
{
    const std::string number = std::to_string(GetNumber(vertex));
    const Vertex named = vertex < m_vertices->size() ? (*m_vertices)[vertex] : Vertex();
    const std::string& name = named.label.empty() ? named.id : named.label;
    return name.empty() || name == number ? number : Concat(number, " (", Quote(name), ')');
}

std::string
FaultNames::Write(const HostSet& hosts) const
{
    HostSet numbers = HasNodes() ? HostSet() : hosts;
    if (HasNodes())
    {
        auto sorted = hosts.List() |
                      std::views::transform([this](HostId host) { return m_numbers[host]; }) |
                      std::ranges::to<std::vector>();
        std::ranges::sort(sorted);
        for (const uint64_t number : sorted)
        {
            numbers.Add(HostSet::Of(number));
        }
    }
    std::string cell;
    for (const HostRange range : numbers.GetRanges())
    {
        cell += (cell.empty() ? "" : " ") + std::to_string(range.first);
        cell += range.size > 1 ? '-' + std::to_string(range.end() - 1) : "";
    }
    return IsSpacedNumber(cell) ? cell.substr(0, cell.find(' ')) + '-' + cell : cell;
}

} // namespace ns3::ft
