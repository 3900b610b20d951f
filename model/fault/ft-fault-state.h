// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FAULT_STATE_H
#define FT_FAULT_STATE_H

#include "ns3/ft-pair-faults.h"

#include <map>
#include <tuple>

namespace ns3::ft
{

/**
 * The faults in force on a network, or on a model of one. It gives each action its meaning, and a
 * subclass carries that out. Hosts and vertices go by position.
 *
 * When a fault is undone, what it had hidden holds again: another fault that still lasts, or the
 * last one that was to stay.
 */
class FaultState
{
  public:
    virtual ~FaultState() = default;

    const PairFaults& GetPairs() const;
    /** The first fault of a kind, if one has struck. */
    const PlannedFault* FindFirst(Action action) const;
    /** Whether a fault of that kind has ever struck a host. */
    bool HasStruck(Action action, uint32_t host) const;
    /** The longest that delays and slow hosts together can have held up one message. */
    Nanos GetLongestHoldUp() const;

  protected:
    /** Takes a resolved fault, and gives the number to undo it by. */
    uint64_t Apply(const PlannedFault& fault);
    void Undo(const PlannedFault& fault, uint64_t number);

    virtual bool IsHostUp(uint32_t host) const = 0;
    virtual void SetHostUp(uint32_t host, bool up) = 0;
    virtual void SetRouterUp(uint32_t vertex, bool up) = 0;
    virtual void SetLinkUp(uint32_t a, uint32_t b, bool up) = 0;
    virtual void SetPartitioned(uint32_t vertex, bool partitioned) = 0;
    virtual void Corrupt(uint32_t host) = 0;

    /** What one fault sets on a host, a vertex or a link. */
    struct Setting
    {
        Action action;
        Nanos length{};
        double chance = 0;
    };

    // A model without time and packets refuses the faults that need these.

    /** Sets what the methods above do not: on host or vertex @p a, or on its link to @p b. */
    virtual void SetTimed(const Setting& /*setting*/, uint32_t /*a*/, uint32_t /*b*/)
    {
    }

    /** A link's present loss from one end, or its delay, as that action would set it. */
    virtual Setting ReadLink(Action action, uint32_t /*a*/, uint32_t /*b*/) const
    {
        return {action};
    }

  private:
    /** The action that disturbs, and the host, the vertex or the two ends. */
    using Key = std::tuple<Action, uint32_t, uint32_t>;

    struct Layers
    {
        Setting base;
        std::vector<std::pair<uint64_t, Setting>> lasting{}; //!< by number, the oldest first
    };

    struct Record
    {
        PlannedFault first;
        HostSet struck{};
        Nanos longest{};
    };

    static std::optional<Key> FindKey(const PlannedFault& fault, uint32_t target);
    Layers& GetLayers(const Key& key);
    void Set(const Setting& setting, uint32_t a, uint32_t b);

    PairFaults m_pairs;
    std::map<Key, Layers> m_layers;
    std::map<Action, Record> m_records;
    uint64_t m_count = 0;
};

} // namespace ns3::ft

#endif // FT_FAULT_STATE_H
