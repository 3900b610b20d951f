// SPDX-License-Identifier: GPL-2.0-only

#include "ft-distributed-program.h"

#include "ns3/ft-error.h"
#include "ns3/ft-ranks.h"
#include "ns3/ft-standard-output.h"

#include <iostream>

namespace ns3::ft
{

void
ParseAndJoinRanks(Flags& flags, int argc, char** argv)
{
    bool wanted = false;
    flags.AddSwitch("mpi", "spread the domains over the ranks that mpirun has started", wanted);
    flags.Parse(argc, argv);
    if (wanted)
    {
        At("--mpi", Ranks::Join);
    }
    if (!Ranks::IsFirst())
    {
        DiscardStandardOutput();
    }
}

int
RunDistributedProgram(const std::function<int()>& body)
{
    const int status = RunProgram([&] {
        try
        {
            const int outcome = body();
            // Only the first rank knows whether the results could be written.
            Ranks::Share("");
            return outcome;
        }
        catch (const InputError& error)
        {
            Ranks::ShareFailure(error.what());
            if (Ranks::IsFirst())
            {
                throw;
            }
            return 1;
        }
    });
    // mpirun kills the rest as soon as one rank has left with a status other than 0.
    std::cout.flush();
    Ranks::Leave();
    return status;
}

} // namespace ns3::ft
