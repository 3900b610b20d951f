// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_INQUIRIES_H
#define FT_INQUIRIES_H

#include "ns3/ft-federation-messages.h"
#include "ns3/ft-federation-policy.h"

namespace ns3::ft
{

/**
 * One host's questions about incarnations in other domains that are missing from its view.
 *
 * A domain knows nothing of an incarnation that died before its first heartbeat, and forgets one
 * if all its hosts die before reporting it. So a host that has met such an incarnation names it to
 * that domain, again and again, until the answer has come back as an ordinary report.
 */
class Inquiries
{
  public:
    /** Does nothing if it asks about that incarnation, or a later one, already. */
    void Add(const Entry& entry, Nanos due);
    /** Drops the questions that the view answers, and gives those of the rest that are due. */
    std::vector<Envelope> Poll(HostId self,
                               const View& view,
                               const Roster& roster,
                               const FederationPolicy& policy,
                               Nanos now);
    Nanos GetNextWake() const;

  private:
    struct Question
    {
        Entry entry;
        Nanos due;
        uint32_t attempt = 0;
    };

    std::vector<Question> m_questions;
};

} // namespace ns3::ft

#endif // FT_INQUIRIES_H
