// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_EVENT_LOG_H
#define FT_EVENT_LOG_H

#include "ns3/ft-checker.h"
#include "ns3/ft-csv-file.h"

#include <set>

namespace ns3::ft
{

/** The one stream of a run's events. It feeds the checkers and events.csv. */
class EventLog
{
  public:
    /** Creates the file and writes the header. */
    void Open(const std::string& path);
    /** The checker must outlive the run. */
    void Subscribe(Checker& checker);

    /** Whether an event would reach a file or a checker. */
    bool IsHeard() const
    {
        return m_file || !m_checkers.empty();
    }

    void Publish(const Event& event);
    /** Publishes a suspicion, unless a trust takes it back at the same instant: then neither shows.
     */
    void PublishSuspicionIfItLasts(Nanos time, uint64_t observer, uint64_t subject);
    void PublishTrust(Nanos time, uint64_t observer, uint64_t subject);
    /** Publishes the suspicions that wait for the end of their instant. */
    void Flush();
    /** Throws an InputError if the file could not be written in full. */
    void Close();

  private:
    std::optional<CsvFile> m_file;
    std::vector<Checker*> m_checkers;
    Nanos m_heldAt{};
    std::set<std::pair<uint64_t, uint64_t>> m_held; //!< observer and subject
};

} // namespace ns3::ft

#endif // FT_EVENT_LOG_H
