// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FLAGS_H
#define FT_FLAGS_H

#include "ns3/command-line.h"
#include "ns3/ft-choices.h"

#include <functional>
#include <list>
#include <string>
#include <vector>

namespace ns3::ft
{

/**
 * ns-3's CommandLine with strict values, and errors that name the flag.
 *
 * --load=FILE.so loads a library with protocols, detectors or algorithms of the user's own.
 * --PrintHelp, --RngRun and --ns3::Type::Attribute= work as in any ns-3 program.
 */
class Flags
{
  public:
    /** Takes a flag's text. It throws an InputError if the text is bad. */
    using Handler = std::function<void(const std::string& text)>;

    /** Turns a flag's text into an attribute's. It throws an InputError if the text is bad. */
    using Translator = std::function<std::string(const std::string& text)>;

    /** What --PrintHelp says of a flag. */
    struct Description
    {
        std::string name;
        std::string help;
        std::string text; //!< the default, until Parse
    };

    /** The source file names the program. */
    Flags(const std::string& sourceFile, const std::string& usage);

    /**
     * Adds a flag. The handler gets the given text or else the default, unless that is empty.
     * With a default of true or false, the flag needs no value.
     */
    void Add(const std::string& name,
             const std::string& help,
             const std::string& byDefault,
             Handler handler);
    /** Says that the last flag stands for an attribute: its handler gets the text of either. */
    void Overrides(const std::string& attribute);
    /** Says that the last flag, if it is given, takes the place of another one. */
    void Replaces(const std::string& flag);
    /** Adds a flag that is false unless it is given. */
    void AddSwitch(const std::string& name, const std::string& help, bool& value);
    /**
     * Adds a short name for an attribute's default. Shares may be written as percentages. If a
     * protocol on top has taken the name, this one becomes --federation.NAME.
     */
    void AddAttribute(const std::string& name,
                      const std::string& help,
                      const std::string& attribute,
                      Translator translate = {});
    /** Has the last such flag set another attribute too, unless that is given by its own name. */
    void AlsoSets(const std::string& attribute);

    /** Gives another default to a flag that is yet to be added. */
    void Prefer(const std::string& name, const std::string& text);

    /** Loads the libraries that the arguments name, for a program whose flags depend on them. */
    void Preview(const std::vector<std::string>& arguments);
    /** A flag's text in those arguments; empty if it is not among them. */
    std::string Peek(const std::string& name) const;

    /** Runs the handlers in the order in which the flags were added. */
    void Parse(int argc, char** argv);
    /** Likewise, without the program's name. */
    void Parse(const std::vector<std::string>& arguments);
    /** For the run to check that all that was given takes effect, and to record what is in force.
     */
    Choices GetChoices() const;
    /** Every flag that has a value, and ns-3's own arguments, by the name with its dashes. */
    Settings GetSettings() const;
    /** Whether a flag is on the command line. */
    bool IsGiven(const std::string& name) const;
    /** A flag as it was given or as it defaults, for a message. */
    std::string Describe(const std::string& name) const;
    /** The flags, in the order in which they were added. */
    std::vector<Description> List() const;

  private:
    struct Flag : Description
    {
        Handler handler;
        std::vector<std::string> attributes{}; //!< that it stands for
        Translator translate{};                //!< only if it sets their defaults itself
        std::string replaces{};
        bool isSwitch = false;
        bool given = false;
    };

    bool Has(const std::string& name) const;
    const Flag& Find(const std::string& name) const;
    static std::string GetValue(const Flag& flag);
    void Apply(Flag& flag);
    void PassToNs3(const std::string& name, const std::string& text, const std::string& argument);

    CommandLine m_commandLine;
    std::list<Flag> m_flags;
    Settings m_preferred;
    std::vector<std::string> m_arguments;            //!< with --load told apart
    std::map<std::string, Choices::Choice> m_others; //!< by the attribute or the global value
};

} // namespace ns3::ft

#endif // FT_FLAGS_H
