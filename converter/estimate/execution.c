/* How often each machine block ran.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/execution.h"

#include "common/profile/name.h"
#include "common/util/base.h"
#include "common/util/params.h"
#include "converter/estimate/branch-counts.h"
#include "converter/estimate/timer/choice.h"
#include "converter/estimate/timer/counts.h"
#include "converter/estimate/value-counts.h"

#include <math.h>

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
      return events * params.cycles_per_nanosecond;
    case PERIOD_CYCLES:
      return events;
    case PERIOD_INSTRUCTIONS:
      return events * CYCLES_PER_INSTRUCTION;
    case PERIOD_BRANCHES:
      return events * instructions_per_branch * CYCLES_PER_INSTRUCTION;
    default:
      return (double)total->samples * DEFAULT_PERIOD_NANOSECONDS
             * params.cycles_per_nanosecond;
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
branch_total (const struct recorded_binary *samples, struct coverage coverage)
{
  const struct sample_total *total = &samples->with_branches;
  /* The ranges that were dropped, as in thunks, have their share of it.  */
  double cycles
      = (sampled_cycles (total, coverage.instructions / coverage.ranges)
         * coverage.ranges / (double)tally_total (samples->ranges));
  return total_at_scale (total, cycles / CYCLES_PER_INSTRUCTION
                                    / coverage.instructions);
}

static struct evidence_total
timer_total (const struct sample_total *total)
{
  double cycles = sampled_cycles (total, params.instructions_per_branch);
  return total_at_scale (total, cycles / fmax ((double)total->samples, 1)
                                    / TIMER_COUNT_UNIT);
}

static void
count_samples (struct execution *execution, struct function_table *table,
               const struct recorded_binary *samples)
{
  const struct sample_total *plain = &samples->plain;
  if (plain->trace == TRACE_BRANCHES)
    {
      count_sampled_branches (table, samples);
      execution->totals[EVIDENCE_BRANCH] = total_at_scale (
          plain, (double)plain->events / (double)plain->samples);
      return;
    }
  struct coverage coverage = count_branch_records (table, samples);
  count_values (table, samples);
  if (coverage.ranges > 0)
    execution->totals[EVIDENCE_BRANCH] = branch_total (samples, coverage);
  if (arrlen (samples->addresses) > 0)
    {
      place_timer_samples (table, samples);
      execution->timer_model = choose_timer_model (table, plain);
      count_timer_samples (table, &execution->timer_model);
      execution->totals[EVIDENCE_TIMER] = timer_total (plain);
    }
}

static int
compare_losses (const void *left, const void *right)
{
  const struct loss *a = left, *b = right;
  if (a->reason != b->reason)
    return COMPARE (a->reason, b->reason);
  if (a->evidence != b->evidence)
    return COMPARE (a->evidence, b->evidence);
  /* Symbols lie in one array, by address.  */
  return COMPARE ((uintptr_t)a->symbol, (uintptr_t)b->symbol);
}

static struct loss *
sum_losses (struct loss *losses)
{
  struct loss *sums = NULL;
  ARRAY_SORT (losses, compare_losses);
  ARRAY_FOR_EACH (loss, losses)
    if (sums && compare_losses (&arrlast (sums), loss) == 0)
      arrlast (sums).count
          = saturating_add (arrlast (sums).count, loss->count);
    else
      arrput (sums, *loss);
  return sums;
}

static void
add_canonical_name (struct map *names, const struct symbol *symbol)
{
  AUTO_FREE char *name = name_canonical (symbol->name);
  *map_slot_string (names, name) = names;
}

static bool
has_canonical_name (const struct map *names, const struct symbol *symbol)
{
  AUTO_FREE char *name = name_canonical (symbol->name);
  return map_find_string (names, name);
}

/* Move the functions that ran, with their clones, to EXECUTION.  */
static void
take_executed (struct function_table *table, struct execution *execution)
{
  SCOPED (map) ran = { 0 };
  ARRAY_FOR_EACH (function, table->functions)
    {
      if ((*function)->first_run || counts_are_nonzero (&(*function)->entry))
        add_canonical_name (&ran, (*function)->code.symbol);
      ARRAY_FOR_EACH (call, (*function)->calls)
        if (counts_are_nonzero (&call->counts))
          add_canonical_name (&ran, call->callee);
    }

  ARRAY_FOR_EACH (symbol, binary_symbols (table->binary))
    if (!symbol->hot_part && has_canonical_name (&ran, symbol))
      {
        struct executed_function *function
            = function_table_get (table, symbol);
        arrput (execution->functions, *function);
        *function = (struct executed_function){ 0 };
      }
}

void
execution_init (struct execution *execution, struct binary *binary,
                const struct recorded_binary *samples)
{
  *execution = (struct execution){ 0 };
  SCOPED (function_table) table;
  function_table_init (&table, binary, samples->branches);
  count_samples (execution, &table, samples);
  take_executed (&table, execution);
  execution->losses = sum_losses (table.losses);
}

void
execution_deinit (struct execution *execution)
{
  ARRAY_FOR_EACH (function, execution->functions)
    executed_function_deinit (function);
  arrfree (execution->functions);
  arrfree (execution->losses);
}
