// SPDX-License-Identifier: GPL-2.0-only

#include "ft-process-application.h"

#include "ns3/ft-compat.h"
#include "ns3/ft-text.h"
#include "ns3/uinteger.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(ProcessApplication);

namespace
{

/** Stands between a host and a user's process, to say where that one fails or stops the clock. */
class Supervisor : public Process
{
  public:
    Supervisor(HostId host, const ProcessApplication::Factory& factory)
        : m_host(host)
    {
        Step([&] { m_process = factory(); });
    }

    void TakeStart(Environment& environment) override
    {
        Step([&] { m_process->TakeStart(environment); });
    }

    void TakeDatagram(HostId from, std::string_view bytes) override
    {
        from == m_host ? CountOwnStep() : void();
        Step([&] { m_process->TakeDatagram(from, bytes); });
    }

    void TakeTimer(const std::string& name) override
    {
        CountOwnStep();
        Step([&] { m_process->TakeTimer(name); });
    }

    void TakeSync() override
    {
        CountOwnStep();
        Step([&] { m_process->TakeSync(); });
    }

    void TakeOpinion(const Entry& opinion, bool isChange) override
    {
        Step([&] { m_process->TakeOpinion(opinion, isChange); });
    }

  private:
    template <typename Action>
    void Step(const Action& action)
    {
        Blame(m_host, TrueNow(), action);
    }

    /** Only what a process sets off itself can go on for ever at one instant. */
    void CountOwnStep()
    {
        constexpr uint32_t MOST_STEPS = 1'000'000;
        const Nanos now = TrueNow();
        m_steps = std::exchange(m_instant, now) == now ? m_steps + 1 : 0;
        if (m_steps > MOST_STEPS)
        {
            throw ProcessError(
                m_host,
                now,
                Concat(
                    "time stands still after ",
                    MOST_STEPS,
                    " steps; does the process keep setting a timer to 0, or sending to itself?"));
        }
    }

    HostId m_host;
    std::unique_ptr<Process> m_process;
    Nanos m_instant = NEVER;
    uint32_t m_steps = 0;
};

} // namespace

ProcessError::ProcessError(HostId at, Nanos when, const std::string& cause)
    : InputError(Concat("host ", at, " at ", FormatInstant(when), ": ", cause)),
      host(at),
      time(when)
{
}

TypeId
ProcessApplication::GetTypeId()
{
    using Self = ProcessApplication;
    static TypeId tid =
        TypeId("ns3::ft::ProcessApplication")
            .SetParent<HostApplication>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<Self>()
            .AddAttribute("Port",
                          "The UDP port of the protocol.",
                          UintegerValue(7600),
                          MakeUintegerAccessor(&Self::m_port),
                          MakeUintegerChecker<uint16_t>(1))
            .AddAttribute("RecordFrom",
                          "From when on messages go into messages.csv. With 0, the last ones "
                          "before an invariant fails take the place of the first.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&Self::m_recordFrom),
                          MakeTimeChecker(Time(), ToTime(LONGEST_TIME)))
            .AddTraceSource("Emit",
                            "The process emits an event.",
                            MakeTraceSourceAccessor(&Self::m_emitTrace),
                            "ns3::ft::ProcessApplication::EmitCallback")
            .AddTraceSource("Tx",
                            "The process sends a datagram.",
                            MakeTraceSourceAccessor(&Self::m_txTrace),
                            "ns3::ft::ProcessApplication::DatagramCallback")
            .AddTraceSource("Rx",
                            "The process receives a datagram.",
                            MakeTraceSourceAccessor(&Self::m_rxTrace),
                            "ns3::ft::ProcessApplication::DatagramCallback");
    return tid;
}

ProcessApplication::ProcessApplication()
{
    m_environment.SetTaps(
        [this](HostId to, const Ptr<Packet>& payload) {
            m_txTrace(GetHost().GetId(), to, payload);
        },
        [this](HostId from, const Ptr<Packet>& payload) {
            m_rxTrace(from, GetHost().GetId(), payload);
        });
}

void
ProcessApplication::Configure(Factory factory, Ptr<FailureDetector> detector, int64_t stream)
{
    m_factory = std::move(factory);
    m_detector = detector;
    const auto random = CreateObject<UniformRandomVariable>();
    random->SetStream(stream);
    m_environment.SetRandom(random);
}

Nanos
ProcessApplication::GetRecordFrom() const
{
    return ToNanos(m_recordFrom);
}

void
ProcessApplication::OnStart()
{
    if (!m_factory)
    {
        Refuse("a ProcessApplication has no process; install it with Protocol::Install");
    }
    Deliver([this] {
        m_process = std::make_shared<Supervisor>(GetHost().GetId(), m_factory);
        m_environment.Open(*m_process, m_detector, m_detector->GetScope(), m_port);
    });
}

void
ProcessApplication::OnStop()
{
    // It goes in an event of its own, since the crash may come from within one of its steps.
    RunAfter(Time(), [last = std::move(m_process)] {});
}

void
ProcessApplication::DoDispose()
{
    m_process.reset();
    m_factory = {};
    m_detector = nullptr;
    m_emitTrace = {};
    m_txTrace = {};
    m_rxTrace = {};
    HostApplication::DoDispose();
}

void
ProcessApplication::Surroundings::Emit(const std::string& name,
                                       std::optional<uint64_t> subject,
                                       const std::string& value)
{
    if (IsUp())
    {
        static_cast<ProcessApplication&>(GetOwner()).m_emitTrace(GetId(), name, subject, value);
    }
}

} // namespace ns3::ft
