// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CHILD_PROGRAM_H
#define FT_CHILD_PROGRAM_H

#include "ns3/ft-nanos.h"

#include <functional>
#include <string>
#include <string_view>

namespace ns3::ft
{

/**
 * A shell command that is spoken to line by line. Neither it nor what it starts outlives this
 * object, or this process, however that ends.
 */
class ChildProgram
{
  public:
    /** The most that it may print in answer to one line, standard error included. */
    static constexpr std::size_t MAX_ANSWER_BYTES = 64 << 20;

    /** Each takes four open files. For programs to call: the limit is one of the whole process. */
    static void AllowMany();

    /** @param echo gets all of its standard error; may be empty */
    ChildProgram(const std::string& command, std::function<void(std::string_view)> echo);
    ~ChildProgram();
    ChildProgram(const ChildProgram&) = delete;
    ChildProgram& operator=(const ChildProgram&) = delete;

    /** Queues a line for its input, and allows so much real time for the answer. */
    void Ask(const std::string& line, Nanos patience);
    /** Throws an InputError if the program ends, is overdue or floods. */
    std::string ReadLine();
    /** What it has printed and nobody has read, without waiting. */
    std::string_view PeekOutput();
    /** The end of its standard error. */
    const std::string& GetErrors();

  private:
    /** Two descriptors that no other program inherits. */
    struct Pipe
    {
        Pipe();
        ~Pipe();
        Pipe(const Pipe&) = delete;
        Pipe& operator=(const Pipe&) = delete;

        int reader = -1;
        int writer = -1;
    };

    void WriteSome();
    bool Transfer(std::chrono::milliseconds wait);
    std::string DescribeEnd();
    void Kill();

    Pipe m_input;
    Pipe m_output;
    Pipe m_errors;
    int m_guard = 0; //!< the process that leads the group
    int m_program = 0;
    std::string m_unsent;
    std::string m_unread;
    std::size_t m_lineStart = 0;
    std::string m_lastErrors;
    std::size_t m_printed = 0;
    Nanos m_patience{};
    std::chrono::steady_clock::time_point m_deadline;
    std::function<void(std::string_view)> m_echo;
};

} // namespace ns3::ft

#endif // FT_CHILD_PROGRAM_H
