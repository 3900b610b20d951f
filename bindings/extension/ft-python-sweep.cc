// SPDX-License-Identifier: GPL-2.0-only

#include "ft-python-sweep.h"

#include "ft-programs.h"
#include "ft-python-protocol.h"

#include "ns3/ft-child-program.h"
#include "ns3/ft-input-files.h"
#include "ns3/ft-process-application.h"
#include "ns3/ft-sweep.h"
#include "ns3/simulator.h"

#include <nlohmann/json.hpp>
#include <pybind11/stl.h>

#include <clocale>

namespace ns3::ft::python
{

namespace
{

namespace py = pybind11;

/** Runs a Layer with the arguments that a Python object gives, and hands it the endings. */
class PythonSweep : public Sweep
{
  public:
    PythonSweep(py::handle runs, uint32_t jobs, Nanos timeLimit)
        : Sweep(jobs, timeLimit),
          m_runs(runs),
          m_program(m_runs.attr("program").cast<std::string>()),
          m_taps(m_runs.attr("taps").cast<std::vector<Tap>>())
    {
    }

  private:
    using Job = std::pair<std::vector<std::string>, py::object>;

    bool Prepare(Cell cell) override
    {
        const py::object job = m_runs.attr("prepare")(cell.point, cell.seed);
        if (!job.is_none())
        {
            std::tie(m_arguments, m_definition) = job.cast<Job>();
        }
        return !job.is_none();
    }

    /** Gives JSON: the text of the report, or what is known of a process's failure. */
    std::string Work(Cell /*cell*/) override
    {
        const std::string encoding = std::setlocale(LC_CTYPE, nullptr);
        std::setlocale(LC_ALL, "C");
        std::setlocale(LC_CTYPE, RunsPython() ? encoding.c_str() : "C");
        ChildProgram::AllowMany();
        InputFiles::Forget();
        const auto makeLayer = [this](Flags& flags) {
            return RunsPython() ? CreateLayer(m_program, flags, m_definition)
                                : Layer::Create(m_program, flags);
        };
        nlohmann::json answer;
        try
        {
            answer = RunLayer(makeLayer, m_arguments, m_taps);
        }
        catch (const ProcessError& error)
        {
            Simulator::Destroy();
            answer = {error.what(), uint32_t{error.host}, error.time.count()};
        }
        return answer.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    }

    void Finish(Cell cell, const Ending& ending) override
    {
        m_runs.attr("finish")(cell.point,
                              cell.seed,
                              ending.fate,
                              py::bytes(ending.text),
                              py::bytes(ending.output));
    }

    std::string Hear(Cell /*cell*/, const std::string& message) override
    {
        return m_runs.attr("hear")(py::bytes(message)).cast<std::string>();
    }

    bool CarryOn(std::size_t /*done*/, std::size_t /*total*/) override
    {
        if (PyErr_CheckSignals() != 0)
        {
            throw py::error_already_set();
        }
        return true;
    }

    /** A user's code may still write to its files, whose numbers must not go to the results'. */
    bool SharesFiles() const override
    {
        return RunsPython();
    }

    void AroundFork(const std::function<bool()>& fork) override
    {
        RunsPython() ? PyOS_BeforeFork() : void();
        const bool inWorker = fork();
        if (RunsPython())
        {
            inWorker ? PyOS_AfterFork_Child() : PyOS_AfterFork_Parent();
        }
    }

    void AroundWait(const std::function<void()>& wait) override
    {
        // Not in a destructor: at the interpreter's exit, taking the lock unwinds a daemon thread.
        PyThreadState* const state = PyEval_SaveThread();
        wait();
        PyEval_RestoreThread(state);
    }

    /** No Python runs in a worker but a user's protocol. */
    bool RunsPython() const
    {
        return !m_definition.is_none();
    }

    py::handle m_runs;
    std::string m_program;
    std::vector<Tap> m_taps;
    std::vector<std::string> m_arguments;
    py::object m_definition;
};

} // namespace

void
BindSweep(py::module_& module)
{
    py::enum_<Sweep::Fate>(module, "Fate")
        .value("ANSWERED", Sweep::Fate::ANSWERED)
        .value("REFUSED", Sweep::Fate::REFUSED)
        .value("DIED", Sweep::Fate::DIED);
    module.def("sweep",
               [](py::handle runs,
                  std::size_t points,
                  std::size_t seeds,
                  std::optional<uint32_t> jobs,
                  std::optional<double> seconds) {
                   PythonSweep(runs,
                               jobs.value_or(Sweep::CountCores()),
                               seconds ? Scale(std::chrono::seconds(1), *seconds) : NEVER)
                       .Run(points, seeds);
               });
}

} // namespace ns3::ft::python
