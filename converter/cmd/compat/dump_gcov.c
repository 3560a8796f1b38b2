/* dump_gcov: list a profile as google/autofdo's tool does.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/profile-file.h"
#include "common/util/base.h"
#include "converter/cmd/compat/gcov-dump.h"
#include "converter/cmd/compat/old-flags.h"
#include "converter/report/ranking.h"
#include "converter/util/command.h"

static int
run (int argc, char **argv)
{
  const struct old_flag no_flags[] = { { 0 } };
  const struct old_tool tool
      = { .args_doc = "PROFILE",
          .doc = "List the part of a profile that a stock GCC reads."
                 "\v'afdo show' prints all that the plugin reads.",
          .flags = no_flags };
  SCOPED (old_arguments) arguments = { 0 };
  old_flags_parse (&tool, argc, argv, &arguments);
  if (arrlen (arguments.words) != 1)
    {
      command_note ("give exactly one profile");
      return EXIT_BAD_USAGE;
    }

  SCOPED (profile) profile = { 0 };
  struct error *err = profile_read_standard (arguments.words[0], &profile);
  if (!err)
    {
      warn_if_weightless (arguments.words[0], &profile);
      gcov_dump (stdout, &profile);
    }
  return command_finish (err);
}

const struct command dump_gcov_command = { "dump_gcov", NULL, run };
