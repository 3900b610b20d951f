// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ELECTION_PROCESS_H
#define FT_ELECTION_PROCESS_H

#include "ns3/ft-election-core.h"
#include "ns3/ft-process.h"

namespace ns3::ft
{

/**
 * Runs an ElectionCore by beacons. It knows its links and not its neighbours, so it sends to, and
 * hears from, the number of a link.
 */
class ElectionProcess : public Process
{
  public:
    /** What stays the same through an incarnation. */
    struct Setup
    {
        std::shared_ptr<const ElectionRule> rule;
        Rank rank;
        uint32_t links = 0;
        Nanos period{};
        Nanos minInterval{};
        Nanos holdTime{};
        FollowChoice follow = FollowChoice::RANDOM;
        ElectionCore::Filter isDropped{};
        bool startsCorrupt = false;
    };

    /** @param publish gets the standing at the start, and at each change */
    ElectionProcess(Setup setup, std::function<void(const Standing&)> publish);
    ElectionProcess(const ElectionProcess&) = delete;
    ElectionProcess& operator=(const ElectionProcess&) = delete;

    void OnStart() override;
    void OnMessage(HostId link, std::string_view message) override;
    void OnTimer(const std::string& name) override;
    void OnSuspect(HostId host) override;
    void OnTrust(HostId host) override;

    /** Moves after a change of its value or of its suspicions. */
    void Reconsider();
    /** Overwrites its state and, if asked, sends an arbitrary beacon on every link. */
    void Corrupt(bool alsoBeacons);
    ElectionCore& GetCore();

  private:
    Draw MakeDraw();
    void Hurry();
    void Publish(bool evenIfSame = false);

    Setup m_setup;
    std::optional<ElectionCore> m_core; //!< from the start on, since it draws as it is made
    bool m_hurried = false;
    Nanos m_lastSent{};
    Nanos m_interval{};
    Standing m_published;
    std::function<void(const Standing&)> m_publish;
};

} // namespace ns3::ft

#endif // FT_ELECTION_PROCESS_H
