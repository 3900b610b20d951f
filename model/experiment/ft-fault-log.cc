// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fault-log.h"

#include "ns3/ft-text.h"

#include <format>
#include <ranges>

namespace ns3::ft
{

namespace
{

std::string
WriteSeconds(Nanos time)
{
    std::string text = FormatInstant(abs(time));
    std::erase(text, ' ');
    return time < Nanos(0) ? '-' + text : text;
}

} // namespace

std::string
FaultLog::ToRow(const PlannedFault& fault, const FaultNames& names)
{
    const ActionForm& form = GetForm(fault.action);
    const std::string value = form.value == ActionForm::NOTHING  ? ""
                              : form.value == ActionForm::CHANCE ? std::format("{}", fault.chance)
                                                                 : WriteSeconds(fault.length);
    return std::format("{}\n{}\n{}\n{}\n{}\n{}\n{}\n",
                       WriteSeconds(fault.time),
                       form.name,
                       names.Write(fault.target.hosts),
                       names.Write(fault.peer.hosts),
                       value,
                       fault.lasts > Nanos(0) ? WriteSeconds(fault.lasts) : "",
                       fault.isLast ? "last" : "");
}

void
FaultLog::Open(const std::string& folder)
{
    m_file.emplace(folder + "/injected.csv", "time,action,target,peer,value,for,in_instant");
}

void
FaultLog::Add(Nanos /*now*/, const std::string& row)
{
    if (!m_file)
    {
        return;
    }
    for (const auto cell :
         std::string_view(row).substr(0, row.size() - 1) | std::views::split('\n'))
    {
        m_file->Add(std::string_view(cell));
    }
    m_file->EndRow();
}

void
FaultLog::Close()
{
    m_file->Close();
    m_file.reset();
}

} // namespace ns3::ft
