// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TEST_SUPPORT_H
#define FT_TEST_SUPPORT_H

#include "ns3/config.h"
#include "ns3/ft-error.h"
#include "ns3/rng-seed-manager.h"
#include "ns3/simulator.h"
#include "ns3/test.h"

#include <cstdlib>
#include <functional>
#include <string>

/** Checks a condition in a SimulationCase, and goes on. The rest, if any, is the message. */
#define FT_CHECK(test, ...) FT_CHECK_AND_SAY(test, __VA_ARGS__, "")
#define FT_CHECK_AND_SAY(test, condition, ...)                                                     \
    (test).Check(static_cast<bool>(condition), #condition, __FILE__, __LINE__, [&] {               \
        return ::ns3::ft::Concat(__VA_ARGS__);                                                     \
    })

namespace ns3::ft
{

/** A test case from a function. It leaves the simulator and the defaults as it found them. */
class SimulationCase : public TestCase
{
  public:
    using Body = std::function<void(SimulationCase& test)>;

    SimulationCase(const std::string& name, Body body)
        : TestCase(name),
          m_body(std::move(body))
    {
    }

    template <typename Message>
    void Check(bool holds, const char* condition, const char* file, int line, Message message)
    {
        if (!holds)
        {
            ReportTestFailure(condition, "false", "true", message(), file, line);
        }
    }

    /** The name of a temporary folder. */
    std::string MakeFolder()
    {
        return CreateTempDirFilename("results");
    }

  private:
    void DoRun() override
    {
        m_body(*this);
        Simulator::Destroy();
        Config::Reset();
    }

    Body m_body;
};

/** A suite of such cases. The one in ft-NAME-test-suite.cc is named ft-NAME. */
class SimulationSuite : public TestSuite
{
  public:
    SimulationSuite(const std::string& name,
                    std::initializer_list<std::pair<const char*, SimulationCase::Body>> cases)
        : TestSuite(name, TestSuite::Type::SYSTEM)
    {
        for (const auto& [caseName, body] : cases)
        {
            AddTestCase(new SimulationCase(caseName, body));
        }
    }
};

/** How many seeded scenarios to run: FT_SCENARIOS if it is set, else a quick share. */
inline uint32_t
CountScenarios(uint32_t quickShare)
{
    const char* text = std::getenv("FT_SCENARIOS");
#ifdef __SANITIZE_ADDRESS__
    // A scenario takes some ten times as long under the sanitizers.
    quickShare = (quickShare + 4) / 5;
#endif
    return text != nullptr ? std::stoul(text) : quickShare;
}

/** The message of the InputError that an action throws; empty if it throws none. */
inline std::string
CatchRefusal(const std::function<void()>& action)
{
    try
    {
        action();
    }
    catch (const InputError& error)
    {
        return error.what();
    }
    return "";
}

} // namespace ns3::ft

#endif // FT_TEST_SUPPORT_H
