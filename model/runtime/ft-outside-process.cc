// SPDX-License-Identifier: GPL-2.0-only

#include "ft-outside-process.h"

#include "ns3/ft-cells.h"
#include "ns3/ft-text.h"

#include <boost/locale/encoding_utf.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <utility>

namespace ns3::ft
{

namespace
{

using Json = nlohmann::json;

/** The sender of init, as in Maelstrom. */
constexpr const char* CONTROLLER = "c0";

std::string
NameOf(HostId host)
{
    return 'n' + std::to_string(host);
}

std::string
Dump(const Json& value)
{
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/** A text for a message: of bounded length, in UTF-8, and with nothing that steers a terminal. */
std::string
Excerpt(std::string_view text, std::size_t most)
{
    std::string shown = boost::locale::conv::utf_to_utf<char>(std::string(text.substr(0, most)));
    std::ranges::replace_if(
        shown,
        [](unsigned char c) { return std::iscntrl(c) != 0 && c != '\n' && c != '\t'; },
        '?');
    return shown + (text.size() > most ? "..." : "");
}

Json
ParseLine(const std::string& line)
{
    constexpr int DEEPEST = 200;
    const auto limitDepth = [](int depth, Json::parse_event_t /*step*/, Json& /*parsed*/) {
        if (depth > DEEPEST)
        {
            Refuse("has printed JSON that is past the limit of ", +DEEPEST, " levels");
        }
        return true;
    };
    Json output = Json::parse(line, limitDepth, false);
    if (!output.is_object())
    {
        Refuse("has printed a line that is not a JSON object; its log belongs on standard error");
    }
    return output;
}

} // namespace

/** Checks one output, and queues what it asks for. */
struct OutsideProcess::Parser
{
    OutsideProcess& self;
    const Json& output;

    const Json& Get(const char* key) const
    {
        static const Json nothing;
        return output.contains(key) ? output.at(key) : nothing;
    }

    static void Require(bool holds, const char* form)
    {
        if (!holds)
        {
            Refuse("has printed a line that is not like ", form);
        }
    }

    HostId FindHost(const Json& name) const
    {
        const std::string text = name.is_string() ? name.get<std::string>() : "";
        const bool isNode = text.size() > 1 && text.size() < 9 && IsWholeNumber(text.substr(1));
        const HostId host(isNode ? ParseCount(text.substr(1)) : 0);
        if (NameOf(host) != text || !self.GetHosts().Contains(host))
        {
            Refuse("has named the node ",
                   Quote(Dump(name)),
                   "; the nodes are n0 to n",
                   self.GetHosts().end() - 1);
        }
        return host;
    }

    void Store() const
    {
        Require(Get("store").is_object(), R"({"store": {KEY: VALUE}})");
        self.m_outputs.emplace_back([&process = self, values = Get("store")] {
            for (const auto& item : values.items())
            {
                process.Write(item.key(), Dump(item.value()));
            }
            process.m_syncing = true;
            process.Sync();
        });
    }

    void Message() const
    {
        const Json& body = Get("body");
        Require(body.is_object(), R"({"dest": "n2", "body": {...}})");
        if (Get("dest") == CONTROLLER && body.contains("type") && body.at("type") == "init_ok")
        {
            return;
        }
        std::string bytes = Dump(body);
        if (bytes.size() > MAX_DATAGRAM_BYTES)
        {
            Refuse("has sent a body of ",
                   bytes.size(),
                   " bytes, and a datagram holds ",
                   MAX_DATAGRAM_BYTES);
        }
        self.m_outputs.emplace_back([&process = self,
                                     to = FindHost(Get("dest")),
                                     message = std::move(bytes)] { process.Send(to, message); });
    }

    void Timer() const
    {
        const Json& after = Get("after");
        const double nanos = after.is_number() ? after.get<double>() : -1;
        Require(Get("timer").is_string() && output.contains("after") &&
                    (after.is_null() || (nanos >= 0 && nanos <= 1.0 * LONGEST_TIME.count())),
                R"({"timer": "name", "after": NANOSECONDS}, with 0 to 20 years or null)");
        if (nanos > 0 && nanos < 1000 && nanos != std::floor(nanos))
        {
            Refuse("has set a timer to ", nanos, " ns; \"after\" counts nanoseconds, not seconds");
        }
        const Nanos wait = after.is_null() ? NEVER : Nanos(after.get<int64_t>());
        const auto name = self.m_timersToSet.insert(Get("timer").get<std::string>());
        self.m_outputs.emplace_back([&process = self, name, wait] {
            wait == NEVER ? process.CancelTimer(*name) : process.SetTimer(*name, wait);
            process.m_timersToSet.erase(name);
        });
    }

    void Event() const
    {
        const Json& given = Get("subject");
        const Json& value = Get("value");
        Require(Get("event").is_string() && !Get("event").get<std::string>().empty() &&
                    (given.is_null() || given.is_string() ||
                     (given.is_number_unsigned() && given.get<uint64_t>() <= INT64_MAX)),
                R"({"event": "name", "subject": a node or a whole number from 0, "value": ...})");
        std::optional<uint64_t> subject;
        if (!given.is_null())
        {
            subject = given.is_string() ? uint64_t{FindHost(given)} : given.get<uint64_t>();
        }
        const std::string text = value.is_string() ? value.get<std::string>()
                                 : value.is_null() ? ""
                                                   : Dump(value);
        self.m_outputs.emplace_back(
            [&process = self, name = Get("event").get<std::string>(), subject, text] {
                process.Emit(name, subject, text);
            });
    }

    /** Gives whether the output ends the step. */
    bool Parse() const
    {
        const bool done = Get("done") == true;
        bool known = done;
        for (const auto& [key, parse] : {std::pair("store", &Parser::Store),
                                         std::pair("dest", &Parser::Message),
                                         std::pair("timer", &Parser::Timer),
                                         std::pair("event", &Parser::Event)})
        {
            if (output.contains(key))
            {
                (this->*parse)();
                known = true;
            }
        }
        Require(known,
                R"(any output: it has no "dest", "timer", "store", "event" or "done": true)");
        for (const auto& item : output.items())
        {
            if (!IsOneOf(item.key(), "src id dest body timer after store event subject value done"))
            {
                Refuse("has printed the unknown key ", Quote(item.key()));
            }
        }
        return done;
    }
};

OutsideProcess::OutsideProcess(Setup setup)
    : m_setup(std::move(setup))
{
}

void
OutsideProcess::OnStart()
{
    const std::function<void(std::string_view)> echo = [this](std::string_view text) {
        Echo(text);
    };
    m_program.emplace(m_setup.command, m_setup.echoesErrors ? echo : nullptr);
    Json body = {{"type", "init"},
                 {"msg_id", 0},
                 {"node_id", NameOf(GetId())},
                 {"seed", DrawSeed()},
                 {"disk", Json::object()}};
    for (const HostId host : GetHosts())
    {
        body["node_ids"].push_back(NameOf(host));
    }
    for (const auto& [key, value] : GetEnvironment().ReadDisk())
    {
        body["disk"][key] = Json::parse(value);
    }
    Step(CONTROLLER, Dump(body));
}

void
OutsideProcess::OnMessage(HostId from, std::string_view message)
{
    Step(NameOf(from), message);
}

void
OutsideProcess::OnTimer(const std::string& name)
{
    // The program has moved or cancelled a timer whose setting still waits for the disk.
    if (!m_timersToSet.contains(name))
    {
        Step(NameOf(GetId()), Dump({{"type", "timer"}, {"name", name}}));
    }
}

void
OutsideProcess::OnSuspect(HostId host)
{
    Step(NameOf(GetId()), Dump({{"type", "suspect"}, {"node", NameOf(host)}}));
}

void
OutsideProcess::OnTrust(HostId host)
{
    Step(NameOf(GetId()), Dump({{"type", "trust"}, {"node", NameOf(host)}}));
}

void
OutsideProcess::OnSynced()
{
    m_syncing = false;
    Act();
}

void
OutsideProcess::Step(const std::string& source, std::string_view body)
{
    std::string input = R"({"now":)" + std::to_string(Now().count()) + R"(,"src":")" + source +
                        R"(","dest":")" + NameOf(GetId()) + R"(","body":)";
    input.append(body) += '}';
    ChildProgram& program = m_program.value();
    std::string line;
    const auto requireSilence = [&] {
        if (const std::string_view stray = Trim(program.PeekOutput()); !stray.empty())
        {
            line = stray.substr(0, stray.find('\n'));
            Refuse(R"(has printed after {"done": true}, and before its next input)");
        }
    };
    try
    {
        // It may greet before it reads init, and that is judged as a line of the first step.
        source == CONTROLLER ? void() : requireSilence();
        program.Ask(input, m_setup.patience);
        ReadOutputs(line);
        requireSilence();
    }
    catch (const InputError& error)
    {
        constexpr std::size_t SHOWN = 300;
        const std::string errors = Excerpt(Trim(program.GetErrors()), SIZE_MAX);
        const std::string_view last = line.empty() ? program.PeekOutput() : line;
        Refuse("the program ",
               Quote(m_setup.command),
               ' ',
               error.what(),
               "\n  its input: ",
               Excerpt(input, SHOWN),
               "\n  its last line: ",
               last.empty() ? "none" : Excerpt(last, SHOWN),
               "\n  its standard error:",
               errors.empty() ? " empty" : "\n" + errors);
    }
    Act();
}

void
OutsideProcess::ReadOutputs(std::string& line)
{
    const std::size_t most = 100'000 + std::size_t{10} * GetHosts().size;
    for (std::size_t count = 0; count < most; ++count)
    {
        line = m_program.value().ReadLine();
        if (!Trim(line).empty() && Parser{*this, ParseLine(line)}.Parse())
        {
            return;
        }
    }
    Refuse("floods: it has printed ", most, " lines in one step");
}

void
OutsideProcess::Echo(std::string_view errors)
{
    std::string text;
    for (const char c : errors)
    {
        text += std::exchange(m_midLine, c != '\n') ? "" : NameOf(GetId()) + ": ";
        text += c;
    }
    std::cerr << text;
}

void
OutsideProcess::Act()
{
    for (; !m_syncing && !m_outputs.empty(); m_outputs.pop_front())
    {
        m_outputs.front()();
    }
}

} // namespace ns3::ft
