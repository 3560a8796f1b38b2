/* Count the blocks of the functions of a unit.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/steps.h"

#include "common/annotate/margins.h"
#include "common/util/base.h"
#include "common/util/params.h"

#include <math.h>

static int
compare_matches (const void *left, const void *right)
{
  const struct catalog_record *a = ((const struct match *)left)->source;
  const struct catalog_record *b = ((const struct match *)right)->source;
  return a->weight != b->weight ? COMPARE (b->weight, a->weight)
                                : COMPARE (a->rank, b->rank);
}

/* Return how many runs by the compiler's guess to add to FUNCTION.  A block
   without samples is cold only where many were to be expected.  Elsewhere,
   lean towards the guess by one sample: in the busiest block, or where size
   matters, in the whole function.  Even a cold block may be hot in other work,
   so it keeps a trace, which tells its loops from its failures.  */
static double
guessed_entries (const struct function_counts *function, double per_sample,
                 double hot_count, bool favors_size)
{
  const struct body *body = function->body;
  bool zeros_are_sure = function->status == FUNCTION_MATCHED
                        && busiest_count (&function->flow)
                               >= params.sure_zero_samples * per_sample;
  if (favors_size)
    return zeros_are_sure ? 0 : per_sample / total_guess (body);
  double trace = fmin (hot_count / params.trace_divisor,
                       busiest_count (&function->flow)
                           / (2.0 * params.unsampled_block_divisor));
  return (zeros_are_sure ? trace : per_sample) / busiest_guess (body);
}

static void
infer_match (struct body_counts *counts, const struct match *match,
             double per_sample)
{
  SCOPED (measurements) measurements;
  measurements_init (&measurements, match);
  infer_counts (counts, &measurements, per_sample, *match->portion);
}

/* Give FUNCTION the sum of the flows that its matches give.  Each copy was
   optimised in its own way and lacks other positions, so each is made
   consistent before they are added up.  */
static void
infer_function (struct function_counts *function, double per_sample,
                double hot_count)
{
  function->flow = body_counts_zero (function->body);
  SCOPED (body_counts) rerouted = body_counts_zero (function->body);
  ARRAY_FOR_EACH (match, function->matches)
    if (match_is_usable (match) && !match->changed_tests)
      infer_match (&function->flow, match, per_sample);
  ARRAY_FOR_EACH (match, function->matches)
    if (match_is_usable (match) && match->changed_tests)
      {
        SCOPED (body_counts) own = body_counts_zero (function->body);
        infer_match (&own, match, per_sample);
        match->invalid_share
            = reroute_flow (&own, match, &function->flow, hot_count);
        body_counts_add (&rerouted, &own);
      }
  body_counts_add (&function->flow, &rerouted);
}

/* Whether FUNCTION may now lead to hot code that its low counts would make
   cold.  */
static bool
is_misleading (const struct function_counts *function, double hot_count)
{
  ARRAY_FOR_EACH (match, function->matches)
    if (!match->changed_tests)
      return false;
  return busiest_count (&function->flow)
         < params.changed_test_heat * hot_count;
}

bool
function_is_unverified (const struct function_counts *function)
{
  ARRAY_FOR_EACH (match, function->matches)
    if (match->is_unverified)
      return true;
  return false;
}

static void
count_function (const struct unit *unit, struct function_counts *function,
                double hot_count)
{
  ARRAY_SORT (function->matches, compare_matches);
  double per_sample = count_per_sample (unit);
  infer_function (function, per_sample, hot_count);
  bool is_useless = is_misleading (function, hot_count);
  if (is_useless)
    ARRAY_FOR_EACH (match, function->matches)
      match->invalid_share = 1;
  weigh_function (function);
  if (is_useless || function->status == FUNCTION_REWRITTEN)
    {
      function->status = FUNCTION_REWRITTEN;
      body_counts_deinit (&function->flow);
      return;
    }

  ARRAY_FOR_EACH (match, function->matches)
    {
      if (!match_is_usable (match))
        continue;
      add_indirect_calls (&function->indirect_calls, match, *match->portion);
      uint64_t run = match->source->function->first_run;
      if (run && (!function->first_run || run < function->first_run))
        function->first_run = run;
    }
  finish_calls (&function->indirect_calls);

  if (function->status != FUNCTION_MATCHED)
    allow_for_edits (&function->flow, function->matches, per_sample,
                     hot_count);
  warm_unsure_blocks (&function->flow, per_sample, hot_count);
  bind_known_trips (&function->flow, per_sample);
  function->flow.guessed_entries
      = guessed_entries (function, per_sample, hot_count, unit->favors_size);
  add_guessed_flow (&function->flow, function->flow.guessed_entries);
}

void
unit_count (struct unit *unit, struct function_counts *functions, size_t n,
            double hot_count, bool sees_other_units)
{
  assign_instances (unit, functions, n);
  verify_matches (&unit->catalog, functions, n);
  for (size_t i = 0; i < n; i++)
    if (functions[i].matches)
      count_function (unit, &functions[i], hot_count);
  warm_callees (functions, n);
  raise_rare_entries (unit, functions, n, sees_other_units);
}

void
function_counts_deinit (struct function_counts *function)
{
  body_counts_deinit (&function->flow);
  call_counts_deinit (&function->indirect_calls);
  ARRAY_FOR_EACH (match, function->matches)
    match_deinit (match);
  arrfree (function->matches);
}
