// SPDX-License-Identifier: GPL-2.0-only

#include "ft-program.h"

#include "ns3/ft-attended-run.h"
#include "ns3/ft-error.h"
#include "ns3/ft-ranks.h"
#include "ns3/ft-standard-output.h"
#include "ns3/simulator.h"

#include <iostream>

namespace ns3::ft
{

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

} // namespace ns3::ft
