/* Measure A and B in rounds, until it is clear which is faster.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_TIMING_ROUNDS_H
#define AFDO_BUILD_TIMING_ROUNDS_H

#include "converter/build/step.h"
#include "converter/build/timing/speedup.h"

/* Unless the user says, there is no giving up before both have passed.  */
#define DEFAULT_SECONDS 30
#define DEFAULT_ROUNDS 20

enum quantity
{
  QUANTITY_PROCESSOR,
  QUANTITY_ELAPSED,
  QUANTITY_METRIC,
  N_QUANTITIES
};

/* Zero stands for each default.  */
struct timing_options
{
  bool has_quantity; /* Otherwise the time that suits the commands.  */
  enum quantity quantity;
  const char *metric; /* See metric_read.  */
  bool lower_is_better;
  bool has_rounds; /* Run exactly ROUNDS, whatever they show.  */
  unsigned rounds;
  double max_seconds;
  uint64_t seed; /* Of the order within the rounds.  */
};

/* What one run cost.  For a metric where higher is better, its inverse.  */
struct costs
{
  double of[N_QUANTITIES];
};

/* Set *COSTS to those of STEP, which has just taken TIMES.  */
struct error *costs_of_step (const struct timing_options *options,
                             const struct shell_step *step,
                             struct step_times times, struct costs *costs);

enum side
{
  SIDE_A,
  SIDE_B,
  N_SIDES
};

/* Run both sides once, starting with FIRST, and set their COSTS.  */
typedef struct error *round_runner (void *data, enum side first,
                                    struct costs costs[N_SIDES]);

struct timing
{
  enum quantity quantity; /* The one that is judged.  */
  struct speedup speedup;
  double *ratios[N_QUANTITIES]; /* Sorted stb arrays.  */
  struct costs totals[N_SIDES];
};

/* Fill in the zeroed TIMING, by calling RUN with DATA for each round.  */
struct error *timing_init (struct timing *timing,
                           const struct timing_options *options,
                           round_runner *run, void *data);
void timing_deinit (struct timing *timing);

/* What TIMING judged, as in "processor time".  */
const char *timing_quantity_name (const struct timing *timing);

/* Warn if TIMING judged processor time, and the clock surely disagrees.  */
void timing_warn_of_elapsed (const struct timing *timing);

#endif
