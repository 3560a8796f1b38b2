/* profile_diff: "afdo diff" in the form of google/autofdo's tool.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/cmd/compat/old-flags.h"
#include "converter/report/comparison.h"
#include "converter/util/display.h"

static bool by_function, demangle;
static double cutoff = 2;

static const struct old_flag table[]
    = { { "compare_function",
          "List each function's percentage of the hottest, in both profiles",
          .boolean = &by_function },
        { "dump_cutoff_percent",
          "Leave out those below this in both (default: 2)", .real = &cutoff },
        { "demangle_symbol_names", "Demangle their names",
          .boolean = &demangle },
        { 0 } };

/* Order functions by their falling weight on the side that SIDE points to.  */
static int
compare_weights (const void *left, const void *right, void *side)
{
  const struct compared_function *a = left, *b = right;
  int order = COMPARE (b->weight[*(int *)side], a->weight[*(int *)side]);
  return order ? order : strcmp (a->name, b->name);
}

/* Print each function's weight as a percentage of the hottest in each profile,
   if that reaches the cutoff in either.  */
static void
print_functions (FILE *stream, const struct comparison *comparison)
{
  uint64_t most[2] = { 0, 0 };
  AUTO_ARRAY struct compared_function *functions = NULL;
  ARRAY_FOR_EACH (function, comparison->functions)
    {
      arrput (functions, *function);
      for (int side = 0; side < 2; side++)
        if (function->weight[side] > most[side])
          most[side] = function->weight[side];
    }
  for (int side = 0; side < 2 && functions; side++)
    {
      qsort_r (functions, arrlenu (functions), sizeof *functions,
               compare_weights, &side);
      ARRAY_FOR_EACH (function, functions)
        {
          double old = percentage (function->weight[0], most[0]);
          double new = percentage (function->weight[1], most[1]);
          bool hot_in_old = function->weight[0] && old >= cutoff;
          if (side == 0 ? !hot_in_old : hot_in_old || new < cutoff)
            continue;
          AUTO_FREE char *shown = display_name (function->name, false);
          fprintf (stream, "%.4f%% %.4f%% ", old, new);
          display_text (stream, demangle ? shown : function->name);
          putc ('\n', stream);
        }
    }
}

static struct error *
run (void)
{
  if (arrlen (old_words) != 2)
    old_usage_error ("give exactly two profiles");

  SCOPED (comparison) comparison;
  struct error *err = comparison_init (&comparison, old_words);
  if (!err && by_function)
    print_functions (stdout, &comparison);
  if (!err)
    printf ("%.4f\n", comparison.function_overlap);
  return err;
}

const struct subcommand profile_diff_command
    = { "profile_diff",
        .argp
        = { .args_doc = "PROFILE PROFILE",
            .doc
            = "Print the overlap by function of two profiles, from 0 to 1."
              "\v'afdo diff' says more." },
        .old_flags = table, .run = run };
