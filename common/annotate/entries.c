/* Keep a hot loop hot when the rare call that leads to it got no sample.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* On inlining, GCC scales the callee's counts by those of the call over those
   of the entry.  Where both are below what sampling resolves, that ratio is
   noise, and often zero.  So such entries, and the calls of them, all get the
   count of one sample.  */

#include "common/annotate/unit-private.h"

#include "common/annotate/measure.h"
#include "common/util/base.h"

#include <math.h>

/* How many samples make a function's counts worth keeping.  */
#define MIN_SAMPLES 8

struct raising
{
  struct catalog *catalog;
  double grain;
  bool sees_other_units;
  struct map judged, seldom_entered; /* Sets of declarations.  */
};

static void
add_to_set (struct map *set, const struct declaration *function)
{
  *map_slot_pointer (set, function) = set;
}

static void
judge (struct raising *raising, const struct declaration *function,
       double entries, double busiest)
{
  add_to_set (&raising->judged, function);
  if (entries < raising->grain && busiest >= MIN_SAMPLES * raising->grain)
    add_to_set (&raising->seldom_entered, function);
}

static bool
is_seldom_entered (struct raising *raising, const struct declaration *function)
{
  if (raising->sees_other_units
      && !map_find_pointer (&raising->judged, function))
    {
      const struct listing *own
          = catalog_own_profile (raising->catalog, function);
      judge (raising, function,
             own ? instance_entries (raising->catalog, own->instance) : 0,
             own ? own->weight : 0);
    }
  return map_find_pointer (&raising->seldom_entered, function) != NULL;
}

/* Add AMOUNT to FUNCTION along a shortest path from the block FROM to the
   block TO, or to an exit if that is NO_BLOCK.  FROM itself gets nothing.  */
static void
add_path (struct function_counts *function, uint32_t from, uint32_t to,
          double amount)
{
  const struct body *body = function->body;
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
              function->blocks[block] += amount;
              function->edges[arrivals[block] - body->edges] += amount;
            }
          return;
        }
      for (; edge < end && edge->src == block; edge++)
        if (!arrivals[edge->dest] && edge->dest != from)
          {
            arrivals[edge->dest] = edge;
            arrput (queue, edge->dest);
          }
    }
}

/* Send AMOUNT more through FUNCTION by way of BLOCK.  GCC may work the counts
   out again from the probabilities, so the edges need it too.  */
static void
send_through (struct function_counts *function, uint32_t block, double amount)
{
  function->blocks[0] += amount;
  add_path (function, 0, block, amount);
  add_path (function, block, NO_BLOCK, amount);
}

/* Raise what FUNCTION needs raised.  Return whether that makes it seldom
   entered itself, so that its callers need another look.  */
static bool
raise_calls (struct raising *raising, struct function_counts *function)
{
  const struct body *body = function->body;
  double *blocks = function->blocks;
  bool leads_on = false;
  bool is_rare = !blocks || blocks[0] < raising->grain;
  for (size_t i = 0; i < body->n_statements; i++)
    {
      const struct body_statement *call = &body->statements[i];
      if (!call->callee || (blocks && blocks[call->place] > raising->grain)
          || !is_seldom_entered (raising, call->callee))
        continue;
      leads_on = true;
      if (blocks && blocks[call->place] < raising->grain / 2)
        send_through (function, call->place,
                      raising->grain - blocks[call->place]);
    }

  const struct declaration *self = body->frames[0].function;
  bool changed = !is_seldom_entered (raising, self);
  if (changed && !(leads_on && is_rare))
    return false;
  add_to_set (&raising->seldom_entered, self);
  if (!blocks && function->status == FUNCTION_UNSAMPLED)
    function->status = FUNCTION_UNKNOWN;
  else if (blocks && blocks[0] < raising->grain / 2)
    send_through (function, find_busiest_block (function),
                  raising->grain - blocks[0]);
  return changed;
}

void
raise_rare_entries (struct unit *unit, struct function_counts *functions,
                    size_t n, bool sees_other_units)
{
  struct raising raising = { .catalog = &unit->catalog,
                             .grain = unit_grain (unit),
                             .sees_other_units = sees_other_units };
  for (const struct function_counts *function = functions;
       function < functions + n; function++)
    judge (&raising, function->body->frames[0].function,
           function->blocks ? function->blocks[0] : 0,
           busiest_block (function));

  for (bool changed = true; changed;)
    {
      changed = false;
      for (size_t i = 0; i < n; i++)
        changed |= raise_calls (&raising, &functions[i]);
    }
  map_deinit (&raising.judged);
  map_deinit (&raising.seldom_entered);
}
