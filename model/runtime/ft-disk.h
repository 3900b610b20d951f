// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_DISK_H
#define FT_DISK_H

#include "ns3/ft-host.h"
#include "ns3/ft-process.h"

#include <list>

namespace ns3::ft
{

/**
 * A host's disk of keys and values, which outlives its crashes.
 *
 * A write can be read at once. The disk does writes and syncs one after another, and a crash undoes
 * every write that no finished sync has covered. The object is aggregated to its node.
 */
class Disk : public Object
{
  public:
    static TypeId GetTypeId();
    /** The disk of a host, which is made on first use. */
    static Disk& Of(Host& host);

    const DiskContents& GetContents() const;
    /** Without a value it erases the key. */
    void Write(const std::string& key, std::optional<std::string> value);
    /** Calls back when the writes so far are durable, unless the host crashes first. */
    void Sync(std::function<void()> then);
    /** Lets no write or sync finish for a time, also if the host restarts meanwhile. */
    void Stall(const Time& length);
    /** Has the disk be empty when the host next restarts. */
    void WipeAtNextStart();
    /** How many syncs have finished. */
    uint64_t CountSyncs() const;

  private:
    /** What each key held before its first write between two syncs. */
    using UndoLog = std::map<std::string, std::optional<std::string>>;

    Time Occupy(const Time& length);
    void Put(const std::string& key, std::optional<std::string> value);
    void FinishSync(uint64_t crashes, const std::function<void()>& done);
    void OnRecover(HostId host, Incarnation begun);
    void OnCrash(HostId host, Incarnation ended, CrashCause cause);

    DiskContents m_contents;
    std::list<UndoLog> m_undo{1}; //!< one for each sync under way, and one for the writes since
    Time m_busyUntil;
    Time m_stalledUntil;
    bool m_isToBeWiped = false;
    uint64_t m_crashes = 0;
    uint64_t m_syncs = 0;
    Time m_writeTime;
    Time m_syncTime;
};

} // namespace ns3::ft

#endif // FT_DISK_H
