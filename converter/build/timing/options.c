/* The options of the commands that time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/timing/options.h"

#include "common/util/base.h"
#include "converter/build/timing/metric.h"
#include "converter/build/timing/rounds.h"
#include "converter/util/arguments.h"

#define QUOTE(text) #text
#define TEXT_OF(macro) QUOTE (macro)
#define SECONDS_TEXT TEXT_OF (DEFAULT_SECONDS)
#define ROUNDS_TEXT TEXT_OF (DEFAULT_ROUNDS)

enum
{
  KEY_MEASURE = 256,
  KEY_METRIC,
  KEY_LOWER_IS_BETTER,
  KEY_MAX_TIME,
  KEY_ROUNDS
};

static const struct argp_option table[] = {
  { "measure", KEY_MEASURE, "TIME", 0,
    "Judge by 'processor' or 'elapsed' time (default: processor, unless a "
    "command mostly waits)",
    0 },
  { "metric", KEY_METRIC, "REGEXP", 0,
    "Judge by the number that the first group of REGEXP matches in the "
    "output, where higher is better",
    0 },
  { "lower-is-better", KEY_LOWER_IS_BETTER, NULL, 0,
    "That number is a cost, such as a latency", 0 },
  { "max-time", KEY_MAX_TIME, "SECONDS", 0,
    "Give up after about this long (default: " SECONDS_TEXT
    " seconds, but " ROUNDS_TEXT " rounds at least)",
    0 },
  { "rounds", KEY_ROUNDS, "N", 0, "Time exactly N pairs of runs", 0 },
  { 0 }
};

static void
set_measure (struct argp_state *state, const char *name)
{
  struct timing_options *options = state->input;
  options->has_quantity = true;
  if (strcmp (name, "processor") == 0)
    options->quantity = QUANTITY_PROCESSOR;
  else if (strcmp (name, "elapsed") == 0)
    options->quantity = QUANTITY_ELAPSED;
  else
    argp_error (state, "--measure takes processor or elapsed, not '%s'", name);
}

static void
complete_options (struct argp_state *state)
{
  struct timing_options *options = state->input;
  if (options->has_rounds && options->max_seconds > 0)
    argp_error (state, "--rounds conflicts with --max-time");
  if (options->lower_is_better && !options->metric)
    argp_error (state, "--lower-is-better needs --metric");
  if (!options->metric)
    return;
  if (options->has_quantity)
    argp_error (state, "--metric conflicts with --measure");
  options->has_quantity = true;
  options->quantity = QUANTITY_METRIC;
}

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  struct timing_options *options = state->input;
  switch (key)
    {
    case KEY_MEASURE:
      set_measure (state, arg);
      break;
    case KEY_METRIC:
      if (metric_check_pattern (arg))
        argp_error (state, "--metric '%s': %s", arg,
                    metric_check_pattern (arg));
      options->metric = arg;
      break;
    case KEY_LOWER_IS_BETTER:
      options->lower_is_better = true;
      break;
    case KEY_MAX_TIME:
      options->max_seconds = argument_seconds (state, "--max-time", arg);
      break;
    case KEY_ROUNDS:
      options->has_rounds = true;
      options->rounds = argument_number (state, "--rounds", arg, 0, INT32_MAX);
      break;
    case ARGP_KEY_END:
      complete_options (state);
      break;
    default:
      return ARGP_ERR_UNKNOWN;
    }
  return 0;
}

const struct argp timing_argp = { .options = table, .parser = parse_option };
