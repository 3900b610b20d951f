// SPDX-License-Identifier: GPL-2.0-only

#include "ft-child.h"

#include "ns3/ft-error.h"
#include "ns3/ft-input-files.h"
#include "ns3/simulator.h"

#include <fcntl.h>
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
LeavePython(pid_t parent, int socket, int log)
{
    for (int signal = 1; signal < NSIG; ++signal)
    {
        // What is ignored stays so, as under nohup. The parent answers Ctrl-C.
        if (std::signal(signal, signal == SIGINT ? SIG_IGN : SIG_DFL) == SIG_IGN)
        {
            std::signal(signal, SIG_IGN);
        }
    }
    std::setlocale(LC_ALL, "C");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
    {
        std::_Exit(ORPHANED);
    }
    socket = fcntl(socket, F_DUPFD, SOCKET + 1);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    dup2(socket, SOCKET);
    closefrom(SOCKET + 1);
    g_toParent = fdopen(SOCKET, "w");
    g_fromParent = fdopen(SOCKET, "r");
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
        std::cerr << "error: " << error.what() << '\n';
        // It takes the unfinished files away.
        Simulator::Destroy();
        std::_Exit(1);
    }
    std::fflush(g_toParent);
    // The system frees the network much faster than Simulator::Destroy.
    std::_Exit(0);
}

} // namespace

int
StartChild(int socket, int log, const std::function<void()>& body)
{
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child < 0)
    {
        throw std::system_error(errno, std::generic_category(), "cannot start the run's process");
    }
    if (child == 0)
    {
        LeavePython(parent, socket, log);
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
