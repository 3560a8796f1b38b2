/* profile_merger: "afdo merge" with the flags of google/autofdo's tool.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/cmd/compat/old-flags.h"
#include "converter/convert/merging.h"
#include "converter/convert/profile-output.h"

static const char *output_file = DEFAULT_PROFILE;
static uint64_t version;

static const struct old_flag table[]
    = { { "output_file", "The profile to write (default: " DEFAULT_PROFILE ")",
          .text = &output_file },
        { "gcov_version",
          "2 for GCC 12 to 15, 3 for GCC 16 (default: that of the last input)",
          .number = &version },
        { 0 } };

static struct error *
run (void)
{
  if (!old_words)
    old_usage_error ("give at least one profile");

  SCOPED (profile_output) output = { .path = output_file };
  SCOPED (merger) merger = { 0 };
  struct error *err = NULL;
  ARRAY_FOR_EACH (path, old_words)
    if (!err)
      err = merger_add_file (&merger, *path, (struct weight){ .times = 1 });
  output.gcov_version
      = version ? old_gcov_version (version) : merger.gcov_version;
  return err ? err : profile_output_write (&output, &merger.sum);
}

const struct subcommand profile_merger_command
    = { "profile_merger",
        .argp
        = { .args_doc = "PROFILE...",
            .doc = "Add up profiles.\v'afdo merge' does the same, with more "
                   "options." },
        .old_flags = table, .run = run };
