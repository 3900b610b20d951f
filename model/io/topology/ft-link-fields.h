// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_LINK_FIELDS_H
#define FT_LINK_FIELDS_H

#include "ns3/ft-cells.h"
#include "ns3/ft-topology.h"

#include <map>

namespace ns3::ft
{

/** What a field of a link stands for. Of the first three, the earliest gives the delay. */
enum class Meaning : uint8_t
{
    DELAY,
    ROUND_TRIP,
    LENGTH,
    RATE,
    LOSS,
    SOURCE,
    TARGET,
    IGNORED,
    UNKNOWN,
};

/** Light covers 200 km of fibre in a millisecond. */
constexpr double NANOSECONDS_PER_KILOMETRE = 5000;

/** Gives the fields of links their meaning, in every format, and knows which are left over. */
class LinkFields
{
  public:
    /** The name of a matrix's one field. A column without a heading goes by its number. */
    static constexpr const char* CELLS = "cells";

    explicit LinkFields(const TopologyOptions& options);

    /** What a heading would mean, by the user's word or by its own. */
    Meaning Classify(const std::string& name) const;
    /** Notes that the file has a field. If it means nothing, it means what the other heading does.
     */
    Meaning Note(const std::string& name, const std::string& otherwise = "");
    /** A link without its ends. Tables give the style of their numbers. */
    Edge Read(std::size_t line, const Fields& fields, NumberStyle* style);

    /** The fields that gave no link anything. Refuses if the user named one that is not there. */
    std::vector<std::string> ListUnused() const;
    /** ":LINE: question" on numbers that may be a rate, or a delay that links lack; or empty. */
    std::string Ask(bool lacksDelays) const;

  private:
    struct Field
    {
        Meaning meaning = Meaning::UNKNOWN;
        std::string unit{};
        bool answered = false;
        bool used = false;
        std::size_t unplacedLine = 0; //!< of the first number that got no meaning
    };

    Field ParseHeading(const std::string& heading) const;
    Field Interpret(const std::string& name, std::string otherwise = "") const;
    Field& Find(const std::string& name, const std::string& otherwise = "");
    Meaning Place(const std::string& name, std::string& value, NumberStyle* style);

    bool m_roundTrips;
    std::map<std::string, std::string> m_answers; //!< headings, by folded name
    std::map<std::string, Field> m_fields;
};

} // namespace ns3::ft

#endif // FT_LINK_FIELDS_H
