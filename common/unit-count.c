/* Share out a profile among the functions of a unit, and count their blocks.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/unit-private.h"

#include "common/base.h"
#include "common/infer.h"
#include "common/tune.h"

#include <math.h>

/* Of a function that was inlined more often than this, the lightest copies
   are ignored.  */
#define MAX_MATCHES 64

/* Which function each instance of the profile gives its counts to.  */
struct allotment
{
  struct catalog *catalog;
  struct map by_declaration, by_instance;
};

static struct function_counts **
slot_of (struct map *map, const void *key)
{
  uintptr_t address = (uintptr_t)key;
  return (struct function_counts **)map_slot (map, &address, sizeof address);
}

static void
allot_by_name (struct allotment *allotment, struct function_counts *function)
{
  const struct declaration *declaration = function->body->frames[0].function;
  *slot_of (&allotment->by_declaration, declaration) = function;
  AUTO_ARRAY const struct listing **found
      = catalog_find (allotment->catalog, declaration);
  ARRAY_FOR_EACH (listing, found)
    {
      const struct instance *instance = (*listing)->instance;
      struct function_counts **owner
          = slot_of (&allotment->by_instance, instance);
      /* The variants of a constructor share a key.  */
      if (!*owner || instance->id.name == declaration->id.name)
        *owner = function;
      if (instance == (*listing)->function)
        function->status = FUNCTION_UNSAMPLED;
    }
}

/* Take the instances that MATCH uses from their own functions.  A call that
   was inlined and is not now gives its counts to the callee's body.  */
static void
allot_by_context (struct allotment *allotment, const struct match *match)
{
  const struct body *body = match->body;
  for (size_t i = 0; i < body->n_statements; i++)
    {
      const struct body_statement *call = &body->statements[i];
      if (!call->callee || match->frames[call->frame].kind != MATCH_EXACT)
        continue;
      const struct instance *instance
          = match_call (match, call->frame, call->at, call->callee);
      if (instance)
        *slot_of (&allotment->by_instance, instance)
            = *slot_of (&allotment->by_declaration, call->callee);
    }
  for (size_t i = 1; i < body->n_frames; i++)
    if (match->frames[i].kind == MATCH_EXACT)
      *slot_of (&allotment->by_instance, match->frames[i].instance) = NULL;
}

static void
find_matches (struct catalog *catalog, struct function_counts *functions,
              size_t n)
{
  struct allotment allotment = { .catalog = catalog };
  for (size_t i = 0; i < n; i++)
    catalog_load (catalog, functions[i].body->frames[0].function);
  for (size_t i = 0; i < n; i++)
    allot_by_name (&allotment, &functions[i]);

  /* Matching may load more, so the array moves.  */
  for (size_t i = 0; i < arrlenu (catalog->listings); i++)
    {
      const struct listing *listing = catalog->listings[i];
      struct function_counts *owner
          = *slot_of (&allotment.by_instance, listing->instance);
      if (!owner || listing->weight == 0)
        continue;
      struct match *match = arraddnptr (owner->matches, 1);
      match_init (match, catalog, owner->body, listing);
      allot_by_context (&allotment, match);
    }
  map_deinit (&allotment.by_declaration);
  map_deinit (&allotment.by_instance);
}

static int
compare_matches (const void *left, const void *right)
{
  const struct listing *a = ((const struct match *)left)->source;
  const struct listing *b = ((const struct match *)right)->source;
  return a->weight != b->weight ? COMPARE (b->weight, a->weight)
                                : COMPARE (a->rank, b->rank);
}

/* A block without samples is cold only where many were to be expected.
   Elsewhere, lean towards the compiler's guess by a part of a sample.  */
static void
temper (struct tally *tally, const struct body *body, double grain,
        double hot_count)
{
  double busiest = 0;
  for (size_t i = 0; i < body->n_blocks; i++)
    busiest = fmax (busiest, tally->blocks[i]);
  bool zeros_are_sure = hot_count >= TUNE ("SURE", 8) * grain
                        && busiest >= TUNE ("SAMPLED", 50) * grain;
  if (!zeros_are_sure)
    add_guessed_flow (tally, body, TUNE ("PRIOR", 1) * grain);
}

static void
count_function (struct function_counts *function, double grain,
                double hot_count)
{
  const struct body *body = function->body;
  struct tally tally
      = { XCNEWVEC (double, body->n_blocks), XCNEWVEC (double, body->n_edges),
          XNEWVEC (double, body->n_blocks) };
  for (size_t i = 0; i < body->n_blocks; i++)
    tally.measured[i] = -1;

  /* Each copy was optimised in its own way and lacks other positions, so each
     is made consistent before they are added up.  */
  ARRAY_SORT (function->matches, compare_matches);
  for (size_t i = 0; i < arrlenu (function->matches) && i < MAX_MATCHES; i++)
    {
      const struct match *match = &function->matches[i];
      SCOPED (measurements) measurements;
      measurements_init (&measurements, match);
      infer_counts (&tally, body, &measurements, grain);
      add_indirect_calls (&function->indirect_calls, match);
      add_weight (&function->weight, match);
      uint64_t run = match->source->function->first_run;
      if (run && (!function->first_run || run < function->first_run))
        function->first_run = run;
    }
  finish_calls (&function->indirect_calls);
  temper (&tally, body, grain, hot_count);

  function->status = FUNCTION_MATCHED;
  function->blocks = tally.blocks;
  function->edges = tally.edges;
  function->measured = tally.measured;
}

void
unit_count (struct unit *unit, struct function_counts *functions, size_t n,
            double hot_count)
{
  find_matches (&unit->catalog, functions, n);
  for (size_t i = 0; i < n; i++)
    if (functions[i].matches)
      count_function (&functions[i], unit_grain (unit), hot_count);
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
