// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FAILURE_DETECTOR_H
#define FT_FAILURE_DETECTOR_H

#include "ns3/ft-host-application.h"
#include "ns3/ft-roster.h"
#include "ns3/ft-view.h"

#include <boost/container/flat_set.hpp>

#include <memory>
#include <utility>

namespace ns3::ft
{

/** What a detector promises, in Chandra and Toueg's terms. */
enum class DetectorClass : uint8_t
{
    UNRELIABLE,         //!< nothing: its mistakes are a measurement
    EVENTUALLY_PERFECT, //!< every crash is detected, and mistakes end
    PERFECT,            //!< every crash is detected, and nobody is suspected before crashing
};

/**
 * What protocols and monitors know of any failure detector.
 *
 * Each incarnation of the observer starts by trusting every host. A detector of your own derives
 * from this class, sets itself up in OnDetectorStart, and calls Suspect and Trust.
 */
class FailureDetector : public HostApplication
{
  public:
    static TypeId GetTypeId();

    /** Signature of the Suspect and Trust trace sources. */
    using OpinionCallback = void (*)(HostId observer, HostId subject, Incarnation incarnation);

    void SetRoster(std::shared_ptr<const Roster> roster);
    const Roster& GetRoster() const;

    bool IsSuspected(HostId host) const;
    /** The suspected hosts, in order. */
    const boost::container::flat_set<HostId>& GetSuspects() const;
    /** The last incarnation of a suspected host that is held to have crashed. */
    Incarnation GetSuspectedIncarnation(HostId host) const;

    /**
     * Tells it of an incarnation that a protocol has met, and that it may never have seen. A
     * perfect detector must report that one's crash like any other. One that sees every
     * incarnation, or that is not perfect, need do nothing.
     */
    virtual void Watch(HostId /*host*/, Incarnation /*incarnation*/)
    {
    }

    /** For a Suspect callback: whether news of a crash, and no timeout, has caused the suspicion.
     */
    bool IsActingOnNews() const;

    virtual DetectorClass GetClass() const = 0;
    /** The hosts that it watches: by default, all. */
    virtual HostRange GetScope() const;

    /** Throws an InputError if its attributes do not fit together. Helpers call it before the run.
     */
    virtual void CheckSettings() const
    {
    }

    /** Fixes the streams of a detector that draws random numbers; gives their number. */
    virtual int64_t AssignDetectorStreams(int64_t stream);

  protected:
    virtual void OnDetectorStart() = 0;

    /** Declares that an incarnation of a host has crashed. */
    void Suspect(HostId host, Incarnation incarnation);
    /** Declares that an incarnation of a host is up. Does nothing if it is trusted. */
    void Trust(HostId host, Incarnation incarnation);
    /** Follows a change of a view. A restart that outran the timeout still counts as a crash. */
    void Follow(const Change& change);

    /** Runs an action whose suspicions rest on news of the very incarnations that they name. */
    template <typename Action>
    void ActOnNews(const Action& action)
    {
        const bool before = std::exchange(m_onNews, true);
        action();
        m_onNews = before;
    }

    void DoDispose() override;

  private:
    void OnStart() final;

    std::shared_ptr<const Roster> m_roster;
    boost::container::flat_set<HostId> m_suspects;
    boost::container::flat_map<HostId, Incarnation> m_suspectedIncarnations; //!< those above 0
    bool m_onNews = false;
    TracedCallback<HostId, HostId, Incarnation> m_suspectTrace;
    TracedCallback<HostId, HostId, Incarnation> m_suspectAgainTrace;
    TracedCallback<HostId, HostId, Incarnation> m_trustTrace;
};

/** What --detector=none installs: it sends nothing, suspects nobody, and is not judged. */
class NoDetector : public FailureDetector
{
  public:
    static TypeId GetTypeId();

    DetectorClass GetClass() const override
    {
        return DetectorClass::UNRELIABLE;
    }

  private:
    void OnDetectorStart() override
    {
    }
};

} // namespace ns3::ft

#endif // FT_FAILURE_DETECTOR_H
