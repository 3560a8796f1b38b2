/* Keep a hot loop hot when the rare call that leads to it got no sample.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* On inlining, GCC scales the callee's counts by those of the call over those
   of the entry.  Where both are below what sampling resolves, that ratio is
   noise, and often zero.

   A function is "seldom entered" if its entries are below one sample, and it
   is busy or calls another such function.  Afterwards the entry of each such
   function, and each call of it, count at least half a sample.  */

#include "common/annotate/steps.h"

#include "common/util/base.h"
#include "common/util/params.h"

#include <float.h>

struct entry_fixup
{
  struct catalog *catalog;
  double per_sample;
  bool sees_other_units;
  struct map classified, seldom_entered; /* Sets of declarations.  */
};

static void
add_to_set (struct map *set, const struct declaration *function)
{
  *map_slot_pointer (set, function) = set;
}

static void
classify (struct entry_fixup *fixup, const struct declaration *function,
          double entries, double busiest)
{
  add_to_set (&fixup->classified, function);
  if (entries < fixup->per_sample
      && busiest >= params.min_busy_samples * fixup->per_sample)
    add_to_set (&fixup->seldom_entered, function);
}

static bool
is_seldom_entered (struct entry_fixup *fixup,
                   const struct declaration *function)
{
  if (fixup->sees_other_units
      && !map_find_pointer (&fixup->classified, function))
    {
      const struct catalog_record *own
          = catalog_own_profile (fixup->catalog, function);
      classify (fixup, function,
                own ? instance_entries (fixup->catalog, own->instance) : 0,
                own ? own->weight : 0);
    }
  return map_find_pointer (&fixup->seldom_entered, function) != NULL;
}

/* Add AMOUNT to COUNTS along a shortest path from the block FROM to the
   block TO, or to an exit if that is NO_BLOCK.  FROM itself gets nothing.
   Keep to edges with at least LEAST_GUESS, and return whether that led
   there.  */
static bool
try_path (struct body_counts *counts, uint32_t from, uint32_t to,
          double amount, double least_guess)
{
  const struct body *body = counts->body;
  const struct body_edge *end = body->edges + body->n_edges;
  AUTO_FREE const struct body_edge **arrivals
      = XCNEWVEC (const struct body_edge *, body->n_blocks);
  AUTO_ARRAY uint32_t *queue = NULL;
  arrput (queue, from);
  for (size_t next = 0; next < arrlenu (queue); next++)
    {
      uint32_t block = queue[next];
      const struct body_edge *edge
          = body->edges
            + PARTITION_POINT (i, body->n_edges, body->edges[i].src < block);
      if (to == NO_BLOCK ? edge == end || edge->src != block : block == to)
        {
          for (; block != from; block = arrivals[block]->src)
            {
              counts->blocks[block] += amount;
              counts->edges[arrivals[block] - body->edges] += amount;
            }
          return true;
        }
      for (; edge < end && edge->src == block; edge++)
        if (!arrivals[edge->dest] && edge->dest != from
            && edge->guess >= least_guess)
          {
            arrivals[edge->dest] = edge;
            arrput (queue, edge->dest);
          }
    }
  return false;
}

/* The edges for exceptions and longjmp are shortcuts, but no real way.  */
static void
add_path (struct body_counts *counts, uint32_t from, uint32_t to,
          double amount)
{
  if (!try_path (counts, from, to, amount, DBL_MIN))
    try_path (counts, from, to, amount, 0);
}

/* If BLOCK counts less than half a sample, make that one, by sending more
   through the block VIA.  GCC may work the counts out again from the
   probabilities, so the edges need it too.  */
static void
raise_to_one_sample (const struct entry_fixup *fixup,
                     struct body_counts *counts, uint32_t block, uint32_t via)
{
  if (counts->blocks[block] >= fixup->per_sample / 2)
    return;
  double amount = fixup->per_sample - counts->blocks[block];
  counts->blocks[0] += amount;
  add_path (counts, 0, via, amount);
  add_path (counts, via, NO_BLOCK, amount);
}

/* Raise FUNCTION's rare calls of seldom entered functions.  Return whether it
   has any.  Without counts, all its calls are rare.  */
static bool
raise_rare_calls (struct entry_fixup *fixup, struct function_counts *function)
{
  const double *blocks = function->flow.blocks;
  bool found = false;
  for (size_t i = 0; i < function->body->n_statements; i++)
    {
      const struct body_statement *call = &function->body->statements[i];
      if (!call->callee || (blocks && blocks[call->place] > fixup->per_sample)
          || !is_seldom_entered (fixup, call->callee))
        continue;
      found = true;
      if (blocks)
        raise_to_one_sample (fixup, &function->flow, call->place, call->place);
    }
  return found;
}

/* Raise the entry of the seldom entered FUNCTION.  If it has no counts, it ran
   all the same, so it must not be taken for cold.  */
static void
raise_entry (const struct entry_fixup *fixup, struct function_counts *function)
{
  if (function->flow.blocks)
    raise_to_one_sample (fixup, &function->flow, 0,
                         busiest_block (&function->flow));
  else if (function->status == FUNCTION_UNSAMPLED)
    function->status = FUNCTION_UNKNOWN;
}

/* Return whether FUNCTION turns out to be seldom entered only now, so that its
   callers need another look.  */
static bool
fixup_function (struct entry_fixup *fixup, struct function_counts *function)
{
  const struct declaration *self = function->body->frames[0].function;
  bool was_rare = entry_count (&function->flow) < fixup->per_sample;
  bool has_rare_call = raise_rare_calls (fixup, function);
  bool is_new = was_rare && has_rare_call && !is_seldom_entered (fixup, self);
  if (is_new)
    add_to_set (&fixup->seldom_entered, self);
  if (is_seldom_entered (fixup, self))
    raise_entry (fixup, function);
  return is_new;
}

void
raise_rare_entries (struct unit *unit, struct function_counts *functions,
                    size_t n, bool sees_other_units)
{
  struct entry_fixup fixup = { .catalog = &unit->catalog,
                               .per_sample = count_per_sample (unit),
                               .sees_other_units = sees_other_units };
  for (const struct function_counts *function = functions;
       function < functions + n; function++)
    classify (&fixup, function->body->frames[0].function,
              entry_count (&function->flow), busiest_count (&function->flow));

  for (bool changed = true; changed;)
    {
      changed = false;
      for (size_t i = 0; i < n; i++)
        changed |= fixup_function (&fixup, &functions[i]);
    }
  map_deinit (&fixup.classified);
  map_deinit (&fixup.seldom_entered);
}
