// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FATE_RECORDER_H
#define FT_FATE_RECORDER_H

#include "ns3/ft-checker.h"
#include "ns3/ft-csv-file.h"
#include "ns3/ft-fault-injector.h"
#include "ns3/ft-journal.h"

#include <deque>
#include <unordered_map>

namespace ns3::ft
{

/**
 * Follows each message of the protocols from its sender to where it is delivered or dropped, and
 * writes fates.csv. The mark that it puts on a packet adds no byte on the wire.
 */
class FateRecorder : public Checker, private MessageTap
{
  public:
    /** All three must outlive the simulation. */
    FateRecorder(const FaultTargets& targets, FaultInjector& injector, Journal& journal);

    void Open(const std::string& folder);
    /** Which messages of a subject's detector an observer has missed since it last got one. */
    std::string DescribeLosses(uint32_t observer, uint32_t subject) const;

    void Judge(Summary& summary) const override;
    void WriteTables(const std::string& folder) const override;

  private:
    class Mark;

    /** What every row of one message has in common. */
    struct Message
    {
        Nanos sent;
        uint32_t sender;
        uint32_t number;   //!< counts the sender's messages
        uint32_t receiver; //!< EVERYONE for a broadcast
        uint32_t bytes;
        bool isOfDetector;
        std::array<char, 23> kind;
    };

    struct Losses
    {
        std::vector<std::pair<Nanos, std::string>> first; //!< when sent; where and why dropped
        uint64_t count = 0;
    };

    static constexpr uint32_t EVERYONE = UINT32_MAX;

    void OnSend(const Host& host, Packet& message, const Label& label) override;
    void OnHear(const Host& host, const Packet& message) override;
    void OnRefuse(const Host& host, const Packet& message) override;
    void WatchDevices();
    void WatchDevice(const Ptr<NetDevice>& device, const std::string& place, uint32_t host);
    void OnGate(const Packet& message, uint32_t receiver, MessageGate::Outcome outcome);
    void Note(const Packet& packet,
              const char* fate,
              uint32_t host,
              const std::string& place = "",
              const char* cause = "");
    void Record(Nanos now,
                Message message,
                const std::string& fate,
                const std::string& place,
                const std::string& cause);
    bool IsFurtherFragment(const Message& message);
    std::string Name(const char* what, uint32_t position) const;

    const FaultTargets& m_targets;
    std::unordered_map<const Host*, uint32_t> m_positions;
    std::unordered_map<uint32_t, uint32_t> m_owners; //!< of IPv4 addresses
    std::vector<uint32_t> m_sent;
    Callback<void, Message, const std::string&, const std::string&, const std::string&> m_note;

    mutable std::optional<CsvFile> m_file;
    std::map<std::string, int64_t> m_counts; //!< by fate, and by "causes/" and the cause
    std::map<std::pair<uint32_t, uint32_t>, Losses> m_losses;          //!< by sender and receiver
    std::deque<std::tuple<uint32_t, uint32_t, uint32_t>> m_fragmented; //!< the latest dropped
};

} // namespace ns3::ft

#endif // FT_FATE_RECORDER_H
