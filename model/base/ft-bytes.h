// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_BYTES_H
#define FT_BYTES_H

#include <boost/endian/conversion.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace ns3::ft
{

/** The bytes of a message, shared by all the links that carry it. */
using Payload = std::shared_ptr<const std::string>;

/** Appends a number in LEB128: seven bits to a byte, the lowest first. */
inline void
AppendNumber(std::string& bytes, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
    {
        bytes += static_cast<char>(number | 0x80);
    }
    bytes += static_cast<char>(number);
}

/** Appends a number in network order, with all the bytes of its type. */
template <typename Number>
void
AppendFixed(std::string& bytes, Number number)
{
    boost::endian::native_to_big_inplace(number);
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

/** Takes numbers and bytes off the front of a message. Past its end it gives zeros, and fails. */
class ByteReader
{
  public:
    explicit ByteReader(std::string_view bytes)
        : m_rest(bytes)
    {
    }

    uint64_t TakeNumber()
    {
        uint64_t number = 0;
        for (int shift = 0; shift < 64 && !m_rest.empty(); shift += 7)
        {
            const auto byte = static_cast<uint8_t>(m_rest.front());
            m_rest.remove_prefix(1);
            number |= uint64_t{byte & 0x7FU} << shift;
            if (byte < 0x80)
            {
                return number;
            }
        }
        m_failed = true;
        return 0;
    }

    template <typename Number>
    Number TakeFixed()
    {
        Number number = 0;
        TakeBytes(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
        return m_failed ? 0 : boost::endian::big_to_native(number);
    }

    std::string_view TakeBytes(uint64_t count)
    {
        m_failed = m_failed || count > m_rest.size();
        const std::string_view taken = m_rest.substr(0, count);
        m_rest.remove_prefix(taken.size());
        return taken;
    }

    std::string_view GetRest() const
    {
        return m_rest;
    }

    bool HasFailed() const
    {
        return m_failed;
    }

  private:
    std::string_view m_rest;
    bool m_failed = false;
};

} // namespace ns3::ft

#endif // FT_BYTES_H
