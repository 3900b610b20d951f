// SPDX-License-Identifier: GPL-2.0-only

#include "ft-child-program.h"

#include "ns3/ft-cells.h"
#include "ns3/ft-text.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <utility>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

void
Close(int& descriptor)
{
    if (descriptor >= 0)
    {
        close(std::exchange(descriptor, -1));
    }
}

/** Runs a shell with these standard streams, in a process group; 0 founds one. */
int
Spawn(std::string script, const std::array<int, 3>& streams, int group)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    for (int number = 0; number < 3; ++number)
    {
        streams.at(number) >= 0
            ? posix_spawn_file_actions_adddup2(&files, streams.at(number), number)
            : posix_spawn_file_actions_addopen(&files, number, "/dev/null", O_WRONLY, 0);
    }
    sigset_t signals;
    sigfillset(&signals);
    posix_spawnattr_t settings;
    posix_spawnattr_init(&settings);
    posix_spawnattr_setpgroup(&settings, group);
    posix_spawnattr_setsigdefault(&settings, &signals);
    posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    std::string shell = "/bin/sh";
    std::string option = "-c";
    const std::array<char*, 4> arguments = {shell.data(), option.data(), script.data(), nullptr};
    pid_t child = 0;
    const int error =
        posix_spawn(&child, shell.c_str(), &files, &settings, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&settings);
    if (error != 0)
    {
        Refuse("the program cannot be started: ", std::strerror(error));
    }
    return child;
}

} // namespace

ChildProgram::Pipe::Pipe()
{
    std::array<int, 2> ends{-1, -1};
    if (pipe(ends.data()) == 0)
    {
        // Above the standard streams, even if one of those is closed.
        reader = fcntl(ends[0], F_DUPFD_CLOEXEC, 3);
        writer = fcntl(ends[1], F_DUPFD_CLOEXEC, 3);
    }
    std::ranges::for_each(ends, Close);
    if (reader < 0 || writer < 0)
    {
        Close(reader);
        Refuse("too many open files: each outside program takes four; raise ulimit -n");
    }
}

ChildProgram::Pipe::~Pipe()
{
    Close(reader);
    Close(writer);
}

void
ChildProgram::AllowMany()
{
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0)
    {
        files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 1 << 16));
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

ChildProgram::ChildProgram(const std::string& command, std::function<void(std::string_view)> echo)
    : m_echo(std::move(echo))
{
    // Nobody writes to this pipe, so the guard reads until this process is gone.
    static const Pipe lifeline;
    m_guard = Spawn("read nothing; kill -9 0", {lifeline.reader, -1, -1}, 0);
    // A plain command takes the shell's place, so that its own exit status shows.
    const bool isPlain = command.find_first_of(";&|({\n") == std::string::npos &&
                         command.find('=') >= command.find(' ') &&
                         !IsOneOf(command.substr(0, command.find(' ')), "exec exit .");
    try
    {
        m_program = Spawn((isPlain ? "exec " : "") + command,
                          {m_input.reader, m_output.writer, m_errors.writer},
                          m_guard);
    }
    catch (const InputError&)
    {
        Kill();
        throw;
    }
    // The input's reader stays open here, so that writing to a dead program raises no SIGPIPE.
    Close(m_output.writer);
    Close(m_errors.writer);
    fcntl(m_input.writer, F_SETFL, O_NONBLOCK);
}

ChildProgram::~ChildProgram()
{
    Kill();
}

void
ChildProgram::Kill()
{
    kill(-m_guard, SIGKILL);
    for (const int child : {m_program, m_guard})
    {
        while (child > 0 && kill(child, SIGKILL) == 0 && waitpid(child, nullptr, 0) < 0 &&
               errno == EINTR)
        {
        }
    }
}

void
ChildProgram::Ask(const std::string& line, Nanos patience)
{
    m_unsent.append(line) += '\n';
    WriteSome();
    m_printed = 0;
    m_patience = patience;
    m_deadline = std::chrono::steady_clock::now() + patience;
}

void
ChildProgram::WriteSome()
{
    const ssize_t count = write(m_input.writer, m_unsent.data(), m_unsent.size());
    m_unsent.erase(0, std::max<ssize_t>(count, 0));
}

/** Moves what is ready in each direction. Gives whether anything was. */
bool
ChildProgram::Transfer(std::chrono::milliseconds wait)
{
    std::array<pollfd, 3> ends = {{{m_output.reader, POLLIN, 0},
                                   {m_errors.reader, POLLIN, 0},
                                   {m_unsent.empty() ? -1 : m_input.writer, POLLOUT, 0}}};
    if (poll(ends.data(), ends.size(), static_cast<int>(wait.count())) <= 0)
    {
        return false;
    }
    std::array<char, 1 << 14> block;
    const auto take = [&](const pollfd& end, int& descriptor) {
        const ssize_t count = end.revents != 0 ? read(descriptor, block.data(), block.size()) : -1;
        if (count == 0)
        {
            Close(descriptor);
        }
        m_printed += std::max<ssize_t>(count, 0);
        return std::string_view(block.data(), std::max<ssize_t>(count, 0));
    };
    m_unread.erase(0, std::exchange(m_lineStart, 0)) += take(ends[0], m_output.reader);
    if (const std::string_view errors = take(ends[1], m_errors.reader); !errors.empty())
    {
        constexpr std::size_t KEPT = 2000;
        m_lastErrors += errors;
        m_lastErrors.erase(0, m_lastErrors.size() - std::min(m_lastErrors.size(), KEPT));
        m_echo ? m_echo(errors) : void();
    }
    if (ends[2].revents != 0)
    {
        WriteSome();
    }
    return true;
}

std::string
ChildProgram::ReadLine()
{
    for (std::size_t searched = 0;; Transfer(100ms))
    {
        if (const auto end = m_unread.find('\n', m_lineStart + searched); end != std::string::npos)
        {
            const std::size_t start = std::exchange(m_lineStart, end + 1);
            return m_unread.substr(start, end - start);
        }
        searched = m_unread.size() - m_lineStart;
        if (m_output.reader < 0)
        {
            Refuse(DescribeEnd());
        }
        if (m_printed > MAX_ANSWER_BYTES)
        {
            Refuse("floods: it has printed over ", MAX_ANSWER_BYTES >> 20, " MiB in one step");
        }
        if (std::chrono::steady_clock::now() > m_deadline && !Transfer(0ms))
        {
            Refuse(
                "hangs: it has not ended its step within ",
                FormatTime(m_patience),
                R"(. Does it print {"done": true} and flush its output? --nodeTimeout allows more time)");
        }
    }
}

std::string_view
ChildProgram::PeekOutput()
{
    Transfer(0ms);
    return std::string_view(m_unread).substr(m_lineStart);
}

const std::string&
ChildProgram::GetErrors()
{
    // A pipe holds a few blocks, and a program that floods must not keep this going.
    for (int blocks = 0; blocks < 8 && Transfer(0ms); ++blocks)
    {
    }
    return m_lastErrors;
}

std::string
ChildProgram::DescribeEnd()
{
    for (const auto end = std::chrono::steady_clock::now() + 1s;
         std::chrono::steady_clock::now() < end;
         Transfer(2ms))
    {
        if (int status = 0; waitpid(m_program, &status, WNOHANG) == m_program)
        {
            m_program = 0;
            return WIFEXITED(status) ? Concat("has exited with status ", WEXITSTATUS(status))
                                     : Concat("has died of signal ",
                                              WTERMSIG(status),
                                              " (",
                                              strsignal(WTERMSIG(status)),
                                              ')');
        }
    }
    return "has closed its standard output";
}

} // namespace ns3::ft
