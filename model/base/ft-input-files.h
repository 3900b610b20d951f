// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_INPUT_FILES_H
#define FT_INPUT_FILES_H

#include <string>

namespace ns3::ft
{

/** The files that this process has read its input from, so that no result takes their place. */
class InputFiles
{
  public:
    static void Note(const std::string& path);
    /** A file that the process has written itself is no input, even if it reads it back. */
    static void NoteOutput(const std::string& path);
    /** Whether the file was noted, under whatever name. */
    static bool Contains(const std::string& path);
    /** For a forked process, whose parent's inputs are not its own. */
    static void Forget();
};

} // namespace ns3::ft

#endif // FT_INPUT_FILES_H
