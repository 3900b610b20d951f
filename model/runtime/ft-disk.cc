// SPDX-License-Identifier: GPL-2.0-only

#include "ft-disk.h"

#include "ns3/ft-compat.h"

#include <utility>

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(Disk);

TypeId
Disk::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::Disk")
            .SetParent<Object>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<Disk>()
            .AddAttribute("WriteTime",
                          "How long each write occupies the disk.",
                          TimeValue(MicroSeconds(20)),
                          MakeTimeAccessor(&Disk::m_writeTime),
                          MakeTimeChecker(Time(), Hours(1)))
            .AddAttribute("SyncTime",
                          "How long a sync takes, once the writes before it are done.",
                          TimeValue(MilliSeconds(1)),
                          MakeTimeAccessor(&Disk::m_syncTime),
                          MakeTimeChecker(Time(), Hours(1)));
    return tid;
}

Disk&
Disk::Of(Host& host)
{
    if (!host.GetObject<Disk>())
    {
        const auto disk = CreateObject<Disk>();
        host.AggregateObject(disk);
        host.TraceConnectWithoutContext("Crash", MakeCallback(&Disk::OnCrash, PeekPointer(disk)));
        host.TraceConnectWithoutContext("Recover",
                                        MakeCallback(&Disk::OnRecover, PeekPointer(disk)));
    }
    return *PeekPointer(host.GetObject<Disk>());
}

const DiskContents&
Disk::GetContents() const
{
    return m_contents;
}

Time
Disk::Occupy(const Time& length)
{
    // The limit keeps a backlog that no run could clear from overflowing.
    m_busyUntil = std::min(std::max({m_busyUntil, m_stalledUntil, Simulator::Now()}) + length,
                           ToTime(4 * LONGEST_TIME));
    return m_busyUntil - Simulator::Now();
}

void
Disk::Put(const std::string& key, std::optional<std::string> value)
{
    value ? void(m_contents[key] = std::move(*value)) : void(m_contents.erase(key));
}

void
Disk::Write(const std::string& key, std::optional<std::string> value)
{
    const auto old = m_contents.find(key);
    m_undo.back().try_emplace(key,
                              old != m_contents.end() ? std::optional(old->second) : std::nullopt);
    Put(key, std::move(value));
    Occupy(m_writeTime);
}

void
Disk::Sync(std::function<void()> then)
{
    m_undo.emplace_back();
    RunAfter(Occupy(m_syncTime),
             [this, crashes = m_crashes, done = std::move(then)] { FinishSync(crashes, done); });
}

void
Disk::FinishSync(uint64_t crashes, const std::function<void()>& done)
{
    if (crashes != m_crashes)
    {
        return;
    }
    if (Simulator::Now() < m_stalledUntil)
    {
        return RunAfter(m_stalledUntil - Simulator::Now(),
                        [this, crashes, done] { FinishSync(crashes, done); });
    }
    m_undo.pop_front();
    ++m_syncs;
    done();
}

void
Disk::Stall(const Time& length)
{
    m_stalledUntil = std::max(m_stalledUntil, Simulator::Now() + length);
}

void
Disk::WipeAtNextStart()
{
    m_isToBeWiped = true;
}

void
Disk::OnRecover(HostId /*host*/, Incarnation /*begun*/)
{
    if (std::exchange(m_isToBeWiped, false))
    {
        m_contents.clear();
    }
}

uint64_t
Disk::CountSyncs() const
{
    return m_syncs;
}

void
Disk::OnCrash(HostId /*host*/, Incarnation /*ended*/, CrashCause /*cause*/)
{
    for (; !m_undo.empty(); m_undo.pop_back())
    {
        for (auto& [key, value] : m_undo.back())
        {
            Put(key, std::move(value));
        }
    }
    m_undo.emplace_back();
    m_busyUntil = Time();
    ++m_crashes;
}

} // namespace ns3::ft
