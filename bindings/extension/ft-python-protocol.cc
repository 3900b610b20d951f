// SPDX-License-Identifier: GPL-2.0-only

#include "ft-python-protocol.h"

#include "ns3/ft-process-application.h"
#include "ns3/ft-protocol.h"
#include "ns3/ft-text.h"

#include <pybind11/stl.h>

#include <cmath>

namespace py = pybind11;

namespace ns3::ft::python
{

namespace
{

/** Calls Python. An exception becomes an InputError with its traceback. */
template <typename Action>
auto
WithTraceback(const Action& action)
{
    try
    {
        return action();
    }
    catch (const py::error_already_set& error)
    {
        const py::object describe =
            py::module_::import("fault_tolerance.errors").attr("describe_exception");
        Refuse(describe(error.value(), error.trace() ? error.trace() : py::none())
                   .template cast<std::string>());
    }
}

/** A process may have emitted bytes that are not UTF-8. */
py::object
ToText(const std::string& text)
{
    return py::reinterpret_steal<py::object>(
        PyUnicode_DecodeUTF8(text.data(), text.size(), "replace"));
}

class PythonProcess;

/** What a Python object holds of its process. It works only during that process's own steps. */
struct Handle
{
    uint64_t serial = 0;

    PythonProcess* operator->() const;
};

class PythonProcess : public Process
{
  public:
    explicit PythonProcess(py::object create)
        : m_create(std::move(create))
    {
    }

    void OnStart() override
    {
        Step([&] {
            m_self = m_create(Handle{m_serial}, DrawSeed());
            m_self.attr("on_start")();
        });
    }

    void OnMessage(HostId from, std::string_view message) override
    {
        Step([&] {
            m_self.attr(m_onMessage)(uint32_t{from}, py::bytes(message.data(), message.size()));
        });
    }

    void OnTimer(const std::string& name) override
    {
        Step([&] { m_self.attr("on_timer")(name); });
    }

    void OnSuspect(HostId host) override
    {
        Step([&] { m_self.attr("on_suspect")(uint32_t{host}); });
    }

    void OnTrust(HostId host) override
    {
        Step([&] { m_self.attr("on_trust")(uint32_t{host}); });
    }

    /** A check that fails ends the run after the step, where the process cannot catch it. */
    void EmitAndCheck(const std::string& name,
                      std::optional<uint64_t> subject,
                      const std::string& value)
    {
        try
        {
            Emit(name, subject, value);
        }
        catch (const ProcessError&)
        {
            KeepFirstFailure();
        }
    }

    void SyncAndCall(const py::object& then)
    {
        Sync([this, then] { Step([&] { then.is_none() ? m_self.attr("on_synced")() : then(); }); });
    }

    using Process::CancelTimer, Process::GetEnvironment, Process::Read, Process::Send,
        Process::SetTimer, Process::Write;

  private:
    friend Handle;

    template <typename Action>
    void Step(const Action& action)
    {
        s_stepping = this;
        try
        {
            WithTraceback(action);
        }
        catch (const InputError&)
        {
            KeepFirstFailure();
        }
        s_stepping = nullptr;
        if (m_failure)
        {
            std::rethrow_exception(m_failure);
        }
    }

    void KeepFirstFailure()
    {
        m_failure = m_failure ? m_failure : std::current_exception();
    }

    static inline PythonProcess* s_stepping = nullptr;
    static inline uint64_t s_made = 0;

    uint64_t m_serial = ++s_made;
    std::exception_ptr m_failure;
    py::object m_create;
    py::object m_self;
    py::object m_onMessage =
        py::reinterpret_steal<py::object>(PyUnicode_InternFromString("on_message"));
};

PythonProcess*
Handle::operator->() const
{
    if (PythonProcess::s_stepping == nullptr || PythonProcess::s_stepping->m_serial != serial)
    {
        Refuse("a process can act only in its own steps; hosts learn of each other by messages");
    }
    return PythonProcess::s_stepping;
}

Protocol
MakeProtocol(const py::object& definition)
{
    Protocol protocol(definition.attr("name").cast<std::string>(),
                      [create = py::object(definition.attr("create"))] {
                          return std::make_unique<PythonProcess>(create);
                      });
    protocol.SetDetector(definition.attr("detector").cast<std::string>());
    for (const auto& [name, text] : definition.attr("defaults").cast<Settings>())
    {
        protocol.AddFlag({name, "an attribute of the class", text},
                         [definition, option = name](const std::string& given) {
                             if (const auto cause = definition.attr("set")(option, ToText(given));
                                 !cause.is_none())
                             {
                                 Refuse(cause.cast<std::string>());
                             }
                         });
    }
    return protocol;
}

template <typename Result>
std::function<Result(const Event&)>
Wrap(const py::object& function)
{
    return [function](const Event& event) {
        return WithTraceback([&] {
            return function(event.time.count(),
                            event.node,
                            ToText(event.name),
                            event.subject,
                            ToText(event.value),
                            event.emitted)
                .template cast<Result>();
        });
    };
}

} // namespace

void
BindHost(py::module_& module)
{
    using Host = const Handle&;
    py::class_<Handle>(module, "Host")
        .def("id", [](Host host) { return uint32_t{host->GetEnvironment().GetId()}; })
        .def("incarnation", [](Host host) { return host->GetEnvironment().GetIncarnation(); })
        .def("count_hosts", [](Host host) { return host->GetEnvironment().GetHosts().size; })
        .def("domain_of",
             [](Host host, uint32_t other) {
                 return uint32_t{host->GetEnvironment().GetDomain(HostId(other))};
             })
        .def("now", [](Host host) { return host->GetEnvironment().Now().count(); })
        .def("is_suspected",
             [](Host host, uint32_t other) {
                 return host->GetEnvironment().IsSuspected(HostId(other));
             })
        .def("send",
             [](Host host, uint32_t to, std::string_view data) { host->Send(HostId(to), data); })
        .def("set_timer",
             [](Host host, std::string_view name, double seconds) {
                 const bool fits = seconds >= 0 && seconds < 1e9;
                 host->SetTimer(name, Nanos(fits ? std::llround(seconds * 1e9) : -1));
             })
        .def("cancel_timer", [](Host host, std::string_view name) { host->CancelTimer(name); })
        .def("read",
             [](Host host, const std::string& key) -> py::object {
                 const auto value = host->Read(key);
                 return value ? py::object(py::bytes(*value)) : py::none();
             })
        .def("count_keys", [](Host host) { return host->GetEnvironment().ReadDisk().size(); })
        .def("keys",
             [](Host host) {
                 py::list keys;
                 for (const auto& [key, value] : host->GetEnvironment().ReadDisk())
                 {
                     keys.append(key);
                 }
                 return keys;
             })
        .def("write",
             [](Host host, const std::string& key, std::optional<std::string> value) {
                 host->Write(key, std::move(value));
             })
        .def("sync", [](Host host, const py::object& then) { host->SyncAndCall(then); })
        .def("emit",
             [](Host host,
                const std::string& name,
                std::optional<uint64_t> subject,
                const std::string& value) { host->EmitAndCheck(name, subject, value); });
    module.def("names_hosts", [](const std::string& name) {
        const auto action = FindAction(name);
        return !action || GetForm(*action).NamesHosts();
    });
    module.def("parse_time", [](const std::string& text) { return ParseTime(text).count(); });
}

std::shared_ptr<Layer>
CreateLayer(const std::string& name, Flags& flags, const py::object& definition)
{
    WithTraceback([&] { definition.attr("enter")(); });
    if (!definition.attr("process").is_none())
    {
        Layer::Register(flags.Peek("protocol"), [definition](Flags& own) {
            return std::make_shared<ProtocolLayer>(MakeProtocol(definition), own);
        });
    }
    auto layer = Layer::Create(name, flags);
    const auto getProtocol = [&]() -> Protocol& {
        const auto own = std::dynamic_pointer_cast<ProtocolLayer>(layer);
        if (!own)
        {
            Refuse(Quote(flags.Peek("protocol")), " has checks of its own, and takes no others");
        }
        return own->GetProtocol();
    };
    using Check = std::tuple<bool, std::string, py::object, bool>;
    for (const auto& [isMetric, title, function, all] :
         definition.attr("list_checks")().cast<std::vector<Check>>())
    {
        const Events events = all ? Events::ALL : Events::EMITTED;
        isMetric ? getProtocol().AddMetric(title, Wrap<std::optional<double>>(function), events)
                 : getProtocol().AddInvariant(title, Wrap<std::string>(function), events);
    }
    using Assumption = std::pair<std::string, std::vector<std::string>>;
    for (const auto& [text, actions] :
         definition.attr("assumptions").cast<std::vector<Assumption>>())
    {
        getProtocol().AddAssumption(text, actions);
    }
    return layer;
}

} // namespace ns3::ft::python
