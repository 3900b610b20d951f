// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_VERDICT_H
#define FT_VERDICT_H

#include <cstdint>
#include <string>

namespace ns3::ft
{

/** What a run says of a property, from best to worst. */
enum class Verdict : uint8_t
{
    HELD,
    UNDECIDED, //!< the run ended too early to tell
    FAILED,
};

/** The verdict as reports name it. */
inline const char*
GetName(Verdict verdict)
{
    return verdict == Verdict::HELD ? "held" : verdict == Verdict::FAILED ? "failed" : "undecided";
}

/** A checked property. */
struct Property
{
    std::string name;
    Verdict verdict = Verdict::HELD;
    std::string witness{};          //!< the first case that failed or, failing that, is undecided
    std::string brokenAssumption{}; //!< what the scenario did that the protocol does not bear
    bool promised = true;           //!< if not, a failure is only a measurement
    std::string place{}; //!< when and where the witness was found, if it does not say so itself
};

} // namespace ns3::ft

#endif // FT_VERDICT_H
