// SPDX-License-Identifier: GPL-2.0-only

#include "ft-convergence-log.h"

namespace ns3::ft
{

ConvergenceLog::ConvergenceLog(const std::string& path)
    : m_file(path, "time_ns,wrong_leaders,wrong_nodes")
{
}

void
ConvergenceLog::StartEpisode(const Sample& sample)
{
    if (m_latest && m_latest->time < sample.time)
    {
        WriteLatest();
    }
    m_latest = sample;
    m_start = sample.time;
    m_due = sample.time;
}

void
ConvergenceLog::Update(const Sample& sample)
{
    constexpr int ROWS_PER_ELAPSED = 200;
    if (sample.time > m_due)
    {
        WriteLatest();
        m_due = sample.time + (sample.time - m_start) / ROWS_PER_ELAPSED;
    }
    m_latest = sample;
}

void
ConvergenceLog::WriteLatest()
{
    if (m_latest)
    {
        m_file.WriteRow(m_latest->time, m_latest->wrongLeaders, m_latest->wrongNodes);
    }
}

void
ConvergenceLog::Close()
{
    WriteLatest();
    m_file.Close();
}

} // namespace ns3::ft
