// SPDX-License-Identifier: GPL-2.0-only

#include "ft-mistake-script.h"

#include "ns3/ft-error.h"
#include "ns3/ft-table.h"
#include "ns3/ft-text.h"

namespace ns3::ft
{

void
ScriptMistake(const Federation& federation, const Mistake& mistake)
{
    for (const HostId host : federation.GetRoster().GetAllHosts())
    {
        const auto detector = DynamicCast<SyntheticDetector>(federation.GetDetector(host));
        if (!detector)
        {
            Refuse("only the detector ns3::ft::SyntheticDetector takes scripted mistakes");
        }
        detector->AddMistake(mistake);
    }
}

void
ScriptMistakes(const Federation& federation, const std::string& path)
{
    ReadTable(ReadTextFile(path),
              path,
              {{"time", "observer", "subject", "length"}, {}},
              [&](const std::string& /*place*/, const std::vector<std::string>& cells) {
                  ScriptMistake(federation,
                                {HostId(ParseCount(cells[1])),
                                 HostId(ParseCount(cells[2])),
                                 ParseTime(cells[0]),
                                 ParseTime(cells[3])});
              });
}

} // namespace ns3::ft
