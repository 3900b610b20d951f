// SPDX-License-Identifier: GPL-2.0-only

#include "ft-distributed-program.h"

#include "ns3/ft-attended-run.h"
#include "ns3/ft-error.h"
#include "ns3/ft-layer.h"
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

int
RunLayer(const char* sourceFile,
         const std::string& usage,
         const std::string& layer,
         int argc,
         char** argv)
{
    return RunDistributedProgram([&] {
        Flags flags(
            sourceFile,
            usage +
                "\nExit status: 0 if all held, 1 for bad input, 2 if a promised property failed.");
        flags.Preview({argv + 1, argv + argc});
        const auto top = Layer::Create(layer, flags);
        top->IsDistributable() ? ParseAndJoinRanks(flags, argc, argv) : flags.Parse(argc, argv);
        const Layer::Outcome outcome = Attend([&] { return top->Run({}); });
        std::cout << outcome.report;
        return outcome.status;
    });
}

} // namespace ns3::ft
