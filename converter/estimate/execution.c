/* How often each machine block ran.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/execution.h"

#include "common/util/base.h"
#include "converter/estimate/branch-counts.h"
#include "converter/estimate/sampled-branches.h"
#include "converter/estimate/timer/choice.h"
#include "converter/estimate/timer/counts.h"

#include <math.h>

#define CYCLES_PER_NANOSECOND 3.0
#define INSTRUCTIONS_PER_TAKEN_BRANCH 10.0

/* Where a recording does not give its period, assume perf's 4 kHz.  */
#define DEFAULT_PERIOD_NANOSECONDS 250000.0

/* Scales keep this many bits, so that those of recordings with similar periods
   have a large common divisor.  */
#define SCALE_BITS 4
#define MAX_SCALE 0x1p40

/* Return how many cycles the samples of TOTAL stand for.  */
static double
sampled_cycles (const struct sample_total *total,
                double instructions_per_branch)
{
  double events = (double)total->events;
  switch (total->events ? total->unit : PERIOD_UNKNOWN)
    {
    case PERIOD_NANOSECONDS:
      return events * CYCLES_PER_NANOSECOND;
    case PERIOD_CYCLES:
      return events;
    case PERIOD_INSTRUCTIONS:
      return events * CYCLES_PER_INSTRUCTION;
    case PERIOD_BRANCHES:
      return events * instructions_per_branch * CYCLES_PER_INSTRUCTION;
    default:
      return (double)total->samples * DEFAULT_PERIOD_NANOSECONDS
             * CYCLES_PER_NANOSECOND;
    }
}

static struct evidence_total
total_at_scale (const struct sample_total *total, double exact_scale)
{
  int exponent;
  double fraction = frexp (fmin (fmax (exact_scale, 1), MAX_SCALE), &exponent);
  uint64_t scale = llround (
      ldexp (round (ldexp (fraction, SCALE_BITS)), exponent - SCALE_BITS));
  return (struct evidence_total){
    .samples = total->samples,
    .events = total->events,
    .scale = scale,
    .scale_sum = saturating_multiply (total->samples, scale),
  };
}

static struct evidence_total
branch_total (const struct sample_total *total, struct coverage coverage)
{
  double cycles
      = sampled_cycles (total, coverage.instructions / coverage.ranges);
  return total_at_scale (total, cycles / CYCLES_PER_INSTRUCTION
                                    / coverage.instructions);
}

static struct evidence_total
timer_total (const struct sample_total *total)
{
  double cycles = sampled_cycles (total, INSTRUCTIONS_PER_TAKEN_BRANCH);
  return total_at_scale (total, cycles / fmax ((double)total->samples, 1)
                                    / TIMER_COUNT_UNIT);
}

static void
count_samples (struct execution *execution, struct roster *roster,
               const struct recorded_binary *samples)
{
  const struct sample_total *plain = &samples->plain;
  if (plain->trace == TRACE_BRANCHES)
    {
      count_sampled_branches (roster, samples);
      execution->totals[EVIDENCE_BRANCH] = total_at_scale (
          plain, (double)plain->events / (double)plain->samples);
      return;
    }
  struct coverage coverage = count_branch_records (roster, samples);
  if (coverage.ranges > 0)
    execution->totals[EVIDENCE_BRANCH]
        = branch_total (&samples->with_branches, coverage);
  if (arrlen (samples->addresses) > 0)
    {
      execution->timer_model = choose_timer_model (roster, samples);
      count_timer_samples (roster, samples, &execution->timer_model);
      execution->totals[EVIDENCE_TIMER] = timer_total (plain);
    }
}

void
execution_init (struct execution *execution, struct binary *binary,
                const struct recorded_binary *samples)
{
  *execution = (struct execution){ 0 };
  SCOPED (roster) roster;
  roster_init (&roster, binary, samples->branches);
  count_samples (execution, &roster, samples);
  roster_finish (&roster, execution);
}

void
executed_function_deinit (struct executed_function *function)
{
  machine_function_deinit (&function->code);
  arrfree (function->blocks);
  arrfree (function->edges);
  arrfree (function->calls);
}

void
execution_deinit (struct execution *execution)
{
  ARRAY_FOR_EACH (function, execution->functions)
    executed_function_deinit (function);
  arrfree (execution->functions);
  arrfree (execution->losses);
}
