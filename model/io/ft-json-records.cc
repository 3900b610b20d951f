// SPDX-License-Identifier: GPL-2.0-only

#include "ft-json-records.h"

#include "ns3/ft-text.h"

#include <boost/interprocess/streams/bufferstream.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace ns3::ft
{

namespace
{

using Json = nlohmann::json;

Fields
ListFields(const Json& item)
{
    Fields fields;
    for (auto field = item.begin(); item.is_object() && field != item.end(); ++field)
    {
        const std::string text = field->is_string() ? field->get<std::string>() : field->dump();
        fields.emplace_back(field.key(), field->is_null() ? "" : text);
    }
    return fields;
}

} // namespace

std::set<std::string>
ReadJsonRecords(std::string_view text, const std::string& fileName, const RecordHandler& handler)
{
    using Step = Json::parse_event_t;
    constexpr int DEEPEST = 16;
    boost::interprocess::ibufferstream stream(text.data(), text.size());
    std::size_t line = 1;
    std::size_t counted = 0;
    std::set<std::string> keys;
    std::string list;
    int itemDepth = -1;
    const auto take = [&](int depth, Step step, Json& parsed) {
        if (depth > DEEPEST)
        {
            Refuse(fileName, ':', line, ": the JSON is past the limit of ", DEEPEST, " levels");
        }
        if (depth == 1 && step == Step::key)
        {
            keys.insert(list = Lower(parsed.get<std::string>()));
            itemDepth = -1;
        }
        itemDepth =
            itemDepth < 0 && depth <= 1 && step == Step::array_start ? depth + 1 : itemDepth;
        const bool starts = step == Step::object_start || step == Step::array_start;
        if (depth == itemDepth && (starts || step == Step::value))
        {
            const std::size_t read = stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
            const std::string_view passed = text.substr(counted, read - 1 - counted);
            line += std::ranges::count(passed, '\n');
            counted += passed.size();
        }
        if (depth != itemDepth || starts)
        {
            // Only the items are of use, and the parser searches all that it keeps at each step.
            return starts || step == Step::key || (itemDepth > 0 && depth > itemDepth);
        }
        Fields fields = ListFields(parsed);
        AtLine(fileName, line, [&] { handler(list, line, fields); });
        return false;
    };
    try
    {
        std::ignore = Json::parse(stream, take);
    }
    catch (const Json::exception& error)
    {
        // The parser's message starts with its own code, and ends with all of the bad token.
        const std::string_view message = error.what();
        const std::string_view cause = message.substr(message.find(' ') + 1);
        Refuse(fileName,
               ": the JSON is damaged or cut off: ",
               cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 200)));
    }
    return keys;
}

} // namespace ns3::ft
