// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_SYNTHETIC_DETECTOR_H
#define FT_SYNTHETIC_DETECTOR_H

#include "ns3/ft-failure-detector.h"

#include <map>
#include <set>

namespace ns3::ft
{

/** A wrong suspicion that is planned. Times are the simulator's. */
struct Mistake
{
    HostId observer;
    HostId subject;
    Nanos start{};
    Nanos length{};
};

/**
 * A detector with the quality of service that you choose. It sends nothing: it looks at what has
 * really happened, and tells it late or wrongly.
 *
 * It is perfect without mistakes, and eventually perfect if they are scripted or have an end.
 */
class SyntheticDetector : public FailureDetector
{
  public:
    static TypeId GetTypeId();
    SyntheticDetector();

    DetectorClass GetClass() const override;
    /** Call it before the run, with the same script on every host; each plays its own part. */
    void AddMistake(const Mistake& mistake);
    void CheckSettings() const override;
    int64_t AssignDetectorStreams(int64_t stream) override;

  protected:
    void OnDetectorStart() override;
    void DoInitialize() override;

  private:
    /** What the detectors with one roster share, so that memory stays linear in the hosts. */
    struct Group
    {
        std::vector<SyntheticDetector*> members;
        std::set<std::size_t> everCrashed; //!< by their places among the members
    };

    void OnOwnCrash(HostId host, Incarnation ended, CrashCause cause);
    void OnOwnRecovery(HostId host, Incarnation begun);
    Group& GetGroup();
    void TellPeers(const Entry& entry);
    void Notice(const Entry& entry);

    bool MakesMistakes() const;
    Nanos Draw(const Time& mean);
    void PlanMistake(HostId subject, Nanos start, Nanos length);
    void PlanRecurrence(HostId subject, Nanos start);
    void Plan(Nanos trueTime, std::function<void()> action);
    void CarryOut();

    View m_view;
    std::map<HostId, uint32_t> m_mistakesInForce;
    std::multimap<Nanos, std::function<void()>> m_agenda; //!< by the host's clock
    HostTimer m_timer;
    std::shared_ptr<Group> m_group;
    std::size_t m_place = 0;
    std::vector<Mistake> m_script;
    bool m_scripted = false;
    Ptr<UniformRandomVariable> m_random;

    Time m_detectionTime;
    Time m_mistakeDuration;
    Time m_mistakeRecurrence;
    Time m_mistakesEnd;
    bool m_exponential = false;
    bool m_randomPhase = true;
};

} // namespace ns3::ft

#endif // FT_SYNTHETIC_DETECTOR_H
