// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CONSENSUS_CORE_H
#define FT_CONSENSUS_CORE_H

#include <algorithm>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace ns3::ft
{

/** A participant of one instance, by its place in the order of coordinators, from 0. */
using ProcessId = uint32_t;

/** A message of a consensus algorithm, which gives the fields their meaning. */
struct ConsensusMessage
{
    uint8_t kind = 0;
    uint32_t round = 0;
    uint32_t stamp = 0;
    std::string value{};
};

/** All that a ConsensusCore can see and do. */
class ConsensusContext
{
  public:
    virtual ~ConsensusContext() = default;

    /** How many processes there are, crashed ones included. */
    virtual uint32_t GetSize() const = 0;
    virtual ProcessId GetSelf() const = 0;
    /** The detector's present word. A process never suspects itself. */
    virtual bool IsSuspected(ProcessId process) const = 0;
    /** Sends to another process. The message arrives unless one of the two crashes. */
    virtual void Send(ProcessId to, const ConsensusMessage& message) = 0;
    /** Sends to all the others. If the sender crashes, some may get it and some not. */
    virtual void SendToAll(const ConsensusMessage& message) = 0;
    /** Decides, and has the decision broadcast reliably. The core is not called again. */
    virtual void Decide(const std::string& value, uint32_t rounds) = 0;
};

/**
 * One process in one instance of a consensus algorithm, as a state machine.
 *
 * Values are opaque: a core may compare them and pass them on, but not look into them.
 */
class ConsensusCore
{
  public:
    /** Inside a core, as in the papers, a process is its number. */
    using Process = ProcessId;

    virtual ~ConsensusCore() = default;

    /** Comes first, and once. */
    virtual void Propose(std::string value, ConsensusContext& context) = 0;
    virtual void Receive(ProcessId from, ConsensusMessage message, ConsensusContext& context) = 0;
    /** Goes on as far as it can. It follows each of the other two, and each new suspicion. */
    virtual void Advance(ConsensusContext& context) = 0;
};

/** A value, and one more than the round in which it was adopted; 0 for a process's own. */
struct StampedValue
{
    std::string value;
    uint32_t stamp = 0;

    /** The locking rule: a value that may have been decided has the highest stamp. */
    void KeepLater(StampedValue other)
    {
        if (other.stamp > stamp)
        {
            *this = std::move(other);
        }
    }

    bool operator<(const StampedValue& other) const
    {
        return std::tie(value, stamp) < std::tie(other.value, other.stamp);
    }
};

/** The processes that have answered, for a core that waits for all that it does not suspect. */
class RollCall
{
  public:
    void Add(ProcessId process)
    {
        m_answered.resize(std::max<std::size_t>(m_answered.size(), process + 1));
        m_count += m_answered[process] ? 0 : 1;
        m_answered[process] = true;
    }

    uint32_t GetCount() const
    {
        return m_count;
    }

    /** Whether each process has answered or been suspected. It costs O(n) over all calls. */
    bool IsComplete(const ConsensusContext& context)
    {
        while (m_next < context.GetSize() &&
               ((m_next < m_answered.size() && m_answered[m_next]) || context.IsSuspected(m_next)))
        {
            ++m_next;
        }
        return m_next == context.GetSize();
    }

    bool operator<(const RollCall& other) const
    {
        return std::tie(m_answered, m_next) < std::tie(other.m_answered, other.m_next);
    }

  private:
    std::vector<bool> m_answered;
    uint32_t m_count = 0;
    ProcessId m_next = 0;
};

} // namespace ns3::ft

#endif // FT_CONSENSUS_CORE_H
