// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CONSENSUS_EXPLORER_H
#define FT_CONSENSUS_EXPLORER_H

#include "ns3/ft-consensus-core.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <map>
#include <optional>
#include <stdexcept>
#include <unordered_map>
#include <unordered_set>

namespace ns3::ft
{

/** A context that records one step of a core. */
struct RecordingContext : ConsensusContext
{
    RecordingContext(uint32_t count, ProcessId own, uint32_t suspectBits)
        : size(count),
          self(own),
          suspects(suspectBits & ~(1U << own))
    {
    }

    uint32_t GetSize() const override
    {
        return size;
    }

    ProcessId GetSelf() const override
    {
        return self;
    }

    bool IsSuspected(ProcessId process) const override
    {
        return (suspects >> process & 1) != 0;
    }

    void Send(ProcessId to, const ConsensusMessage& message) override
    {
        sent.emplace_back(to, message);
    }

    void SendToAll(const ConsensusMessage& message) override
    {
        for (ProcessId to = 0; to < size; ++to)
        {
            if (to != self)
            {
                Send(to, message);
            }
        }
    }

    void Decide(const std::string& value, uint32_t /*rounds*/) override
    {
        decision = value;
    }

    uint32_t size;
    ProcessId self;
    uint32_t suspects;
    std::vector<std::pair<ProcessId, ConsensusMessage>> sent;
    std::optional<std::string> decision;
};

/** What may go wrong around the cores. */
struct Adversary
{
    /** If so, only the crashed are suspected, at any time after. If not, anyone at any time. */
    bool perfectDetector = true;
    uint32_t crashes = 0;
};

/**
 * Visits every state that three cores can reach within a bound on the rounds, and checks validity
 * and uniform agreement in each.
 *
 * Any message may arrive next, or never. That covers loss with a crashed sender, a broadcast cut
 * short, and a suspicion that overtakes a message. A relayed decision only repeats a core's.
 */
template <typename Core>
class Explorer
{
  public:
    /** What a search found. */
    struct Result
    {
        std::size_t states = 0;
        std::size_t decidedValues = 0; //!< how many of the three proposals can win
        bool safe = true;
    };

    Explorer(Core fresh, Adversary adversary, uint32_t rounds)
        : m_fresh(std::move(fresh)),
          m_adversary(adversary),
          m_rounds(rounds)
    {
    }

    Result Run()
    {
        State start(MESSAGES, 0);
        for (ProcessId process = 0; process < SIZE; ++process)
        {
            Core core = m_fresh;
            RecordingContext context(SIZE, process, 0);
            core.Propose(std::string(1, static_cast<char>('a' + process)), context);
            core.Advance(context);
            Apply(start, process, Record(std::move(core), context));
        }
        Visit(start);
        while (!m_open.empty() && m_safe)
        {
            const State& state = *m_open.back();
            m_open.pop_back();
            Expand(state);
        }
        return {m_seen.size(), m_winners.size(), m_safe};
    }

  private:
    static constexpr uint32_t SIZE = 3;
    /** Numbers of cores, then of suspects, the crashed, the decision, and the messages in flight.
     */
    using State = std::u16string;
    static constexpr std::size_t SUSPECTS = SIZE;
    static constexpr std::size_t CRASHED = 2 * SIZE;
    static constexpr std::size_t DECISION = CRASHED + 1;
    static constexpr std::size_t MESSAGES = DECISION + 1;
    /** In place of a core that has crashed or decided, and of no message. */
    static constexpr char16_t NONE = 0xFFFF;

    /** From, to, and the fields of the message. */
    using Letter = std::tuple<ProcessId, ProcessId, uint8_t, uint32_t, uint32_t, std::string>;

    struct Step
    {
        char16_t core = NONE;
        State sent;
        std::optional<std::string> decision;
    };

    /** Numbers equal things alike. */
    template <typename Thing>
    struct Register
    {
        char16_t Number(Thing thing)
        {
            const auto [entry, isNew] = numbers.emplace(std::move(thing), things.size());
            if (isNew)
            {
                things.push_back(&entry->first);
            }
            if (things.size() >= NONE)
            {
                throw std::length_error("too many states of one process");
            }
            return entry->second;
        }

        std::map<Thing, char16_t> numbers;
        std::vector<const Thing*> things;
    };

    Step Record(Core core, const RecordingContext& context)
    {
        Step step{context.decision ? NONE : m_cores.Number(std::move(core)), {}, context.decision};
        for (const auto& [to, message] : context.sent)
        {
            if (message.round < m_rounds)
            {
                step.sent += m_letters.Number(
                    {context.self, to, message.kind, message.round, message.stamp, message.value});
            }
        }
        return step;
    }

    const Step& Take(const State& state, ProcessId process, char16_t letter, uint32_t suspects)
    {
        const uint64_t key =
            uint64_t{state[process]} << 32 | uint64_t{letter} << 16 | suspects << 8 | process;
        const auto [entry, isNew] = m_steps.try_emplace(key);
        if (isNew)
        {
            Core core = *m_cores.things[state[process]];
            RecordingContext context(SIZE, process, suspects);
            if (letter != NONE)
            {
                const auto& [from, to, kind, round, stamp, value] = *m_letters.things[letter];
                core.Receive(from, {kind, round, stamp, value}, context);
            }
            core.Advance(context);
            entry->second = Record(std::move(core), context);
        }
        return entry->second;
    }

    void Apply(State& state, ProcessId process, const Step& step)
    {
        state[process] = step.core;
        state += step.sent;
        if (step.decision)
        {
            const std::string& value = *step.decision;
            m_safe = m_safe && (value == "a" || value == "b" || value == "c") &&
                     (state[DECISION] == 0 || state[DECISION] == static_cast<char16_t>(value[0]));
            state[DECISION] = value[0];
            m_winners.insert(value);
        }
    }

    ProcessId GetReceiver(char16_t letter) const
    {
        return std::get<1>(*m_letters.things[letter]);
    }

    void Visit(State state)
    {
        // A message that changes nothing is of a round that is over, and never will change
        // anything.
        const auto isSpent = [&](char16_t letter) {
            const ProcessId to = GetReceiver(letter);
            if (state[to] == NONE)
            {
                return true;
            }
            const Step& step = Take(state, to, letter, state[SUSPECTS + to]);
            return step.core == state[to] && step.sent.empty();
        };
        state.erase(std::remove_if(state.begin() + MESSAGES, state.end(), isSpent), state.end());
        std::sort(state.begin() + MESSAGES, state.end());
        if (const auto [entry, isNew] = m_seen.insert(std::move(state)); isNew)
        {
            m_open.push_back(&*entry);
        }
    }

    void Expand(const State& state)
    {
        for (std::size_t i = MESSAGES; i < state.size(); ++i)
        {
            const ProcessId to = GetReceiver(state[i]);
            State next = State(state).erase(i, 1);
            Apply(next, to, Take(state, to, state[i], state[SUSPECTS + to]));
            Visit(std::move(next));
        }
        for (ProcessId process = 0; process < SIZE; ++process)
        {
            for (uint32_t suspects = 1; state[process] != NONE && suspects < 1U << SIZE; ++suspects)
            {
                const bool allowed =
                    !m_adversary.perfectDetector || ((suspects & ~state[CRASHED]) == 0 &&
                                                     (state[SUSPECTS + process] & ~suspects) == 0);
                if (allowed && (suspects >> process & 1) == 0)
                {
                    State next = state;
                    next[SUSPECTS + process] = m_adversary.perfectDetector ? suspects : 0;
                    Apply(next, process, Take(state, process, NONE, suspects));
                    Visit(std::move(next));
                }
            }
            if (std::bitset<SIZE>(state[CRASHED]).count() < m_adversary.crashes)
            {
                State next = state;
                next[process] = NONE;
                next[SUSPECTS + process] = 0;
                next[CRASHED] |= 1U << process;
                Visit(std::move(next));
            }
        }
    }

    Core m_fresh;
    Adversary m_adversary;
    uint32_t m_rounds;
    Register<Core> m_cores;
    Register<Letter> m_letters;
    std::unordered_map<uint64_t, Step> m_steps;
    std::unordered_set<State> m_seen;
    std::vector<const State*> m_open;
    std::unordered_set<std::string> m_winners;
    bool m_safe = true;
};

} // namespace ns3::ft

#endif // FT_CONSENSUS_EXPLORER_H
