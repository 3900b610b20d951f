// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_BROADCAST_CORE_H
#define FT_BROADCAST_CORE_H

#include "ns3/ft-bytes.h"
#include "ns3/ft-ids.h"

#include <map>
#include <optional>

namespace ns3::ft
{

/**
 * The state of reliable broadcast by diffusion: whoever hears a message first sends it on to all.
 *
 * On ordered links each origin's messages arrive in order by every route, so one number for each
 * origin is enough to know a repeat.
 */
class BroadcastCore
{
  public:
    /** A message to deliver, once it has been sent on. */
    struct Delivery
    {
        HostId origin;
        std::string_view message;
    };

    BroadcastCore(HostId self, Incarnation incarnation)
        : m_self(self),
          m_incarnation(incarnation)
    {
    }

    /** The bytes that carry this host's next message. */
    std::string Wrap(std::string_view message)
    {
        std::string bytes;
        AppendNumber(bytes, m_self);
        AppendNumber(bytes, m_incarnation);
        AppendNumber(bytes, ++m_sent);
        return bytes.append(message);
    }

    /** What the bytes carry, if it is new. */
    std::optional<Delivery> Accept(std::string_view bytes)
    {
        ByteReader reader(bytes);
        const HostId origin(reader.TakeNumber());
        const Incarnation incarnation = reader.TakeNumber();
        const uint64_t number = reader.TakeNumber();
        if (reader.HasFailed() || number <= m_delivered[{origin, incarnation}])
        {
            return std::nullopt;
        }
        m_delivered[{origin, incarnation}] = number;
        return Delivery{origin, reader.GetRest()};
    }

  private:
    HostId m_self;
    Incarnation m_incarnation;
    uint64_t m_sent = 0;
    std::map<std::pair<HostId, Incarnation>, uint64_t> m_delivered;
};

} // namespace ns3::ft

#endif // FT_BROADCAST_CORE_H
