/* The callees that a profile has for the calls of a body.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/steps.h"

#include "common/profile/contexts.h"
#include "common/util/base.h"

#include <math.h>

void
call_counts_deinit (struct call_counts *calls)
{
  arrfree (calls->items);
}

static void
add_call (struct call_counts *calls, uint32_t statement,
          const struct identity *callee, double count, double unproven)
{
  if (count <= 0)
    return;
  struct call_count call = { statement, *callee, count, 0, unproven };
  arrput (calls->items, call);
}

static int
compare_callees (const void *left, const void *right)
{
  const struct call_count *a = left, *b = right;
  if (a->statement != b->statement)
    return COMPARE (a->statement, b->statement);
  /* Only inlined calls say where their function is defined.  */
  return identity_compare (
      &(struct identity){ .name = a->callee.name, .unit = a->callee.unit },
      &(struct identity){ .name = b->callee.name, .unit = b->callee.unit });
}

static int
compare_heat (const void *left, const void *right)
{
  const struct call_count *a = left, *b = right;
  return a->statement == b->statement && a->count != b->count
             ? COMPARE (b->count, a->count)
             : compare_callees (a, b);
}

void
finish_calls (struct call_counts *calls)
{
  struct call_count *items = calls->items;
  ARRAY_SORT (items, compare_callees);
  size_t n = 0;
  ARRAY_FOR_EACH (call, items)
    if (n > 0 && compare_callees (call, &items[n - 1]) == 0)
      {
        items[n - 1].count += call->count;
        items[n - 1].unproven += call->unproven;
      }
    else
      items[n++] = *call;
  arrsetlen (items, n);
  ARRAY_SORT (items, compare_heat);
  *calls = (struct call_counts){ n, items };

  for (size_t first = 0, end = 0; first < n; first = end)
    {
      double total = 0;
      for (; end < n && items[end].statement == items[first].statement; end++)
        total += items[end].count;
      for (size_t i = first; i < end; i++)
        items[i].total = total;
    }
}

/* Add to CALLS the PORTION of the callees of the indirect call number INDEX of
   MATCH's body; with INLINED_ONLY, only of those that were inlined.  */
static void
add_targets (struct call_counts *calls, const struct match *match,
             uint32_t index, double portion, bool inlined_only)
{
  const struct body_statement *call = &match->body->statements[index];
  const struct frame_match *frame = &match->frames[call->frame];
  struct position at = call->at;
  if (frame->kind != MATCH_EXACT || !match_position (match, call->frame, &at))
    return;

  AUTO_ARRAY struct recorded_call *targets
      = calls_at (match->catalog, frame->instance, at);
  ARRAY_FOR_EACH (target, targets)
    if ((target->inlined || !inlined_only)
        && !match_calls_directly (match, call->frame, call->at,
                                  &target->callee))
      add_call (calls, index, &target->callee, portion * target->count,
                portion * target->unproven);
}

void
add_indirect_calls (struct call_counts *calls, const struct match *match,
                    double portion)
{
  for (uint32_t i = 0; i < match->body->n_statements; i++)
    if (match->body->statements[i].kind == STATEMENT_INDIRECT_CALL)
      add_targets (calls, match, i, portion, false);
}

/* Give each inlined callee in CALLS the total of its statement in ALL, which
   also has the callees that were not inlined.  */
static void
take_totals (struct call_counts *calls, const struct call_counts *all)
{
  for (size_t i = 0, j = 0; i < calls->n; i++)
    {
      struct call_count *call = &calls->items[i];
      while (j < all->n && all->items[j].statement < call->statement)
        j++;
      if (j < all->n && all->items[j].statement == call->statement)
        call->total = fmax (call->total, all->items[j].total);
    }
}

/* Return the record whose inlining FUNCTION should repeat, or null.  Where
   the link had inlined it into another unit, its chosen contexts lie there. */
static const struct catalog_record *
find_model (struct catalog *catalog, const struct declaration *function)
{
  const struct catalog_record *best = catalog_own_profile (catalog, function);
  AUTO_ARRAY const struct catalog_record **found
      = catalog_find (catalog, function);
  ARRAY_FOR_EACH (item, found)
    {
      const struct catalog_record *record = *item;
      if (record->weight > (best ? best->weight : 0)
          && record->instance->kind == INSTANCE_INLINED
          && catalog_is_own_unit (catalog, record->instance->id.source)
          && !catalog_is_own_unit (catalog, record->function->id.source)
          && instance_has_context (record->instance, INSTANCE_CHOSEN))
        best = record;
    }
  return best;
}

void
unit_inlined_calls (struct unit *unit, const struct body *body,
                    struct call_counts *calls)
{
  struct catalog *catalog = &unit->catalog;
  *calls = (struct call_counts){ 0 };
  const struct catalog_record *model
      = find_model (catalog, body->frames[0].function);
  if (!model || !model->instance->inlined)
    return;

  SCOPED (body_outline) outline;
  body_outline_init (&outline, catalog, body);
  SCOPED (match) match;
  match_init (&match, catalog, &outline, model);
  for (uint32_t i = 0; i < body->n_statements; i++)
    {
      const struct body_statement *call = &body->statements[i];
      if (call->kind == STATEMENT_INDIRECT_CALL)
        add_targets (calls, &match, i, 1, true);
      if (!call->callee || match.frames[call->frame].kind != MATCH_EXACT)
        continue;
      const struct instance *inlined
          = match_call (&match, call->frame, call->at, call->callee);
      if (inlined)
        add_call (calls, i, &call->callee->id,
                  instance_entries (catalog, inlined), 0);
    }
  finish_calls (calls);

  SCOPED (call_counts) all = { 0 };
  add_indirect_calls (&all, &match, 1);
  finish_calls (&all);
  take_totals (calls, &all);
}
