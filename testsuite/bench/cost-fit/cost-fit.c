/* Measure the timer model against branch records, and fit it to them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "common/util/error.h"
#include "common/util/params.h"
#include "converter/util/command.h"
#include "testsuite/bench/cost-fit/fit.h"
#include "testsuite/bench/cost-fit/processors.h"
#include "testsuite/bench/cost-fit/tally.h"

#include <argp.h>

struct options
{
  bool fits, is_raw, tallies;
  enum processor processor;
  struct program *programs; /* An stb array.  */
  struct error *err;
};

static void
print_score (const char *name, const struct score *score)
{
  printf ("%-12.12s", name);
  for (int i = 0; i < N_MEASURES; i++)
    printf (" %8.2f", 100 * score->of[i]);
  putchar ('\n');
}

static void
report (struct program *programs, const struct timer_model *model)
{
  printf ("%-12s", "percent");
  for (int i = 0; i < N_MEASURES; i++)
    printf (" %8s", measure_names[i]);
  putchar ('\n');

  struct score mean = { 0 };
  ARRAY_FOR_EACH (program, programs)
    {
      struct score score = score_program (program, model);
      print_score (program->name, &score);
      for (int i = 0; i < N_MEASURES; i++)
        mean.of[i] += score.of[i] / (double)arrlen (programs);
    }
  print_score ("mean", &mean);
}

/* Add the programs that PATH names.  */
static struct error *
add_programs (struct options *options, const char *path)
{
  size_t first = arrlenu (options->programs);
  AUTO_FREE char *timer_path = concat (path, ".timer", NULL);
  AUTO_FREE char *truth_path = concat (path, ".truth", NULL);
  struct error *err = ends_with (path, ".tally")
                          ? read_tally (path, &options->programs)
                          : program_init (arraddnptr (options->programs, 1),
                                          path, timer_path, truth_path);
  for (size_t i = first; !err && i < arrlenu (options->programs); i++)
    imitate_processor (&options->programs[i].table, options->processor);
  return err;
}

static enum processor
processor_named (const char *name, struct argp_state *state)
{
  for (int i = 0; i < N_PROCESSORS; i++)
    if (strcmp (name, processor_names[i]) == 0)
      return i;
  argp_error (state, "unknown processor '%s'", name);
  return PROCESSOR_RECORDED;
}

static error_t
parse_option (int key, char *argument, struct argp_state *state)
{
  struct options *options = state->input;
  if (key == 'f')
    options->fits = true;
  else if (key == 'r')
    options->is_raw = true;
  else if (key == 't')
    options->tallies = true;
  else if (key == 'p')
    options->processor = processor_named (argument, state);
  else if (key == ARGP_KEY_NO_ARGS)
    argp_usage (state);
  else if (key != 'P' && key != ARGP_KEY_ARG)
    return ARGP_ERR_UNKNOWN;
  else if (!options->err)
    options->err = key == 'P' ? params_set (PARAM_CONVERTER, argument)
                              : add_programs (options, argument);
  return 0;
}

static void
execute (const struct options *options)
{
  struct timer_model model = default_timer_model;
  if (options->fits)
    fit_model (options->programs, &model);
  if (!options->tallies)
    report (options->programs, options->is_raw ? NULL : &model);
  else
    ARRAY_FOR_EACH (program, options->programs)
      print_tally (program);
}

int
main (int argc, char **argv)
{
  static const struct argp_option option_table[] = {
    { "fit", 'f', NULL, 0, "Fit the model first, and print it", 0 },
    { "raw", 'r', NULL, 0, "Score the raw samples instead", 0 },
    { "tally", 't', NULL, 0, "Only print a tally of the programs", 0 },
    { "param", 'P', "NAME=VALUE", 0, "As for 'afdo convert'", 0 },
    { "processor", 'p', "NAME", 0,
      "Imitate another one for the programs that follow: fusing, skidding, "
      "stalling; or recorded",
      0 },
    { 0 }
  };
  static const struct argp argp = {
    .options = option_table,
    .parser = parse_option,
    .args_doc = "BINARY|FILE.tally...",
    .doc = "Compare the counts estimated from the timer samples in "
           "BINARY.timer with those of the branch records in BINARY.truth.",
  };
  struct options options = { 0 };
  argp_parse (&argp, argc, argv, ARGP_IN_ORDER, NULL, &options);
  if (!options.err)
    execute (&options);
  ARRAY_FOR_EACH (program, options.programs)
    program_deinit (program);
  arrfree (options.programs);
  return command_finish (options.err);
}
