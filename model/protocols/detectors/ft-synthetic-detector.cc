// SPDX-License-Identifier: GPL-2.0-only

#include "ft-synthetic-detector.h"

#include "ns3/boolean.h"
#include "ns3/ft-error.h"
#include "ns3/node-list.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(SyntheticDetector);

TypeId
SyntheticDetector::GetTypeId()
{
    using Self = SyntheticDetector;
    static TypeId tid =
        TypeId("ns3::ft::SyntheticDetector")
            .SetParent<FailureDetector>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<Self>()
            .AddAttribute("DetectionTime",
                          "T_D: how long it takes to notice a crash or a recovery.",
                          TimeValue(MilliSeconds(100)),
                          MakeTimeAccessor(&Self::m_detectionTime),
                          MakeTimeChecker(Time(), Days(30)))
            .AddAttribute("MistakeDuration",
                          "T_M: how long a wrong suspicion lasts; 0 for none.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&Self::m_mistakeDuration),
                          MakeTimeChecker(Time(), Days(30)))
            .AddAttribute("MistakeRecurrence",
                          "T_MR: from the start of one wrong suspicion of a host to the next.",
                          TimeValue(Seconds(1)),
                          MakeTimeAccessor(&Self::m_mistakeRecurrence),
                          MakeTimeChecker(MicroSeconds(1), Days(30)))
            .AddAttribute("MistakesEnd",
                          "No such mistake starts after this time; 0 if they never end.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&Self::m_mistakesEnd),
                          MakeTimeChecker(Time()))
            .AddAttribute("Exponential",
                          "Whether the three times are the means of exponential draws, or fixed.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&Self::m_exponential),
                          MakeBooleanChecker())
            .AddAttribute("RandomPhase",
                          "Whether each pair's mistakes have a phase of their own. If not, all "
                          "hosts suspect all others at the start.",
                          BooleanValue(true),
                          MakeBooleanAccessor(&Self::m_randomPhase),
                          MakeBooleanChecker());
    return tid;
}

SyntheticDetector::SyntheticDetector()
    : m_timer(this, [this] { CarryOut(); }),
      m_random(CreateObject<UniformRandomVariable>())
{
    TakePriority();
}

bool
SyntheticDetector::MakesMistakes() const
{
    return m_mistakeDuration.IsStrictlyPositive();
}

DetectorClass
SyntheticDetector::GetClass() const
{
    if (MakesMistakes() && m_mistakesEnd.IsZero())
    {
        return DetectorClass::UNRELIABLE;
    }
    return MakesMistakes() || m_scripted ? DetectorClass::EVENTUALLY_PERFECT
                                         : DetectorClass::PERFECT;
}

void
SyntheticDetector::AddMistake(const Mistake& mistake)
{
    const HostRange hosts = GetScope();
    if (!hosts.Contains(mistake.observer) || !hosts.Contains(mistake.subject) ||
        mistake.observer == mistake.subject)
    {
        Refuse("a mistake needs two different hosts from 0 to ", hosts.size - 1);
    }
    if (mistake.length <= Nanos(0) || IsRunning())
    {
        Refuse("a mistake must last some time, and be scripted before the run");
    }
    m_scripted = true;
    if (mistake.observer == GetHost().GetId())
    {
        m_script.push_back(mistake);
    }
}

int64_t
SyntheticDetector::AssignDetectorStreams(int64_t stream)
{
    m_random->SetStream(stream);
    return 1;
}

void
SyntheticDetector::CheckSettings() const
{
    if (m_mistakeDuration >= m_mistakeRecurrence)
    {
        Refuse("SyntheticDetector: the MistakeDuration must be less than the MistakeRecurrence");
    }
}

void
SyntheticDetector::DoInitialize()
{
    GetHost().TraceConnectWithoutContext("Crash",
                                         MakeCallback(&SyntheticDetector::OnOwnCrash, this));
    GetHost().TraceConnectWithoutContext("Recover",
                                         MakeCallback(&SyntheticDetector::OnOwnRecovery, this));
    // A fault at time 0 may have come first.
    if (Group& group = GetGroup(); !GetHost().IsUp() || GetHost().GetIncarnation() > 0)
    {
        group.everCrashed.insert(m_place);
    }
    FailureDetector::DoInitialize();
}

void
SyntheticDetector::OnDetectorStart()
{
    m_view = {};
    m_mistakesInForce.clear();
    m_agenda.clear();
    const Nanos now = TrueNow();
    const Group& group = GetGroup();
    const auto meet = [&](std::size_t place) {
        // It can have missed only what happened while it was down, or in the very first instant.
        const Host& host = group.members[place]->GetHost();
        if (place != m_place && (!host.IsUp() || host.GetIncarnation() > 0))
        {
            Notice({host.GetId(), {host.GetIncarnation(), !host.IsUp()}});
        }
        if (place != m_place && MakesMistakes())
        {
            const double phase = m_randomPhase ? m_random->GetValue() : 0;
            PlanRecurrence(host.GetId(), now + Scale(ToNanos(m_mistakeRecurrence), phase));
        }
    };
    MakesMistakes() ? void(std::ranges::for_each(std::views::iota(0UZ, group.members.size()), meet))
                    : void(std::ranges::for_each(group.everCrashed, meet));
    for (const Mistake& mistake : m_script)
    {
        if (mistake.start + mistake.length > now)
        {
            PlanMistake(mistake.subject, mistake.start, mistake.length);
        }
    }
}

SyntheticDetector::Group&
SyntheticDetector::GetGroup()
{
    const auto group = m_group ? nullptr : std::make_shared<Group>();
    for (auto node = NodeList::Begin(); group && node != NodeList::End(); ++node)
    {
        for (uint32_t i = 0; i < (*node)->GetNApplications(); ++i)
        {
            auto* peer = dynamic_cast<SyntheticDetector*>(PeekPointer((*node)->GetApplication(i)));
            if (peer != nullptr && &peer->GetRoster() == &GetRoster())
            {
                peer->m_group = group;
                peer->m_place = group->members.size();
                group->members.push_back(peer);
            }
        }
    }
    return *m_group;
}

void
SyntheticDetector::OnOwnCrash(HostId host, Incarnation ended, CrashCause /*cause*/)
{
    TellPeers({host, {ended, true}});
}

void
SyntheticDetector::OnOwnRecovery(HostId host, Incarnation begun)
{
    TellPeers({host, {begun, false}});
}

void
SyntheticDetector::TellPeers(const Entry& entry)
{
    Group& group = GetGroup();
    group.everCrashed.insert(m_place);
    for (SyntheticDetector* peer : group.members)
    {
        if (peer != this && peer->IsRunning())
        {
            peer->Notice(entry);
        }
    }
}

void
SyntheticDetector::Notice(const Entry& entry)
{
    Plan(TrueNow() + Draw(m_detectionTime), [this, entry] {
        if (!m_view.Merge(entry))
        {
            return;
        }
        if (entry.status.crashed || m_mistakesInForce[entry.host] == 0)
        {
            ActOnNews([&] { Follow({entry}); });
        }
    });
}

Nanos
SyntheticDetector::Draw(const Time& mean)
{
    return m_exponential ? Scale(ToNanos(mean), -std::log1p(-m_random->GetValue())) : ToNanos(mean);
}

void
SyntheticDetector::PlanMistake(HostId subject, Nanos start, Nanos length)
{
    Plan(start, [this, subject] {
        ++m_mistakesInForce[subject];
        Suspect(subject, m_view.Get(subject).incarnation);
    });
    Plan(start + length, [this, subject] {
        if (const Status status = m_view.Get(subject);
            --m_mistakesInForce[subject] == 0 && !status.crashed)
        {
            Trust(subject, status.incarnation);
        }
    });
}

void
SyntheticDetector::PlanRecurrence(HostId subject, Nanos start)
{
    if (!m_mistakesEnd.IsZero() && start > ToNanos(m_mistakesEnd))
    {
        return;
    }
    // The good spell is drawn apart, so that mistakes never run together and both means hold.
    const Nanos length = Draw(m_mistakeDuration);
    const Nanos next = start + length + Draw(m_mistakeRecurrence - m_mistakeDuration);
    PlanMistake(subject, start, length);
    Plan(start + length, [this, subject, next] { PlanRecurrence(subject, next); });
}

void
SyntheticDetector::Plan(Nanos trueTime, std::function<void()> action)
{
    const Nanos reading = GetHost().GetClock().Read(trueTime);
    m_agenda.emplace(reading, std::move(action));
    m_timer.SetNoLaterThan(m_agenda.begin()->first);
}

void
SyntheticDetector::CarryOut()
{
    while (IsRunning() && !m_agenda.empty() && m_agenda.begin()->first <= GetHost().Now())
    {
        m_agenda.extract(m_agenda.begin()).mapped()();
    }
    m_timer.SetAt(m_agenda.empty() ? NEVER : m_agenda.begin()->first);
}

} // namespace ns3::ft
