// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CHILD_H
#define FT_CHILD_H

#include <functional>
#include <string>

namespace ns3::ft::python
{

/**
 * Runs a program's body in a fork of this process, and gives the child's process id.
 *
 * ns-3 aborts on much bad input, and keeps state that nothing resets. So each
 * run has a process of its own, in which no Python runs but a user's protocol. The child writes its
 * standard output and error to @p log, and exits with 0 after the body, or with 1 after an
 * InputError.
 */
int StartChild(int socket, int log, bool runsPython, const std::function<void()>& body);

/** In the child: queues a line for the parent. */
void Send(const std::string& line);

/** In the child: sends a line, and waits for the answer, which ends with a zero byte. */
std::string Ask(const std::string& line);

} // namespace ns3::ft::python

#endif // FT_CHILD_H
