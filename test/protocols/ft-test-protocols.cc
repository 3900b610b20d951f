// SPDX-License-Identifier: GPL-2.0-only

// Protocols for the tests to load. The first is also in test_python_protocols.py and counter.py.

#include "ns3/ft-protocol.h"
#include "ns3/ft-reliable-process.h"

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

/** Counts on the disk, and tells each count to all once it is durable. */
class Counter : public Process
{
    void OnStart() override
    {
        m_count = std::stoi(Read("count").value_or("0"));
        Emit("start", {}, Concat(m_count));
        SetTimer("tick", 70ms + 13ms * uint32_t{GetId()});
    }

    void OnTimer(const std::string& name) override
    {
        SetTimer(name, 100ms);
        Write("count", Concat(++m_count));
        m_syncing = true;
        Sync();
    }

    void OnSynced() override
    {
        m_syncing = false;
        SendToAll(Concat(R"({"n":)", m_count, R"(,"type":"count"})"));
        for (const auto& [name, host, value] : std::exchange(m_held, {}))
        {
            Emit(name, host, value);
        }
    }

    void OnMessage(HostId from, std::string_view message) override
    {
        Tell("heard", from, Concat(std::stoi(std::string(message.substr(5)))));
    }

    void OnSuspect(HostId host) override
    {
        Tell("lost", host);
    }

    void OnTrust(HostId host) override
    {
        Tell("found", host);
    }

    /** As an outside program's outputs do, these stay behind those that wait for the disk. */
    void Tell(const std::string& name, HostId host, const std::string& value = "")
    {
        m_syncing ? void(m_held.emplace_back(name, host, value)) : Emit(name, host, value);
    }

    int m_count = 0;
    bool m_syncing = false;
    std::vector<std::tuple<std::string, HostId, std::string>> m_held;
};

/** Host 0 sends numbers over reliable links. They must come once and in order. */
struct Stream : ReliableProcess
{
    uint32_t count = 50;
    double gap = 0;
    std::string throws;

    void Describe(Protocol& protocol) override
    {
        protocol.AddFlag("count", "how many numbers", count);
        protocol.AddFlag("timeout", "the bug: the chance that a number is left out", gap);
        protocol.AddFlag("throws", "what a receiver throws", throws);
        const auto check = [next = std::map<uint64_t, uint64_t>()](const Event& event) mutable {
            return event.subject == next[event.node]++ ? "" : "a number is out of order";
        };
        protocol.AddInvariant("in_order", check);
        protocol.AddMetric("number", [](const Event& event) { return event.subject; });
        protocol.AddChecker([this] { return std::make_shared<AllArrive>(count); });
    }

    void OnStart() override
    {
        for (uint32_t number = 0; GetId() == 0 && number < count; ++number)
        {
            DrawUniform() < gap ? void() : SendToAll(Concat(number));
        }
    }

    void OnMessage(HostId /*from*/, std::string_view message) override
    {
        if (!throws.empty())
        {
            throw std::logic_error(throws);
        }
        Emit("got", std::stoi(std::string(message)));
    }

    /** At host 1. */
    struct AllArrive : Checker
    {
        explicit AllArrive(uint32_t count)
            : missing(count)
        {
        }

        void OnEvent(const Event& event) override
        {
            missing -= event.emitted && event.node == 1 ? 1 : 0;
        }

        void Judge(Summary& summary) const override
        {
            summary.properties.push_back(
                {"all_arrive", missing == 0 ? Verdict::HELD : Verdict::FAILED});
        }

        uint32_t missing;
    };
};

FT_REGISTER_PROTOCOL(Counter, "counter");
FT_REGISTER_PROTOCOL(Stream, "stream");

} // namespace

} // namespace ns3::ft
