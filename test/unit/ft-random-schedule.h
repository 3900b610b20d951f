// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RANDOM_SCHEDULE_H
#define FT_RANDOM_SCHEDULE_H

#include "ft-consensus-explorer.h"

#include "ns3/ft-consensus-checker.h"

#include <functional>
#include <memory>
#include <random>

namespace ns3::ft
{

/** How often schedules have held the cases that break careless algorithms. */
struct Coverage
{
    uint64_t lostWithSender = 0;
    uint64_t cutBroadcasts = 0;
    uint64_t overtakenMessages = 0;
    uint64_t crashesAfterDeciding = 0;
    uint64_t laterRounds = 0;
};

/**
 * One instance under a seeded adversary, which picks the order of all steps, the crashes and the
 * suspicions. In the end the detector tells the truth, so every live process must decide.
 */
class RandomSchedule
{
  public:
    using CoreFactory = std::function<std::unique_ptr<ConsensusCore>()>;

    RandomSchedule(uint32_t size,
                   const CoreFactory& createCore,
                   Adversary adversary,
                   uint32_t seed,
                   Coverage& coverage)
        : m_adversary(adversary),
          m_coverage(coverage),
          m_random(seed),
          m_truth(size),
          m_checker({HostId(0), size}, m_truth),
          m_members(size)
    {
        for (Member& member : m_members)
        {
            member.core = createCore();
            member.slowSenders = Chance(3) ? UINT32_MAX : m_random() & m_random();
        }
    }

    const ConsensusChecker& Run()
    {
        for (ProcessId process = 0; process < m_members.size(); ++process)
        {
            const std::string value(1, static_cast<char>('a' + process));
            m_checker.OnPropose(HostId(process), 0, value, m_now);
            Act(process, [&](ConsensusCore& core, auto& context) { core.Propose(value, context); });
        }
        const uint32_t faultOdds = 2 + Draw(4 * m_members.size());
        for (uint32_t left = Draw(20 * m_members.size() * m_members.size()); left > 0; --left)
        {
            if (Chance(4 * faultOdds))
            {
                Crash(Draw(m_members.size()));
            }
            m_flying.empty() || Chance(faultOdds) ? ChangeMind() : DeliverOne();
        }
        m_adversary.crashes = 0;
        for (ProcessId process = 0; process < m_members.size(); ++process)
        {
            m_members[process].suspects = m_crashed;
            Act(process, [](auto&, auto&) {});
        }
        // The bound turns a livelock into a failed check of termination.
        for (int left = 1'000'000; left > 0 && !m_flying.empty(); --left)
        {
            DeliverOne();
        }
        return m_checker;
    }

  private:
    struct Member
    {
        std::unique_ptr<ConsensusCore> core; //!< null once it has crashed or decided
        uint32_t suspects = 0;
        uint32_t slowSenders = 0;
    };

    struct Letter
    {
        ProcessId from;
        ProcessId to;
        ConsensusMessage message;
        bool isDecision;
        Nanos sentAt;
    };

    uint32_t Draw(std::size_t bound)
    {
        return m_random() % bound;
    }

    bool Chance(uint32_t odds)
    {
        return Draw(odds) == 0;
    }

    template <typename Input>
    void Act(ProcessId process, Input input)
    {
        Member& member = m_members[process];
        if (!member.core)
        {
            return;
        }
        ++m_now;
        RecordingContext context(m_members.size(), process, member.suspects);
        input(*member.core, context);
        if (!context.decision)
        {
            member.core->Advance(context);
        }
        const std::size_t ownMessages = context.sent.size();
        if (context.decision)
        {
            member.core.reset();
            m_checker.OnDecide(HostId(process), 0, *context.decision, 1, m_now);
            context.SendToAll({0, 0, 0, *context.decision});
        }
        for (std::size_t i = 0; i < context.sent.size(); ++i)
        {
            auto& [to, message] = context.sent[i];
            m_coverage.laterRounds += message.round > 0 ? 1 : 0;
            m_flying.push_back({process, to, std::move(message), i >= ownMessages, m_now});
        }
        if (context.decision && Chance(2))
        {
            m_coverage.crashesAfterDeciding += Crash(process) ? 1 : 0;
        }
        else if (context.sent.size() > 1 && Chance(m_crashed == 0 ? 2 : 8))
        {
            Crash(process);
        }
    }

    bool Crash(ProcessId process)
    {
        if (m_adversary.crashes == 0 || !m_truth.IsUp(HostId(process)))
        {
            return false;
        }
        --m_adversary.crashes;
        m_crashed |= 1U << process;
        m_members[process].core.reset();
        m_truth.OnCrash(HostId(process), m_now);
        m_checker.OnCrash(HostId(process));

        const bool losesAll = Chance(2);
        std::array<bool, 2> fatesOfLastStep{};
        const auto kept =
            std::remove_if(m_flying.begin(), m_flying.end(), [&](const Letter& letter) {
                const bool lost = letter.from == process && (losesAll || Chance(2));
                fatesOfLastStep[lost ? 1 : 0] |= letter.from == process && letter.sentAt == m_now;
                return lost;
            });
        m_coverage.lostWithSender += m_flying.end() - kept;
        m_coverage.cutBroadcasts += fatesOfLastStep[0] && fatesOfLastStep[1] ? 1 : 0;
        m_flying.erase(kept, m_flying.end());
        // Some know of the crash before anything else reaches them.
        for (Member& member : m_members)
        {
            member.suspects |= Chance(2) ? 1U << process : 0;
        }
        return true;
    }

    void ChangeMind()
    {
        const ProcessId process = Draw(m_members.size());
        uint32_t& suspects = m_members[process].suspects;
        const uint32_t chosen = Draw(1U << m_members.size());
        suspects =
            m_adversary.perfectDetector ? suspects | (chosen & m_crashed) : chosen & m_random();
        Act(process, [](auto&, auto&) {});
    }

    void DeliverOne()
    {
        // Slow links and slow decisions give the other processes time to go wrong.
        const auto isSlow = [&](const Letter& letter) {
            return letter.isDecision || (m_members[letter.to].slowSenders >> letter.from & 1) != 0;
        };
        std::size_t pick = Draw(m_flying.size());
        for (int tries = 0; tries < 16 && isSlow(m_flying[pick]); ++tries)
        {
            pick = Draw(m_flying.size());
        }
        std::swap(m_flying[pick], m_flying.back());
        Letter letter = std::move(m_flying.back());
        m_flying.pop_back();
        Act(letter.to, [&](ConsensusCore& core, RecordingContext& context) {
            m_coverage.overtakenMessages += context.IsSuspected(letter.from) ? 1 : 0;
            letter.isDecision ? context.Decide(letter.message.value, 1)
                              : core.Receive(letter.from, std::move(letter.message), context);
        });
    }

    Adversary m_adversary;
    Coverage& m_coverage;
    std::mt19937 m_random;
    GroundTruth m_truth;
    ConsensusChecker m_checker;
    std::vector<Member> m_members;
    std::vector<Letter> m_flying;
    uint32_t m_crashed = 0;
    Nanos m_now{};
};

} // namespace ns3::ft

#endif // FT_RANDOM_SCHEDULE_H
