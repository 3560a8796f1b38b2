/* profile_diff: "afdo diff" in the form of google/autofdo's tool.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/cmd/compat/old-flags.h"
#include "converter/report/comparison.h"
#include "converter/util/command.h"

static int
run (int argc, char **argv)
{
  bool by_function = false, demangle = false;
  double cutoff = 2;
  const struct old_flag flags[] = {
    { "compare_function",
      "List each function's percentage of the hottest, in both profiles",
      .boolean = &by_function },
    { "dump_cutoff_percent", "Leave out those below this in both (default: 2)",
      .real = &cutoff },
    { "demangle_symbol_names", "Demangle their names", .boolean = &demangle },
    { 0 }
  };
  const struct old_tool tool
      = { .args_doc = "PROFILE PROFILE",
          .doc = "Print the overlap by function of two profiles, from 0 to 1."
                 "\v'afdo diff' says more.",
          .flags = flags };
  SCOPED (old_arguments) arguments = { 0 };
  old_flags_parse (&tool, argc, argv, &arguments);
  if (arrlen (arguments.words) != 2)
    {
      command_note ("give exactly two profiles");
      return EXIT_BAD_USAGE;
    }

  SCOPED (comparison) comparison;
  struct error *err = comparison_init (&comparison, arguments.words);
  if (!err && by_function)
    comparison_print_relative (stdout, &comparison, cutoff, demangle);
  if (!err)
    printf ("%.4f\n", comparison.function_overlap);
  return command_finish (err);
}

const struct command profile_diff_command = { "profile_diff", NULL, run };
