// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_MESSAGE_WINDOW_H
#define FT_MESSAGE_WINDOW_H

#include "ns3/ft-ids.h"
#include "ns3/ft-nanos.h"

#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace ns3::ft
{

/** Some datagrams that were sent one after another, each with its arrival, for messages.csv. */
class MessageWindow
{
  public:
    static constexpr std::size_t MOST_MESSAGES = 10'000;

    /** A datagram. */
    struct Message
    {
        uint64_t packet = 0; //!< ns-3's id of it
        HostId sender;
        HostId receiver;
        std::string kind;
        Nanos sent{};
        std::optional<Nanos> received{};
    };

    /** What the diagram calls a message: the "type" of JSON, or else the word that it starts with.
     */
    static std::string NameKind(std::string_view message);

    bool IsFull() const;
    /** Drops the oldest message if it is full. */
    void OnSend(const Message& message);
    void OnReceive(Nanos now, uint64_t packet);
    void Write(const std::string& path) const;

  private:
    std::list<Message> m_messages;
    std::unordered_map<uint64_t, Message*> m_underWay; //!< by packet
};

} // namespace ns3::ft

#endif // FT_MESSAGE_WINDOW_H
