// SPDX-License-Identifier: GPL-2.0-only

// Processes without the simulator: an adversary in memory drives the built-in ones.

#include "ns3/ft-chandra-toueg-core.h"
#include "ns3/ft-consensus-process.h"
#include "ns3/ft-election-process.h"
#include "ns3/ft-message-window.h"

#include <gtest/gtest.h>

#include <random>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

/** Hosts whose datagrams are lost or late at random. */
class Adversary
{
  public:
    /** Gives the receiver, and what it calls the sender. */
    using Wiring = std::function<std::pair<uint32_t, HostId>(HostId from, HostId to)>;

    Adversary(uint32_t seed, double loss, Wiring wiring)
        : m_random(seed),
          m_loss(loss),
          m_wiring(std::move(wiring))
    {
    }

    void Start(const std::vector<Process*>& processes)
    {
        m_processes = processes;
        for (HostId id; id < processes.size(); ++id)
        {
            processes[id]->TakeStart(m_seats.emplace_back(*this, id));
        }
    }

    void RunUntil(Nanos end)
    {
        while (!m_agenda.empty() && m_agenda.begin()->first <= end)
        {
            const auto next = m_agenda.extract(m_agenda.begin());
            m_now = next.key();
            next.mapped()();
        }
    }

  private:
    struct Seat : Environment
    {
        Seat(Adversary& owner, HostId own)
            : world(owner),
              id(own)
        {
        }

        // clang-format off
        HostId GetId() const override { return id; }
        Incarnation GetIncarnation() const override { return 0; }
        HostRange GetHosts() const override { return {{}, uint32_t(world.m_processes.size())}; }
        DomainId GetDomain(HostId) const override { return {}; }
        bool IsUp() const override { return true; }
        Nanos Now() const override { return world.m_now; }
        double DrawUniform() override { return std::uniform_real_distribution()(world.m_random); }
        const DiskContents& ReadDisk() const override { return disk; }
        void Write(const std::string&, std::optional<std::string>) override { ADD_FAILURE(); }
        void Sync() override { ADD_FAILURE(); }
        void Emit(const std::string&, std::optional<uint64_t>, const std::string&) override {}
        bool IsSuspected(HostId) const override { return false; }
        std::vector<Entry> ListSuspects() const override { return {}; }
        bool IsDetectorPerfect() const override { return true; }
        void Watch(HostId, Incarnation) override {}

        // clang-format on

        void Send(HostId to, std::string_view message) override
        {
            if (DrawUniform() >= world.m_loss)
            {
                world.m_agenda.emplace(
                    Now() + Scale(20ms, DrawUniform()),
                    [this, way = world.m_wiring(id, to), bytes = std::string(message)] {
                        world.m_processes[way.first]->TakeDatagram(way.second, bytes);
                    });
            }
        }

        void SetTimer(std::string_view name, Nanos reading) override
        {
            timers[std::string(name)] = reading;
            world.m_agenda.emplace(std::max(reading, Now()),
                                   [this, key = std::string(name), reading] {
                                       if (timers[key] == reading)
                                       {
                                           timers[key] = NEVER;
                                           world.m_processes[id]->TakeTimer(key);
                                       }
                                   });
        }

        Nanos GetTimer(std::string_view name) const override
        {
            const auto timer = timers.find(std::string(name));
            return timer != timers.end() ? timer->second : NEVER;
        }

        Adversary& world;
        HostId id;
        DiskContents disk;
        std::map<std::string, Nanos> timers;
    };

    std::mt19937 m_random;
    double m_loss;
    Wiring m_wiring;
    Nanos m_now{};
    std::vector<Process*> m_processes;
    std::list<Seat> m_seats;
    std::multimap<Nanos, std::function<void()>> m_agenda;
};

struct Decisions : ConsensusObserver
{
    // clang-format off
    void OnDecide(const Decision& decision) override { values.push_back(decision.value); }
    void OnStep(uint64_t, const ConsensusMessage&) override {}
    void OnSkip(uint64_t, HostId, Incarnation) override {}
    void OnSend(HostId, std::string_view) override {}
    void OnReceive(HostId, std::string_view) override {}

    // clang-format on

    std::vector<std::string> values;
};

TEST(Process, ConsensusAgreesUnderAnAdversaryInMemory)
{
    constexpr uint32_t SIZE = 3;
    for (uint32_t seed = 0; seed < 30; ++seed)
    {
        Decisions decisions;
        std::list<ConsensusProcess> hosts;
        std::vector<Process*> processes;
        for (uint32_t rank = 0; rank < SIZE; ++rank)
        {
            const SequenceCore::Setup setup{SIZE, rank, 0, [] {
                                                return std::make_unique<ChandraTouegCore>(2, true);
                                            }};
            processes.push_back(&hosts.emplace_back(setup, LinkPolicy(), decisions));
        }
        Adversary adversary(seed, 0.3, [](HostId from, HostId to) {
            return std::pair<uint32_t, HostId>(to, from);
        });
        adversary.Start(processes);
        char value = 'a';
        for (ConsensusProcess& host : hosts)
        {
            host.Propose({value++});
        }
        adversary.RunUntil(100s);
        ASSERT_EQ(decisions.values.size(), SIZE) << seed;
        EXPECT_EQ(decisions.values, std::vector(SIZE, decisions.values[0])) << seed;
    }
}

TEST(Process, TheElectionStabilizesUnderAnAdversaryInMemory)
{
    constexpr uint32_t SIZE = 7;
    for (uint32_t seed = 0; seed < 30; ++seed)
    {
        std::vector<Standing> standings(SIZE);
        std::list<ElectionProcess> nodes;
        std::vector<Process*> processes;
        for (uint32_t id = 0; id < SIZE; ++id)
        {
            ElectionProcess::Setup setup{ElectionRule::Create("guards", SIZE),
                                         Rank(id),
                                         2,
                                         100ms,
                                         20ms,
                                         2s};
            setup.startsCorrupt = true;
            processes.push_back(
                &nodes.emplace_back(setup, [&standings, id](const Standing& standing) {
                    standings[id] = standing;
                }));
        }
        // A ring, in which link 0 leads back and link 1 on.
        Adversary adversary(seed, 0.2, [](HostId from, HostId link) {
            return std::pair((from + (link == 0 ? SIZE - 1 : 1)) % SIZE, HostId(1 - link));
        });
        adversary.Start(processes);
        adversary.RunUntil(20s);
        for (uint32_t id = 0; id < SIZE; ++id)
        {
            EXPECT_EQ(standings[id].leader, Rank(SIZE - 1)) << seed;
            EXPECT_EQ(int64_t{standings[id].distance}, std::min(id + 1, SIZE - 1 - id)) << seed;
        }
    }
}

TEST(MessageWindow, NamesAMessageByItsTypeOrItsFirstWord)
{
    for (const auto& [message, kind] : std::vector<std::pair<std::string, std::string>>{
             {"ask 7", "ask"},
             {"hi", "hi"},
             {R"({"n":1,"type":"append_ok"})", "append_ok"},
             {R"({"type": "vote"})", "vote"},
             {R"({"type")", "message"},
             {"a\x01\x02", "message"},
             {"17", "message"},
             {"", "message"}})
    {
        EXPECT_EQ(MessageWindow::NameKind(message), kind) << message;
    }
}

} // namespace

} // namespace ns3::ft
