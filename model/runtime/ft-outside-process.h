// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_OUTSIDE_PROCESS_H
#define FT_OUTSIDE_PROCESS_H

#include "ns3/ft-child-program.h"
#include "ns3/ft-process.h"

#include <set>

namespace ns3::ft
{

/** A program in any language as a Process: one JSON object on each line, in lock step. */
class OutsideProcess : public Process
{
  public:
    /** How the program is run. */
    struct Setup
    {
        std::string command;                       //!< for the shell
        Nanos patience = std::chrono::seconds(10); //!< the real time that a step may take
        bool echoesErrors = false;
    };

    explicit OutsideProcess(Setup setup);

    void OnStart() override;
    void OnMessage(HostId from, std::string_view message) override;
    void OnTimer(const std::string& name) override;
    void OnSuspect(HostId host) override;
    void OnTrust(HostId host) override;
    void OnSynced() override;

  private:
    struct Parser;

    void Step(const std::string& source, std::string_view body);
    void ReadOutputs(std::string& line);
    void Echo(std::string_view errors);
    void Act();

    Setup m_setup;
    std::optional<ChildProgram> m_program;
    std::list<std::function<void()>> m_outputs; //!< in order, while they wait for the disk
    std::multiset<std::string> m_timersToSet;   //!< by those outputs
    bool m_syncing = false;
    bool m_midLine = false; //!< of the standard error that is echoed
};

} // namespace ns3::ft

#endif // FT_OUTSIDE_PROCESS_H
