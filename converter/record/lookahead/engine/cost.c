/* A rough measure of the time that a path takes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* The processor is taken to start one instruction per unit of time, and to run
   on for a window of instructions while one waits for its operands.  After a
   mispredicted branch, it starts again when the outcome is known.  */

#include "converter/record/lookahead/engine/cost.h"

#include "converter/record/lookahead/engine/misses.h"

#include <sys/param.h>

#define WINDOW 192
#define COST_TAKEN_BRANCH (COST_CYCLE / 2)

/* Beyond the wait for the outcome.  It is low, since our predictor learns from
   far less than the real one, and so errs more often.  */
#define COST_MISPREDICTION (10 * COST_CYCLE)
#define COST_UNSEEN_BRANCH (COST_MISPREDICTION / 3)

/* These times run on from path to path, so that all old ones are past.  */
static uint64_t path_start, now, all_done;
static uint64_t register_ready[MAX_STEP_REGISTERS];
static uint64_t window[WINDOW];
static unsigned oldest;

void
cost_start (const struct exchange *exchange, uint64_t address)
{
  misses_start (exchange, address, all_done - path_start);
  path_start = now = all_done = MAX (now, all_done);
}

/* Return when the result of STEP is there, if it starts now.  */
static uint64_t
result_time (const struct cpu_step *step)
{
  uint64_t time = now;
  for (uint32_t left = step->reads; left; left &= left - 1)
    time = MAX (time, register_ready[__builtin_ctz (left)]);
  uint64_t arrival = step->data ? misses_arrival (step, time) : time;
  if (step->loads)
    time = arrival + COST_NEAREST_CACHE;
  return time + (uint64_t)step->latency * COST_CYCLE;
}

uint32_t
cost_after (const struct cpu_step *step, enum prediction prediction)
{
  now = MAX (now + step->cost, window[oldest]);
  uint64_t done = window[oldest] = result_time (step);
  oldest = oldest + 1 < WINDOW ? oldest + 1 : 0;
  for (uint32_t left = step->writes; left; left &= left - 1)
    register_ready[__builtin_ctz (left)] = done;

  now += step->taken ? COST_TAKEN_BRANCH : 0;
  if (step->has_choice && prediction == PREDICTION_WRONG)
    now = done + COST_MISPREDICTION;
  else if (step->has_choice && prediction == PREDICTION_NONE)
    now += COST_UNSEEN_BRANCH;

  if (done > all_done)
    misses_note_time (step, done - all_done);
  all_done = MAX (all_done, done);
  return all_done - path_start;
}
