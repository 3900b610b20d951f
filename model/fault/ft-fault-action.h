// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FAULT_ACTION_H
#define FT_FAULT_ACTION_H

#include <cstdint>
#include <optional>
#include <string>

namespace ns3::ft
{

/** What a fault does. */
enum class Action : uint8_t
{
    CRASH,
    RECOVER,
    PAUSE,
    DEVICE_CRASH,
    ROUTER_CRASH,
    ROUTER_RECOVER,
    LINK_DOWN,
    LINK_UP,
    LOSS,
    PARTITION,
    HEAL,
    CORRUPT,
    CUT,
    CUT_ONE_WAY,
    MEND,
    DELAY,
    DROP,
    DUPLICATE,
    LINK_DELAY,
    SLOW,
    CLOCK_JUMP,
    DISK_STALL,
    DISK_WIPE,
    // Recipes, each of which stands for several of the above.
    HALVES,
    ISOLATE_ONE,
    BRIDGE,
    MAJORITIES_RING,
    FLAPPING,
    ROLLING_RESTART,
    RACK,
};

/** What the cells of an action's row hold. */
struct ActionForm
{
    /** What the target and the peer name. */
    enum Scope : uint8_t
    {
        HOSTS,
        PAIRS, //!< two sets of hosts
        VERTEX,
        LINK,
    };

    enum Value : uint8_t
    {
        NOTHING,
        TIME,
        SIGNED_TIME,
        LENGTH, //!< how long the fault lasts, which the column "for" may give instead
        CHANCE,
    };

    /** Whether the column "for" applies. */
    enum Ending : uint8_t
    {
        FINAL,
        OPTIONAL,
        REQUIRED,
    };

    const char* name;
    Scope scope;
    Value value;
    Ending ending;
    const char* defaultTarget = nullptr; //!< null if the row must give one

    bool NamesHosts() const
    {
        return scope == HOSTS || scope == PAIRS;
    }

    bool HasPeer() const
    {
        return scope == PAIRS || scope == LINK;
    }
};

const ActionForm& GetForm(Action action);
/** The action as a schedule file names it. */
const char* GetName(Action action);
/** The action of that name, in any letter case, and with spaces or underscores for dashes. */
std::optional<Action> FindAction(const std::string& text);
/** Throws an InputError that lists the actions if there is none of that name. */
Action ParseAction(const std::string& text);

} // namespace ns3::ft

#endif // FT_FAULT_ACTION_H
