// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ERROR_H
#define FT_ERROR_H

#include <sstream>
#include <stdexcept>
#include <string>

namespace ns3::ft
{

/** Bad input: a flag, a file or a setting. The message names the place and the cause. */
class InputError : public std::runtime_error
{
  public:
    using std::runtime_error::runtime_error;
};

/** Streams its arguments into one string. */
template <typename... Parts>
std::string
Concat(const Parts&... parts)
{
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
}

/** Throws an InputError whose message is the arguments. */
template <typename... Parts>
[[noreturn]] void
Refuse(const Parts&... parts)
{
    throw InputError(Concat(parts...));
}

/** Runs an action, and puts a place in front of any InputError that it throws. */
template <typename Action>
auto
At(const std::string& place, Action&& action)
{
    try
    {
        return action();
    }
    catch (const InputError& error)
    {
        Refuse(place, ": ", error.what());
    }
}

} // namespace ns3::ft

#endif // FT_ERROR_H
