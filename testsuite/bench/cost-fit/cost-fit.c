/* Measure the timer model against branch records, and fit it to them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/estimate/branch-counts.h"
#include "converter/estimate/timer/choice.h"
#include "converter/estimate/timer/counts.h"
#include "converter/util/command.h"
#include "testsuite/bench/cost-fit/samples.h"
#include "testsuite/bench/cost-fit/score.h"
#include "converter/input/formats.h"

#include <argp.h>

/* Fitting moves a constant by this factor while the loss falls by this much,
   but only so often, which keeps the table plausible.  */
#define FIT_FACTOR 1.4
#define FIT_LEAST_GAIN 0.001
#define FIT_MAX_MOVES 3

struct options
{
  bool fit;
  char **names; /* An stb array.  */
};

/* A binary whose functions hold the true counts.  */
struct program
{
  const char *path;
  struct binary *binary;
  struct recording timer;
  const struct recorded_binary *samples;
  struct function_table table;
};

static struct error *
program_init (struct program *program, const char *path)
{
  *program = (struct program){ .path = path };
  AUTO_FREE char *timer_path = concat (path, ".timer", NULL);
  AUTO_FREE char *truth_path = concat (path, ".truth", NULL);
  SCOPED (recording) truth = { 0 };
  const struct recorded_binary *branches = NULL;
  struct error *err;
  if ((err = binary_open (path, NULL, &program->binary))
      || (err = read_samples (path, timer_path, &program->timer,
                              &program->samples))
      || (err = read_samples (path, truth_path, &truth, &branches)))
    return err;
  /* The estimate must not learn where blocks start from the truth.  */
  function_table_init (&program->table, program->binary, NULL);
  count_branch_records (&program->table, branches);
  return NULL;
}

static void
program_deinit (struct program *program)
{
  function_table_deinit (&program->table);
  recording_deinit (&program->timer);
  if (program->binary)
    binary_close (program->binary);
}

static void
forget_estimate (struct executed_function *function)
{
  function->entry.of[EVIDENCE_TIMER] = 0;
  ARRAY_FOR_EACH (block, function->blocks)
    block->of[EVIDENCE_TIMER] = 0;
  ARRAY_FOR_EACH (edge, function->edges)
    edge->of[EVIDENCE_TIMER] = 0;
  ARRAY_FOR_EACH (call, function->calls)
    call->counts.of[EVIDENCE_TIMER] = 0;
}

static struct score
score_program (struct program *program, const struct timer_model *model)
{
  ARRAY_FOR_EACH (function, program->table.functions)
    forget_estimate (*function);
  count_timer_samples (&program->table, program->samples, model);
  return score_counts (&program->table);
}

static void
print_score (const char *name, const struct score *score)
{
  printf ("%-12s", name);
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
      print_score (lbasename (program->path), &score);
      for (int i = 0; i < N_MEASURES; i++)
        mean.of[i] += score.of[i] / (double)arrlen (programs);
    }
  print_score ("mean", &mean);
}

static double
mean_loss (struct program *programs, const struct timer_model *model)
{
  double sum = 0;
  ARRAY_FOR_EACH (program, programs)
    sum += score_program (program, model).of[MEASURE_LOSS];
  return sum / (double)arrlen (programs);
}

struct fit
{
  struct program *programs;
  struct timer_model *model;
  double loss;
};

/* Multiply *CONSTANT by FACTOR while that helps.  Return whether it did.  */
static bool
move_constant (struct fit *fit, double *constant, double factor)
{
  for (int moves = 0; moves < FIT_MAX_MOVES; moves++)
    {
      double before = *constant;
      *constant *= factor;
      double loss = mean_loss (fit->programs, fit->model);
      if (loss > fit->loss - FIT_LEAST_GAIN)
        {
          *constant = before;
          return moves > 0;
        }
      fit->loss = loss;
    }
  return true;
}

static double
fit_constant (struct fit *fit, double *constant)
{
  if (!move_constant (fit, constant, FIT_FACTOR))
    move_constant (fit, constant, 1 / FIT_FACTOR);
  return *constant;
}

static void
fit_cost (struct fit *fit, struct cost *cost)
{
  printf ("{ %.2g, ", fit_constant (fit, &cost->cycles));
  printf ("%.2g }, ", fit_constant (fit, &cost->dispersion));
}

/* Fit each constant of MODEL in turn, and print it as an initializer.  */
static void
fit_model (struct program *programs, struct timer_model *model)
{
  struct fit fit = { programs, model, mean_loss (programs, model) };
  printf (".costs = { ");
  for (int i = 0; i < N_COST_CLASSES; i++)
    fit_cost (&fit, &model->costs[i]);
  printf ("},\n.misprediction = ");
  fit_cost (&fit, &model->misprediction);
  printf ("\n.evident_misprediction = ");
  fit_cost (&fit, &model->evident_misprediction);
  printf ("\n.recovery = ");
  fit_cost (&fit, &model->recovery);
  printf ("\n.call_recovery = ");
  fit_cost (&fit, &model->call_recovery);
  printf ("\n.indirection = ");
  fit_cost (&fit, &model->indirection);
  printf ("\n.guesses = { ");
  for (int i = 0; i < N_EDGE_CLASSES; i++)
    printf ("%.2g, ", fit_constant (&fit, &model->guesses[i]));
  printf ("},\n.predicted_guess = %.2g\n",
          fit_constant (&fit, &model->predicted_guess));
}

static error_t
parse_option (int key, char *argument, struct argp_state *state)
{
  struct options *options = state->input;
  if (key == 'f')
    options->fit = true;
  else if (key == ARGP_KEY_ARG)
    arrput (options->names, argument);
  else if (key == ARGP_KEY_NO_ARGS)
    argp_usage (state);
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

int
main (int argc, char **argv)
{
  static const struct argp_option option_table[]
      = { { "fit", 'f', NULL, 0, "Fit the model first, and print it", 0 },
          { 0 } };
  static const struct argp argp = {
    .options = option_table,
    .parser = parse_option,
    .args_doc = "BINARY...",
    .doc = "Compare the counts estimated from the timer samples in "
           "BINARY.timer with those of the branch records in BINARY.truth.",
  };
  struct options options = { 0 };
  argp_parse (&argp, argc, argv, 0, NULL, &options);

  AUTO_ARRAY struct program *programs = NULL;
  struct error *err = NULL;
  for (size_t i = 0; !err && i < arrlenu (options.names); i++)
    err = program_init (arraddnptr (programs, 1), options.names[i]);
  if (!err)
    {
      struct timer_model model
          = choose_timer_model (&programs->table, programs->samples);
      if (options.fit)
        fit_model (programs, &model);
      report (programs, &model);
    }

  ARRAY_FOR_EACH (program, programs)
    program_deinit (program);
  arrfree (options.names);
  return command_finish (err);
}
