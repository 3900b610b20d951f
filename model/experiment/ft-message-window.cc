// SPDX-License-Identifier: GPL-2.0-only

#include "ft-message-window.h"

#include "ns3/ft-csv-file.h"

#include <algorithm>
#include <tuple>
#include <vector>

namespace ns3::ft
{

std::string
MessageWindow::NameKind(std::string_view message)
{
    constexpr std::string_view KEY = R"("type")";
    constexpr std::size_t LONGEST = 24;
    if (const std::size_t key = message.find(KEY); key != std::string::npos && message[0] == '{')
    {
        message.remove_prefix(
            std::min(message.find_first_not_of(": \"", key + KEY.size()), message.size()));
    }
    const auto endsWord = [](unsigned char c) {
        return std::isalpha(c) == 0 && c != '_' && c != '-';
    };
    message = message.substr(0, LONGEST);
    const std::string word(message.begin(), std::ranges::find_if(message, endsWord));
    // Binary messages start with a letter by chance.
    const bool isText = word.size() == message.size() ||
                        std::isprint(static_cast<unsigned char>(message[word.size()])) != 0;
    return !word.empty() && isText ? word : "message";
}

bool
MessageWindow::IsFull() const
{
    return m_messages.size() == MOST_MESSAGES;
}

void
MessageWindow::OnSend(const Message& message)
{
    if (IsFull())
    {
        m_underWay.erase(m_messages.front().packet);
        m_messages.pop_front();
    }
    m_underWay[message.packet] = &m_messages.emplace_back(message);
}

void
MessageWindow::OnReceive(Nanos now, uint64_t packet)
{
    if (const auto arrived = m_underWay.extract(packet))
    {
        arrived.mapped()->received = now;
    }
}

void
MessageWindow::Write(const std::string& path) const
{
    std::vector<std::tuple<Nanos, std::size_t, bool, const Message*>> rows;
    std::size_t number = 0;
    for (const Message& message : m_messages)
    {
        rows.emplace_back(message.sent, number, false, &message);
        if (message.received)
        {
            rows.emplace_back(*message.received, number, true, &message);
        }
        ++number;
    }
    std::ranges::sort(rows);
    CsvFile file(path, "time_ns,event,sender,receiver,kind,round,message");
    for (const auto& [time, id, arrives, message] : rows)
    {
        file.WriteRow(time,
                      arrives ? "receive" : "send",
                      uint32_t{message->sender},
                      uint32_t{message->receiver},
                      message->kind,
                      "",
                      id);
    }
    file.Close();
}

} // namespace ns3::ft
