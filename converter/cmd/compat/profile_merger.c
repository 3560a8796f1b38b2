/* profile_merger: "afdo merge" with the flags of google/autofdo's tool.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/cmd/compat/old-flags.h"
#include "converter/convert/merging.h"
#include "converter/convert/profile-output.h"
#include "converter/util/command.h"

static int
run (int argc, char **argv)
{
  SCOPED (profile_output) output = { .path = DEFAULT_PROFILE };
  uint64_t version = 0;
  const struct old_flag flags[] = {
    { "output_file", "The profile to write (default: " DEFAULT_PROFILE ")",
      .text = &output.path },
    { "gcov_version",
      "2 for GCC 12 to 15, 3 for GCC 16 (default: that of the last input)",
      .number = &version },
    { 0 }
  };
  const struct old_tool tool
      = { .args_doc = "PROFILE...",
          .doc = "Add up profiles.\v'afdo merge' does the same, with more "
                 "options.",
          .flags = flags };
  SCOPED (old_arguments) arguments = { 0 };
  old_flags_parse (&tool, argc, argv, &arguments);
  if (!arguments.words)
    {
      command_note ("give at least one profile");
      return EXIT_BAD_USAGE;
    }

  SCOPED (merger) merger = { 0 };
  struct error *err = NULL;
  ARRAY_FOR_EACH (path, arguments.words)
    if (!err)
      err = merger_add_file (&merger, *path, 1);
  output.gcov_version = version ? profile_output_legacy_version (version)
                                : merger.gcov_version;
  return command_finish (err ? err
                             : profile_output_write (&output, &merger.sum));
}

const struct command profile_merger_command = { "profile_merger", NULL, run };
