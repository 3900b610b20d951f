// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_JOURNAL_H
#define FT_JOURNAL_H

#include "ns3/ft-compat.h"
#include "ns3/ft-ranks.h"
#include "ns3/ft-time.h"

#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace ns3::ft
{

/**
 * Carries observations from trace sources to the monitors.
 *
 * In one process they arrive at once. Under MPI each rank notes those of its own nodes, and Merge
 * plays the notes of all to every rank's monitors in the order of time. So a monitor judges a
 * distributed run just as it does any other.
 */
class Journal
{
  public:
    Journal() = default;
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;

    /**
     * Gives a callback for trace sources that leads to a method, which also gets the time.
     *
     * Every rank must make the same routes in the same order. Of what different ranks observe at
     * one instant, the earlier route goes first. Fields are strings or plain data.
     */
    template <typename Monitor, typename... Fields>
    Callback<void, Fields...> Route(Monitor* monitor, void (Monitor::*method)(Nanos, Fields...))
    {
        using Observer = Callback<void, Fields...>;
        if (Ranks::GetCount() == 1)
        {
            return ToCallback<Observer>(
                [monitor, method](Fields... fields) { (monitor->*method)(TrueNow(), fields...); });
        }
        const uint32_t route = m_players.size();
        m_players.emplace_back([monitor, method](Nanos time, std::string_view& notes) {
            // Braces read the fields from left to right.
            std::apply(method, std::tuple{monitor, time, Take<std::decay_t<Fields>>(notes)...});
        });
        return ToCallback<Observer>([this, route](Fields... fields) {
            Put(TrueNow());
            Put(route);
            (Put(fields), ...);
        });
    }

    /** Plays what all ranks have noted since the last call. It waits for all ranks. */
    void Merge();

  private:
    template <typename Field>
    void Put(const Field& field)
    {
        if constexpr (std::is_convertible_v<Field, std::string_view>)
        {
            Put(field.size());
            m_notes += field;
        }
        else
        {
            static_assert(std::is_trivially_copyable_v<Field>);
            m_notes.append(reinterpret_cast<const char*>(&field), sizeof field);
        }
    }

    template <typename Field>
    static Field Take(std::string_view& notes)
    {
        Field field{};
        std::size_t size = sizeof field;
        if constexpr (std::is_convertible_v<Field, std::string_view>)
        {
            size = Take<std::size_t>(notes);
            field = notes.substr(0, size);
        }
        else
        {
            std::memcpy(static_cast<void*>(&field), notes.data(), size);
        }
        notes.remove_prefix(size);
        return field;
    }

    std::string m_notes;
    std::vector<std::function<void(Nanos time, std::string_view& notes)>> m_players;
};

} // namespace ns3::ft

#endif // FT_JOURNAL_H
