/* Measure A and B in rounds, until it is clear which is faster.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/timing/rounds.h"

#include "common/util/base.h"
#include "converter/build/timing/metric.h"
#include "converter/util/clock.h"
#include "converter/util/command.h"
#include "converter/util/progress.h"

#include <math.h>

/* Very short commands need not use up the default time.  */
#define MOST_DEFAULT_ROUNDS 1000

/* What uses a processor for less of its time than this mostly waits.  */
#define WAITING_SHARE 0.1

/* No run counts for less, so that there is always a ratio.  */
#define LEAST_SECONDS 1e-6

struct error *
costs_of_step (const struct timing_options *options,
               const struct shell_step *step, struct step_times times,
               struct costs *costs)
{
  double metric = 1;
  struct error *err
      = options->metric ? metric_read (options->metric, step, &metric) : NULL;
  costs->of[QUANTITY_PROCESSOR] = fmax (times.processor, LEAST_SECONDS);
  costs->of[QUANTITY_ELAPSED] = fmax (times.elapsed, LEAST_SECONDS);
  costs->of[QUANTITY_METRIC] = options->lower_is_better ? metric : 1 / metric;
  return err;
}

static bool
mostly_waits (const struct costs *total)
{
  return (total->of[QUANTITY_PROCESSOR]
          < WAITING_SHARE * total->of[QUANTITY_ELAPSED]);
}

static enum quantity
choose_quantity (const struct timing *timing,
                 const struct timing_options *options)
{
  if (options->has_quantity)
    return options->quantity;
  return (mostly_waits (&timing->totals[SIDE_A])
                  || mostly_waits (&timing->totals[SIDE_B])
              ? QUANTITY_ELAPSED
              : QUANTITY_PROCESSOR);
}

static void
add_round (struct timing *timing, const struct timing_options *options,
           const struct costs costs[N_SIDES])
{
  for (int i = 0; i < N_QUANTITIES; i++)
    {
      ratios_add (&timing->ratios[i],
                  costs[SIDE_A].of[i] / costs[SIDE_B].of[i]);
      for (int side = 0; side < N_SIDES; side++)
        timing->totals[side].of[i] += costs[side].of[i];
    }
  timing->quantity = choose_quantity (timing, options);
  timing->speedup = speedup_of (timing->ratios[timing->quantity]);
}

/* Whether to stop, now that SPEEDUP has taken so many SECONDS.  */
static bool
is_finished (const struct speedup *speedup,
             const struct timing_options *options, double seconds)
{
  if (options->has_rounds)
    return speedup->rounds >= options->rounds;
  if (speedup->verdict != VERDICT_UNCLEAR || speedup->is_negligible)
    return true;
  double after_next = seconds + seconds / (double)speedup->rounds;
  if (options->max_seconds > 0)
    return after_next > options->max_seconds;
  return (
      speedup->rounds >= MOST_DEFAULT_ROUNDS
      || (speedup->rounds >= DEFAULT_ROUNDS && after_next > DEFAULT_SECONDS));
}

static void
show_progress (const struct speedup *speedup, double seconds)
{
  AUTO_FREE char *text = xasprintf (
      "round %zu, %.0f s: ratio %.3f, from %.3f to %.3f", speedup->rounds,
      seconds, speedup->median, speedup->low, speedup->high);
  progress_show (text);
}

struct error *
timing_init (struct timing *timing, const struct timing_options *options,
             round_runner *run, void *data)
{
  double start = monotonic_seconds (), seconds = 0;
  uint64_t seed = options->seed ? options->seed : (uint64_t)(start * 1e9);
  unsigned short state[3] = { seed, seed >> 16, seed >> 32 };
  struct error *err = NULL;
  progress_show ("round 1");
  do
    {
      /* With the order left to chance, no drift or rhythm of the machine can
         favour a side.  */
      struct costs costs[N_SIDES];
      err = run (data, erand48 (state) < 0.5 ? SIDE_A : SIDE_B, costs);
      if (err)
        break;
      add_round (timing, options, costs);
      seconds = monotonic_seconds () - start;
      show_progress (&timing->speedup, seconds);
    }
  while (!is_finished (&timing->speedup, options, seconds));
  progress_clear ();
  return err;
}

void
timing_deinit (struct timing *timing)
{
  for (int i = 0; i < N_QUANTITIES; i++)
    arrfree (timing->ratios[i]);
}

const char *
timing_quantity_name (const struct timing *timing)
{
  static const char *const names[]
      = { [QUANTITY_PROCESSOR] = "processor time",
          [QUANTITY_ELAPSED] = "elapsed time",
          [QUANTITY_METRIC] = "the printed metric" };
  return names[timing->quantity];
}

void
timing_warn_of_elapsed (const struct timing *timing)
{
  struct speedup elapsed = speedup_of (timing->ratios[QUANTITY_ELAPSED]);
  if (timing->quantity == QUANTITY_PROCESSOR
      && elapsed.verdict != VERDICT_UNCLEAR
      && elapsed.verdict != timing->speedup.verdict)
    command_note ("warning: by elapsed time the verdict is '%s', at %+.1f%%; "
                  "--measure elapsed judges that",
                  verdict_names[elapsed.verdict], 100 * (elapsed.median - 1));
}
