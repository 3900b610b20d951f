// SPDX-License-Identifier: GPL-2.0-only

#include "ft-ranks.h"

#include "ns3/ft-error.h"
#include "ns3/simulator.h"

#ifdef NS3_MPI
#include "ns3/global-value.h"
#include "ns3/mpi-interface.h"
#include "ns3/string.h"
#endif

#include <algorithm>
#include <climits>
#include <cstring>
#include <iostream>
#include <numeric>
#include <utility>

namespace ns3::ft
{

namespace
{

/** The last byte of what a rank shares. */
constexpr char SOUND = '+';
constexpr char FAILED = '!';

bool g_failureIsKnown = false;

#ifdef NS3_MPI

uint32_t
GetOwnRank()
{
    return MpiInterface::IsEnabled() ? MpiInterface::GetSystemId() : 0;
}

[[noreturn]] void
AbortAll(const std::string& message)
{
    std::cerr << "error: " << message << '\n';
    MPI_Abort(MpiInterface::GetCommunicator(), 1);
    std::abort();
}

std::vector<std::string>
GatherFromAll(const std::string& bytes)
{
    if (bytes.size() > INT_MAX / Ranks::GetCount())
    {
        AbortAll("the ranks have observed too much to merge at once; use Federation::Run");
    }
    const int size = static_cast<int>(bytes.size());
    std::vector<int> sizes(Ranks::GetCount());
    MPI_Allgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MpiInterface::GetCommunicator());
    std::vector<int> starts(sizes.size());
    std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
    std::string all(starts.back() + sizes.back(), '\0');
    MPI_Allgatherv(bytes.data(),
                   size,
                   MPI_CHAR,
                   all.data(),
                   sizes.data(),
                   starts.data(),
                   MPI_CHAR,
                   MpiInterface::GetCommunicator());
    std::vector<std::string> parts;
    for (std::size_t rank = 0; rank < sizes.size(); ++rank)
    {
        parts.push_back(all.substr(starts[rank], sizes[rank]));
    }
    return parts;
}

} // namespace

void
Ranks::Join()
{
    const auto choose = [](const char* simulator) {
        GlobalValue::Bind("SimulatorImplementationType", StringValue(simulator));
    };
    // The null-message simulator cannot be stopped and run again.
    choose("ns3::DistributedSimulatorImpl");
    MpiInterface::Enable(nullptr, nullptr);
    if (GetCount() == 1)
    {
        choose("ns3::DefaultSimulatorImpl");
    }
}

void
Ranks::Leave()
{
    if (MpiInterface::IsEnabled())
    {
        MpiInterface::Disable();
    }
}

uint32_t
Ranks::GetCount()
{
    return MpiInterface::IsEnabled() ? MpiInterface::GetSize() : 1;
}

#else

uint32_t
GetOwnRank()
{
    return 0;
}

[[noreturn]] void
AbortAll(const std::string& message)
{
    Refuse(message);
}

std::vector<std::string>
GatherFromAll(const std::string& bytes)
{
    return {bytes};
}

} // namespace

void
Ranks::Join()
{
    Refuse("this ns-3 has no MPI; build the module in an ns-3 tree configured with --enable-mpi");
}

void
Ranks::Leave()
{
}

uint32_t
Ranks::GetCount()
{
    return 1;
}

#endif

bool
Ranks::IsFirst()
{
    return GetOwnRank() == 0;
}

bool
Ranks::Runs(const Node& node)
{
    return GetCount() == 1 || node.GetSystemId() == GetOwnRank();
}

std::vector<std::string>
Ranks::Share(const std::string& bytes)
{
    if (GetCount() == 1)
    {
        return {bytes};
    }
    std::vector<std::string> parts = GatherFromAll(bytes + SOUND);
    for (std::size_t rank = 0; rank < parts.size(); ++rank)
    {
        g_failureIsKnown = parts[rank].back() == FAILED;
        parts[rank].pop_back();
        if (g_failureIsKnown)
        {
            Refuse("rank ", rank, ": ", parts[rank]);
        }
    }
    return parts;
}

void
Ranks::ShareFailure(const std::string& message)
{
    if (GetCount() > 1 && !std::exchange(g_failureIsKnown, true))
    {
        GatherFromAll(message + FAILED);
    }
}

std::vector<uint64_t>
Ranks::Sum(std::vector<uint64_t> numbers)
{
    const std::string own(reinterpret_cast<const char*>(numbers.data()),
                          numbers.size() * sizeof(uint64_t));
    std::ranges::fill(numbers, 0);
    for (const std::string& part : Share(own))
    {
        for (std::size_t i = 0; i < numbers.size(); ++i)
        {
            uint64_t number = 0;
            std::memcpy(&number, &part.at(i * sizeof number), sizeof number);
            numbers[i] += number;
        }
    }
    return numbers;
}

uint64_t
Ranks::Max(uint64_t number)
{
    std::vector<uint64_t> byRank(GetCount());
    byRank[GetOwnRank()] = number;
    byRank = Sum(byRank);
    return *std::ranges::max_element(byRank);
}

void
Ranks::RunSimulator()
{
    if (GetCount() == 1)
    {
        return Simulator::Run();
    }
    Share("");
    try
    {
        Simulator::Run();
    }
    catch (const InputError& error)
    {
        // The others are waiting inside ns-3, where no message of ours reaches them.
        AbortAll(error.what());
    }
}

} // namespace ns3::ft
