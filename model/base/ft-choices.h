// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CHOICES_H
#define FT_CHOICES_H

#include "ns3/ft-attributes.h"

#include <vector>

namespace ns3::ft
{

/** The attributes that shape a run, by their full names, and why others of its objects do not. */
struct AttributesInForce
{
    /** Why an attribute is not in force. */
    struct Excuse
    {
        std::string reason;
        /** The attribute that turns it off. Whoever sets that one too, as a sweep does, knows. */
        std::string turnedOffBy{};
    };

    Settings values;
    std::map<std::string, Excuse> unused;

    /** Moves an attribute from the values to the unused. Does nothing if it is not among them. */
    void Drop(const std::string& name, const Excuse& excuse);
    /** Adds those of another run of the same study. */
    void Merge(const AttributesInForce& other);
};

/** A program's command line, to hold against what a run really uses. It outlives the Flags. */
struct Choices
{
    /** A flag, or an attribute or global value that was set by its own name. */
    struct Choice
    {
        std::string name; //!< with its dashes
        std::string text; //!< as given, or else the default
        bool given = false;
        std::vector<std::string> attributes{}; //!< that it sets
        std::string value{};                   //!< that it gives them, as ShowValueOf has it
    };

    std::vector<Choice> all;

    /**
     * Throws an InputError that names the first choice that has no effect.
     *
     * Attributes that are not listed are looked for on the nodes, so call it once they are built.
     */
    void Check(const AttributesInForce& inForce) const;
    /** The flags and attributes in force. Given to the same program, they repeat the run. */
    Settings Record(const AttributesInForce& inForce) const;
};

} // namespace ns3::ft

#endif // FT_CHOICES_H
