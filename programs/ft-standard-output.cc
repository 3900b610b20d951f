// SPDX-License-Identifier: GPL-2.0-only

#include "ft-standard-output.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>

namespace ns3::ft
{

namespace
{

bool
IsClosed(int descriptor)
{
    return fcntl(descriptor, F_GETFD) < 0;
}

void
Discard(int descriptor)
{
    if (const int sink = open("/dev/null", O_RDWR); sink != descriptor)
    {
        dup2(sink, descriptor);
        close(sink);
    }
}

void
CheckOutput()
{
    if (IsClosed(STDOUT_FILENO) || !std::cout.flush() || std::fflush(stdout) != 0 ||
        std::ferror(stdout) != 0)
    {
        std::fputs("error: standard output cannot be written; is it closed, or its disk full?\n",
                   stderr);
        std::_Exit(1);
    }
}

} // namespace

void
RequireStandardOutput()
{
    // A result file would get the number of a closed stream, and with it what is printed there.
    CheckOutput();
    if (IsClosed(STDERR_FILENO))
    {
        Discard(STDERR_FILENO);
    }
    // At the exit, because ns-3 exits by itself after --PrintHelp.
    std::atexit(CheckOutput);
}

void
ExitAtOnce(int status)
{
    CheckOutput();
    std::_Exit(status);
}

void
DiscardStandardOutput()
{
    std::cout.flush();
    Discard(STDOUT_FILENO);
}

} // namespace ns3::ft
