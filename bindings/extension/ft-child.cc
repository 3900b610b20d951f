// SPDX-License-Identifier: GPL-2.0-only

#include "ft-child.h"

#include "ns3/ft-child-program.h"
#include "ns3/ft-input-files.h"
#include "ns3/ft-process-application.h"
#include "ns3/simulator.h"

#include <Python.h>
#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/prctl.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <system_error>

namespace ns3::ft::python
{

namespace
{

constexpr int SOCKET = 3;
constexpr int ORPHANED = 3;

std::FILE* g_toParent = nullptr;
std::FILE* g_fromParent = nullptr;

/** Drops Python's signal handlers, locale and files, and ties the child's life to the parent's. */
void
LeavePython(pid_t parent, int socket, int log, bool runsPython)
{
    for (int signal = 1; signal < NSIG; ++signal)
    {
        // What is ignored stays so, as under nohup. The parent answers Ctrl-C.
        if (std::signal(signal, signal == SIGINT ? SIG_IGN : SIG_DFL) == SIG_IGN)
        {
            std::signal(signal, SIG_IGN);
        }
    }
    const std::string encoding = std::setlocale(LC_CTYPE, nullptr);
    std::setlocale(LC_ALL, "C");
    std::setlocale(LC_CTYPE, runsPython ? encoding.c_str() : "C");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
    {
        std::_Exit(ORPHANED);
    }
    socket = fcntl(socket, F_DUPFD_CLOEXEC, SOCKET + 1);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    // A user's code may still write to its files, whose numbers must not go to the results'.
    if (!runsPython)
    {
        socket = dup3(socket, SOCKET, O_CLOEXEC);
        closefrom(SOCKET + 1);
    }
    g_toParent = fdopen(socket, "w");
    g_fromParent = fdopen(socket, "r");
    ChildProgram::AllowMany();
}

/** No exception may unwind into the child's copy of the interpreter. */
[[noreturn]] void
RunChild(const std::function<void()>& body) noexcept
{
    InputFiles::Forget();
    try
    {
        body();
    }
    catch (const InputError& error)
    {
        // It takes the unfinished files away.
        Simulator::Destroy();
        nlohmann::json failure = {{"text", error.what()}};
        if (const auto* placed = dynamic_cast<const ProcessError*>(&error))
        {
            failure["host"] = uint32_t{placed->host};
            failure["time_ns"] = placed->time.count();
        }
        std::cout.flush();
        Send(failure.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
        std::fflush(g_toParent);
        std::_Exit(1);
    }
    std::fflush(g_toParent);
    // The system frees the network much faster than Simulator::Destroy.
    std::_Exit(0);
}

} // namespace

int
StartChild(int socket, int log, bool runsPython, const std::function<void()>& body)
{
    const pid_t parent = getpid();
    runsPython ? PyOS_BeforeFork() : void();
    const pid_t child = fork();
    const int cause = errno;
    if (runsPython)
    {
        child == 0 ? PyOS_AfterFork_Child() : PyOS_AfterFork_Parent();
    }
    if (child < 0)
    {
        throw std::system_error(cause, std::generic_category(), "cannot start the run's process");
    }
    if (child == 0)
    {
        LeavePython(parent, socket, log, runsPython);
        RunChild(body);
    }
    return child;
}

void
Send(const std::string& line)
{
    if (std::fputs((line + '\n').c_str(), g_toParent) == EOF)
    {
        std::_Exit(ORPHANED);
    }
}

std::string
Ask(const std::string& line)
{
    Send(line);
    std::fflush(g_toParent);
    std::string answer;
    for (int byte = 0; (byte = std::fgetc(g_fromParent)) != 0;)
    {
        if (byte == EOF)
        {
            std::_Exit(ORPHANED);
        }
        answer += static_cast<char>(byte);
    }
    return answer;
}

} // namespace ns3::ft::python
