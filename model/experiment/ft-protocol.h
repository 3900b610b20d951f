// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_PROTOCOL_H
#define FT_PROTOCOL_H

#include "ns3/ft-checker.h"
#include "ns3/ft-error.h"
#include "ns3/ft-fault-action.h"
#include "ns3/ft-layer.h"
#include "ns3/ft-process.h"

#include <utility>

namespace ns3::ft
{

/** Which events an invariant or a metric gets. */
enum class Events : uint8_t
{
    EMITTED, //!< those of the protocol's own processes
    ALL,     //!< also crashes, recoveries and the detector's opinions
};

/** A user's protocol: how its processes are made, and its flags, invariants and metrics. */
class Protocol
{
  public:
    /** Gives a witness if the event breaks the invariant, and else an empty text. */
    using Check = std::function<std::string(const Event&)>;
    /** Gives a sample, if the event has one. */
    using Measure = std::function<std::optional<double>(const Event&)>;

    /** Each run gets its own copy of the function, with all that it has captured by value. */
    template <typename Function>
    struct Watcher
    {
        std::string name;
        Function function;
        Events events;
    };

    /** Each process is a copy of the prototype, whose Describe says the rest. */
    template <typename Kind>
    static Protocol Of(const std::string& name, Kind prototype = {})
    {
        const auto original = std::make_shared<Kind>(std::move(prototype));
        Protocol protocol(name, [original] { return std::make_unique<Kind>(*original); });
        protocol.m_prototype = original;
        protocol.m_detector = IgnoresSuspicions<Kind>(0) ? "none" : "hierarchical";
        static_cast<Process&>(*original).Describe(protocol);
        return protocol;
    }

    Protocol(std::string name, std::function<std::unique_ptr<Process>()> create);

    /** Adds a flag that sets a member of the prototype. The member's value is the default. */
    void AddFlag(const std::string& name, const std::string& help, Nanos& time);
    void AddFlag(const std::string& name, const std::string& help, double& number);
    void AddFlag(const std::string& name, const std::string& help, uint32_t& count);
    void AddFlag(const std::string& name, const std::string& help, bool& isOn);
    void AddFlag(const std::string& name, const std::string& help, std::string& text);
    /** Adds a flag of any other kind. A default of "true" or "false" makes it a switch. */
    void AddFlag(const Flags::Description& flag, Flags::Handler handler);
    /** Sets the default of --detector: hierarchical if the class has an OnSuspect, and else none.
     */
    void SetDetector(const std::string& name);

    /** Adds a property that fails at the first witness. */
    void AddInvariant(const std::string& name, Check check, Events events = Events::EMITTED);
    /**
     * States what the protocol assumes, such as "clocks do not jump", and the actions that break
     * it. If one has struck before an invariant fails, the verdict says so.
     */
    void AddAssumption(const std::string& text, const std::vector<std::string>& brokenBy);
    /** Adds the count, the mean and the percentiles of some samples to the metrics. */
    void AddMetric(const std::string& name, Measure measure, Events events = Events::EMITTED);
    /** Adds a checker, for what can be judged only at the end. Each run makes its own. */
    void AddChecker(std::function<std::shared_ptr<Checker>()> create);

    /** Puts a process and a disk on every host of a federation, and the checks around them. */
    void Install(Experiment& experiment) const;

  private:
    friend class ProtocolLayer;
    friend class ProtocolMonitor;

    template <typename Kind>
    static constexpr auto IgnoresSuspicions(int /*best*/) -> decltype(&Kind::OnSuspect, true)
    {
        return std::is_same_v<decltype(&Kind::OnSuspect), decltype(&Process::OnSuspect)>;
    }

    /** Only an override can be private. */
    template <typename Kind>
    static constexpr bool IgnoresSuspicions(...)
    {
        return false;
    }

    std::string m_name;
    std::function<std::unique_ptr<Process>()> m_create;
    std::shared_ptr<Process> m_prototype; //!< the flags and the checks may refer to it
    std::string m_detector = "none";
    std::vector<std::pair<Flags::Description, Flags::Handler>> m_flags;
    std::vector<Watcher<Check>> m_invariants;
    std::vector<std::pair<std::string, Action>> m_assumptions;
    std::vector<Watcher<Measure>> m_metrics;
    std::vector<std::function<std::shared_ptr<Checker>()>> m_checkers;
};

/** Runs a Protocol on a federation. With --node, an outside program takes its process's place. */
class ProtocolLayer : public Layer
{
  public:
    ProtocolLayer(Protocol protocol, Flags& flags);

    /** To add checks before the run. */
    Protocol& GetProtocol();
    Outcome Run(const Preparation& prepare) override;

  private:
    void AddNodeFlags(Flags& flags);

    Protocol m_protocol;
    std::shared_ptr<Layer> m_below;
};

} // namespace ns3::ft

/** Makes a Process class a protocol that programs, Python and campaigns find by that name. */
#define FT_REGISTER_PROTOCOL(Class, name)                                                          \
    [[maybe_unused]] static const bool FT_REGISTERED_##Class =                                     \
        ::ns3::ft::Layer::Register(name, [](::ns3::ft::Flags& flags) {                             \
            return std::make_shared<::ns3::ft::ProtocolLayer>(                                     \
                ::ns3::ft::Protocol::Of<Class>(name),                                              \
                flags);                                                                            \
        })

#endif // FT_PROTOCOL_H
