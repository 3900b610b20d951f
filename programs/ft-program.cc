// SPDX-License-Identifier: GPL-2.0-only

#include "ft-program.h"

#include "ns3/ft-attended-run.h"
#include "ns3/ft-error.h"
#include "ns3/ft-layer.h"
#include "ns3/ft-ranks.h"
#include "ns3/ft-standard-output.h"
#include "ns3/simulator.h"

#include <iostream>

namespace ns3::ft
{

namespace
{

int
ParseAndRun(Flags& flags, const std::string& name, const std::vector<std::string>& arguments)
{
    const auto layer = Layer::Create(name, flags);
    bool distributed = false;
    if (layer->IsDistributable())
    {
        flags.AddSwitch("mpi",
                        "spread the domains over the ranks that mpirun has started",
                        distributed);
    }
    flags.Parse(arguments);
    if (distributed)
    {
        At("--mpi", Ranks::Join);
    }
    if (!Ranks::IsFirst())
    {
        DiscardStandardOutput();
    }
    const Layer::Outcome outcome = Attend([&] { return layer->Run({}); });
    std::cout << outcome.report;
    // Only the first rank knows whether the results could be written.
    Ranks::Share("");
    return outcome.status;
}

} // namespace

int
RunProgram(const std::function<int()>& body)
{
    RequireStandardOutput();
    Attendant::ExitOnInterrupt();
    int status = 1;
    try
    {
        status = body();
    }
    catch (const InputError& error)
    {
        std::cerr << "error: " << error.what() << '\n';
    }
    if (Attendant::WasInterrupted() && Ranks::GetCount() == 1)
    {
        ExitAtOnce(status);
    }
    Simulator::Destroy();
    return status;
}

int
RunLayer(const char* sourceFile,
         const std::string& usage,
         const std::string& layer,
         int argc,
         char** argv)
{
    const int status = RunProgram([&] {
        try
        {
            Flags flags(sourceFile,
                        usage + "\nExit status: 0 if all held, 1 for bad input, 2 if a promised "
                                "property failed.");
            return ParseAndRun(flags, layer, {argv + 1, argv + argc});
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
