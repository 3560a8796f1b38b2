/* Name the profile in the object file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/stamp.h"

extern "C"
{
#include "common/profile/provenance.h"
}

/* A group has the linker keep one note for each profile.  It would discard the
   group as garbage, though, unless told to retain it.  */
static std::string
section_directive (const std::string &group)
{
  return ".pushsection .note." STAMP_NOTE_OWNER
         + (SUPPORTS_SHF_GNU_RETAIN ? ",\"aGR\",%note," + group + ",comdat\n"
                                    : ",\"a\",%note\n");
}

/* Return directives for the bytes of TEXT, with its null.  */
static std::string
string_directives (const std::string &text)
{
  std::string result = ".byte ";
  for (unsigned char c : text)
    result += std::to_string (c) + ",";
  return result + "0\n.balign 4\n";
}

void
stamp_unit (const unit_profile &profile)
{
  char *stamp = profile_stamp (&profile.catalog.reader.profile);
  const std::string text = stamp;
  free (stamp);
  const std::string group
      = "afdo.profile." + text.substr (0, text.find ('\n'));

  /* Assembly travels through LTO, even to a link without the plugin.  There
     the statements of all units meet in one file.  */
  const std::string code = ".ifndef .L" + group + "\n"
                           + section_directive (group) + ".balign 4\n.L"
                           + group + ":\n.4byte "
                           + std::to_string (sizeof STAMP_NOTE_OWNER) + ","
                           + std::to_string (text.size () + 1) + ","
                           + std::to_string (STAMP_NOTE_TYPE) + "\n"
                           + string_directives (STAMP_NOTE_OWNER)
                           + string_directives (text) + ".popsection\n.endif";
  symtab->finalize_toplevel_asm (
      build_string (code.size () + 1, code.c_str ()));
}
