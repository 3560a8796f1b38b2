/* Count the blocks of the functions of a unit.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/unit-private.h"

#include "common/annotate/reroute.h"
#include "common/annotate/staleness.h"
#include "common/util/base.h"

#include <math.h>

/* With this many in its busiest block, a function's zeros are believed.  */
#define ENOUGH_SAMPLES 50

static int
compare_matches (const void *left, const void *right)
{
  const struct listing *a = ((const struct match *)left)->source;
  const struct listing *b = ((const struct match *)right)->source;
  return a->weight != b->weight ? COMPARE (b->weight, a->weight)
                                : COMPARE (a->rank, b->rank);
}

uint32_t
find_busiest_block (const struct function_counts *function)
{
  uint32_t busiest = 0;
  for (uint32_t i = 1; i < function->body->n_blocks; i++)
    if (function->blocks[i] > function->blocks[busiest])
      busiest = i;
  return busiest;
}

double
busiest_block (const struct function_counts *function)
{
  return function->blocks ? function->blocks[find_busiest_block (function)]
                          : 0;
}

/* A block without samples is cold only where many were to be expected.
   Elsewhere, lean towards the compiler's guess by one sample: in the busiest
   block, or where size matters, in the whole function.  */
static void
temper (struct tally *tally, const struct function_counts *function,
        const struct unit *unit)
{
  const struct body *body = function->body;
  double grain = unit_grain (unit);
  bool zeros_are_sure = function->status == FUNCTION_MATCHED
                        && busiest_block (function) >= ENOUGH_SAMPLES * grain;
  if (!zeros_are_sure)
    add_guessed_flow (
        tally, body,
        grain
            / (unit->favors_size ? total_guess (body) : busiest_guess (body)));
}

static void
infer_match (struct tally *tally, const struct match *match, double grain)
{
  SCOPED (measurements) measurements;
  measurements_init (&measurements, match);
  infer_counts (tally, match->body, &measurements, grain, *match->portion);
}

/* Return the sum of the flows that the matches of FUNCTION give.  Each copy
   was optimised in its own way and lacks other positions, so each is made
   consistent before they are added up.  */
static struct tally
infer_function (struct function_counts *function, double grain,
                double hot_count)
{
  const struct body *body = function->body;
  struct tally trusted = tally_zero (body), rerouted = tally_zero (body);
  ARRAY_FOR_EACH (match, function->matches)
    if (match_is_usable (match) && !match->changed_tests)
      infer_match (&trusted, match, grain);
  ARRAY_FOR_EACH (match, function->matches)
    if (match_is_usable (match) && match->changed_tests)
      {
        struct tally own = tally_zero (body);
        infer_match (&own, match, grain);
        match->invalid_share = reroute_flow (&own, match, &trusted, hot_count);
        tally_absorb (&rerouted, &own, body);
      }
  tally_absorb (&trusted, &rerouted, body);
  return trusted;
}

/* Whether FUNCTION, with the flow TALLY, may now lead to hot code that its low
   counts would make cold.  */
static bool
is_misleading (const struct function_counts *function,
               const struct tally *tally, double hot_count)
{
  ARRAY_FOR_EACH (match, function->matches)
    if (!match->changed_tests)
      return false;
  return tally_largest (tally, function->body) < TEST_HEAT * hot_count;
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
  double grain = unit_grain (unit);
  struct tally tally = infer_function (function, grain, hot_count);
  bool is_useless = is_misleading (function, &tally, hot_count);
  if (is_useless)
    ARRAY_FOR_EACH (match, function->matches)
      match->invalid_share = 1;
  weigh_function (function);
  if (is_useless || function->status == FUNCTION_REWRITTEN)
    {
      function->status = FUNCTION_REWRITTEN;
      tally_release (&tally);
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

  function->blocks = tally.blocks;
  function->edges = tally.edges;
  function->measured = tally.measured;
  if (function->status != FUNCTION_MATCHED)
    allow_for_edits (&tally, function->matches, grain, hot_count);
  /* What one function computes decides the tests of others.  */
  if ((function_is_unverified (function) || unit->verifier.saw_edit)
      && !unit->favors_size)
    warm_slow_code (&tally, function->body, grain, hot_count);
  temper (&tally, function, unit);
}

void
unit_count (struct unit *unit, struct function_counts *functions, size_t n,
            double hot_count, bool sees_other_units)
{
  allot_profile (unit, functions, n);
  for (size_t i = 0; i < n; i++)
    ARRAY_FOR_EACH (match, functions[i].matches)
      verify_match (&unit->verifier, match);
  for (size_t i = 0; i < n; i++)
    if (functions[i].matches)
      count_function (unit, &functions[i], hot_count);
  warm_callees (functions, n);
  raise_rare_entries (unit, functions, n, sees_other_units);
}

void
function_counts_deinit (struct function_counts *function)
{
  free (function->blocks);
  free (function->edges);
  free (function->measured);
  call_counts_deinit (&function->indirect_calls);
  ARRAY_FOR_EACH (match, function->matches)
    match_deinit (match);
  arrfree (function->matches);
}
