// SPDX-License-Identifier: GPL-2.0-only

#include "ft-sweep.h"

#include "ns3/ft-attended-run.h"
#include "ns3/ft-error.h"
#include "ns3/ft-text.h"
#include "ns3/simulator.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

namespace ns3::ft
{

namespace
{

/** What comes before each text between a worker and its parent. */
struct Envelope
{
    enum class Kind : uint8_t
    {
        MESSAGE,
        QUESTION,
        ANSWER,
        REFUSAL,
    };

    uint64_t size : 56;
    Kind kind : 8;
};

constexpr int ORPHANED = 3;

std::FILE* g_toParent = nullptr;
std::FILE* g_fromParent = nullptr;

std::string
Enclose(Envelope::Kind kind, const std::string& text)
{
    const Envelope envelope{text.size(), kind};
    return std::string(reinterpret_cast<const char*>(&envelope), sizeof envelope) + text;
}

void
SendToParent(Envelope::Kind kind, const std::string& text)
{
    const std::string bytes = Enclose(kind, text);
    if (std::fwrite(bytes.data(), bytes.size(), 1, g_toParent) != 1 ||
        (kind != Envelope::Kind::MESSAGE && std::fflush(g_toParent) != 0))
    {
        std::_Exit(ORPHANED);
    }
}

void
ReadFromParent(void* into, std::size_t size)
{
    if (std::fread(into, 1, size, g_fromParent) != size)
    {
        std::_Exit(ORPHANED);
    }
}

/** Drops the parent's signal handlers and files, and ties this process's life to the parent's. */
void
BecomeWorker(pid_t parent, int socket, int log, bool sharesFiles)
{
    for (int signal = 1; signal < NSIG; ++signal)
    {
        // What is ignored stays so, as under nohup. The parent answers Ctrl-C.
        if (std::signal(signal, signal == SIGINT ? SIG_IGN : SIG_DFL) == SIG_IGN)
        {
            std::signal(signal, SIG_IGN);
        }
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
    {
        std::_Exit(ORPHANED);
    }
    constexpr int FIRST_FREE = STDERR_FILENO + 1;
    socket = fcntl(socket, F_DUPFD_CLOEXEC, FIRST_FREE + 1);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    if (!sharesFiles)
    {
        socket = dup3(socket, FIRST_FREE, O_CLOEXEC);
        closefrom(FIRST_FREE + 1);
    }
    g_toParent = fdopen(socket, "w");
    g_fromParent = fdopen(socket, "r");
}

/** The last three lines, as one. */
std::string
GetLastWords(std::string_view output)
{
    const auto lines = Trim(output) | std::views::split('\n') | std::ranges::to<std::vector>();
    return lines | std::views::drop(std::max<std::size_t>(lines.size(), 3) - 3) |
           std::views::join_with(' ') | std::ranges::to<std::string>();
}

} // namespace

/** The parent's side of one run. */
class Sweep::Worker
{
  public:
    Worker(Sweep& sweep, Cell cell)
        : m_sweep(sweep),
          m_cell(cell)
    {
        const pid_t parent = getpid();
        std::cout.flush();
        // The far end is open only within the call, so that no other thread's worker inherits it.
        sweep.AroundFork([&] {
            std::array ends{-1, -1};
            m_log = memfd_create("log", MFD_CLOEXEC);
            if (m_log < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0 ||
                (m_process = fork()) < 0)
            {
                m_ending = {Fate::DIED,
                            Concat("cannot start the run's process: ", std::strerror(errno))};
            }
            const bool inWorker = m_process == 0;
            m_socket = ends[inWorker ? 1 : 0];
            close(ends[inWorker ? 0 : 1]);
            return inWorker;
        });
        if (m_process == 0)
        {
            BecomeWorker(parent, m_socket, m_log, sweep.SharesFiles());
            Work();
        }
    }

    ~Worker()
    {
        Reap();
        close(m_socket);
        close(m_log);
    }

    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    int GetSocket() const
    {
        return m_socket;
    }

    /** Takes what the worker has sent. True if it has ended, and the sweep has been told. */
    bool Attend()
    {
        if (!m_ending)
        {
            Receive();
        }
        if (!m_ending)
        {
            return false;
        }
        const std::optional<int> status = Reap();
        Ending ending = std::move(*m_ending);
        ending.output.resize(std::max<off_t>(lseek(m_log, 0, SEEK_END), 0));
        ending.output.resize(
            std::max<ssize_t>(pread(m_log, ending.output.data(), ending.output.size(), 0), 0));
        if (ending.fate == Fate::DIED && ending.text.empty())
        {
            Explain(status, ending);
        }
        m_sweep.Finish(m_cell, ending);
        return true;
    }

  private:
    using WallClock = std::chrono::steady_clock;

    /** No exception may unwind into the worker's copy of its parent. */
    [[noreturn]] void Work() noexcept
    {
        try
        {
            const std::string answer = m_sweep.Work(m_cell);
            std::cout.flush();
            SendToParent(Envelope::Kind::ANSWER, answer);
        }
        catch (const InputError& error)
        {
            // It takes the unfinished files away.
            Simulator::Destroy();
            std::cout.flush();
            SendToParent(Envelope::Kind::REFUSAL, error.what());
        }
        // The system frees the network much faster than Simulator::Destroy.
        std::_Exit(0);
    }

    void Receive()
    {
        std::array<char, 1 << 16> buffer;
        const ssize_t count = recv(m_socket, buffer.data(), buffer.size(), MSG_DONTWAIT);
        if (count > 0)
        {
            m_unread.append(buffer.data(), count);
            OpenEnvelopes();
            m_lastHeard = WallClock::now();
        }
        else if (count == 0 || (errno != EAGAIN && errno != EINTR))
        {
            m_ending = Ending();
        }
        else if (WallClock::now() - m_lastHeard > m_sweep.m_timeLimit)
        {
            const std::chrono::duration<double> limit = m_sweep.m_timeLimit;
            m_ending = {Fate::DIED, Concat("past the time limit of ", limit.count(), " s")};
        }
    }

    void OpenEnvelopes()
    {
        std::string_view rest = m_unread;
        for (Envelope envelope{}; rest.size() >= sizeof envelope;)
        {
            std::memcpy(&envelope, rest.data(), sizeof envelope);
            if (rest.size() < sizeof envelope + envelope.size)
            {
                break;
            }
            std::string text(rest.substr(sizeof envelope, envelope.size));
            rest.remove_prefix(sizeof envelope + text.size());
            using enum Envelope::Kind;
            if (envelope.kind == ANSWER || envelope.kind == REFUSAL)
            {
                m_ending = {envelope.kind == ANSWER ? Fate::ANSWERED : Fate::REFUSED,
                            std::move(text)};
            }
            else if (const std::string reply = m_sweep.Hear(m_cell, text);
                     envelope.kind == QUESTION)
            {
                Reply(Enclose(ANSWER, reply));
            }
        }
        m_unread.erase(0, m_unread.size() - rest.size());
    }

    /** If the worker has died, the next Receive finds that out. */
    void Reply(std::string_view bytes) const
    {
        while (!bytes.empty())
        {
            const ssize_t count = send(m_socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
            if (count < 0 && errno != EINTR)
            {
                return;
            }
            bytes.remove_prefix(std::max<ssize_t>(count, 0));
        }
    }

    /** A process that has closed its socket is exiting already, so the kill leaves its status. */
    std::optional<int> Reap()
    {
        const pid_t process = std::exchange(m_process, -1);
        int status = 0;
        // Where SIGCHLD is ignored, the system takes the process and its status.
        const bool known = process > 0 && kill(process, SIGKILL) == 0 &&
                           TEMP_FAILURE_RETRY(waitpid(process, &status, 0)) == process;
        return known ? std::optional(status) : std::nullopt;
    }

    static void Explain(std::optional<int> status, Ending& ending)
    {
        constexpr std::string_view MARK = "\nerror: ";
        const std::string output = '\n' + ending.output;
        if (const std::size_t at = output.rfind(MARK);
            at != std::string::npos && (!status || status == W_EXITCODE(1, 0)))
        {
            ending.fate = Fate::REFUSED;
            ending.text = Trim(output.substr(at + MARK.size()));
            return;
        }
        const std::string how = !status ? "its status is lost"
                                : WIFSIGNALED(*status)
                                    ? strsignal(WTERMSIG(*status))
                                    : Concat("exit status ", WEXITSTATUS(*status));
        ending.text = Trim(Concat("the run's process ended (", how, ") ", GetLastWords(output)));
    }

    Sweep& m_sweep;
    Cell m_cell;
    pid_t m_process = -1;
    int m_socket = -1;
    int m_log = -1;
    std::string m_unread;
    WallClock::time_point m_lastHeard = WallClock::now();
    std::optional<Ending> m_ending;
};

uint32_t
Sweep::CountCores()
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                           : sysconf(_SC_NPROCESSORS_ONLN);
}

void
Sweep::Tell(const std::string& message)
{
    SendToParent(Envelope::Kind::MESSAGE, message);
}

std::string
Sweep::Ask(const std::string& message)
{
    SendToParent(Envelope::Kind::QUESTION, message);
    Envelope envelope{};
    ReadFromParent(&envelope, sizeof envelope);
    std::string answer(envelope.size, '\0');
    ReadFromParent(answer.data(), answer.size());
    return answer;
}

Sweep::Sweep(uint32_t jobs, Nanos timeLimit)
    : m_jobs(std::max(jobs, 1U)),
      m_timeLimit(timeLimit)
{
}

bool
Sweep::Run(std::size_t points, std::size_t seeds)
{
    const std::size_t total = points * seeds;
    std::list<Worker> workers;
    for (std::size_t begun = 0; begun < total || !workers.empty();)
    {
        if (!CarryOn(begun - workers.size(), total))
        {
            return false;
        }
        if (begun < total && workers.size() < m_jobs)
        {
            if (const Cell cell{begun % points, begun / points}; Prepare(cell))
            {
                workers.emplace_back(*this, cell);
            }
            ++begun;
        }
        else
        {
            Wait(workers);
        }
        std::erase_if(workers, [](Worker& worker) { return worker.Attend(); });
    }
    return true;
}

void
Sweep::Wait(std::list<Worker>& workers)
{
    constexpr int MILLISECONDS = 50;
    std::vector<pollfd> sockets;
    sockets.reserve(workers.size());
    for (const Worker& worker : workers)
    {
        sockets.push_back({worker.GetSocket(), POLLIN, 0});
    }
    AroundWait([&] { poll(sockets.data(), sockets.size(), MILLISECONDS); });
}

std::string
Sweep::Hear(Cell /*cell*/, const std::string& /*message*/)
{
    return "";
}

bool
Sweep::CarryOn(std::size_t done, std::size_t total)
{
    return Attendant::CarryOn([=] { return Concat(done, " of ", total, " runs"); });
}

bool
Sweep::SharesFiles() const
{
    return false;
}

void
Sweep::AroundFork(const std::function<bool()>& fork)
{
    fork();
}

void
Sweep::AroundWait(const std::function<void()>& wait)
{
    wait();
}

} // namespace ns3::ft
