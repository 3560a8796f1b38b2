/* What the registers of a function hold, as far as addresses go.  A compiler
   reads a jump table at the same address on every path, so the nearest
   definition that makes sense is as good as all of them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/machine/value.h"

#include "converter/binary/internal.h"

/* The most definitions that one question may look at.  */
#define MAX_STEPS 48

/* The most instructions between a comparison and the load that it guards.  */
#define MAX_CHECK_DISTANCE 32

static bool
writes (const struct effect *effect, place where)
{
  return effect->dest == where
         || (where < N_REGISTER_PLACES && (effect->written >> where & 1));
}

/* A breadth-first walk against the flow of control.  */
struct backward_walk
{
  const struct code_listing *listing;
  place where;
  bool *queued;
  uint32_t *queue;
  size_t next;
};

static void
enqueue (struct backward_walk *walk, uint32_t index)
{
  if (!walk->queued[index])
    arrput (walk->queue, index);
  walk->queued[index] = true;
}

static void
enqueue_predecessors (struct backward_walk *walk, uint32_t index)
{
  if (listing_falls_into (walk->listing, index))
    enqueue (walk, index - 1);
  ARRAY_FOR_EACH (source, walk->listing->links[index].sources)
    enqueue (walk, *source);
}

static struct backward_walk
walk_from (const struct code_listing *listing, uint32_t index, place where)
{
  struct backward_walk walk
      = { .listing = listing,
          .where = where,
          .queued = XCNEWVEC (bool, arrlenu (listing->links)) };
  enqueue_predecessors (&walk, index);
  return walk;
}

static void
backward_walk_deinit (struct backward_walk *walk)
{
  free (walk->queued);
  arrfree (walk->queue);
}

static bool
next_definition (struct backward_walk *walk, uint32_t *index)
{
  while (walk->next < arrlenu (walk->queue))
    {
      *index = walk->queue[walk->next++];
      if (writes (&walk->listing->effects[*index], walk->where))
        return true;
      enqueue_predecessors (walk, *index);
    }
  return false;
}

uint32_t *
definitions_reaching (const struct code_listing *listing, uint32_t index,
                      place where)
{
  SCOPED (backward_walk) walk = walk_from (listing, index, where);
  uint32_t *definitions = NULL;
  for (uint32_t definition; next_definition (&walk, &definition);)
    arrput (definitions, definition);
  return definitions;
}

static bool evaluate (const struct code_listing *listing, uint32_t index,
                      int *steps, struct value *value);

/* Set *VALUE to what WHERE holds before instruction number INDEX.  */
static bool
value_in (const struct code_listing *listing, uint32_t index, place where,
          int *steps, struct value *value)
{
  *value = (struct value){ 0 };
  if (where == NO_PLACE)
    return true;
  SCOPED (backward_walk) walk = walk_from (listing, index, where);
  for (uint32_t at; --*steps > 0 && next_definition (&walk, &at);)
    if (listing->effects[at].dest == where
        && evaluate (listing, at, steps, value))
      return true;
  return false;
}

static bool
evaluate_sum (const struct code_listing *listing, uint32_t index, int *steps,
              struct value *value)
{
  const struct effect *effect = &listing->effects[index];
  struct value base, scaled;
  if (!value_in (listing, index, effect->base, steps, &base)
      || !value_in (listing, index, effect->index, steps, &scaled)
      || (base.table && scaled.table))
    return false;
  scaled.constant <<= effect->shift;
  scaled.shift += effect->shift;
  *value = scaled.table ? scaled : base;
  value->is_signed |= effect->is_signed;
  value->constant = base.constant + scaled.constant + effect->constant;
  return true;
}

/* Return the address that the load number INDEX would read if WHERE were its
   only register, or 0 if that is no constant place in the binary.  */
static uint64_t
table_in (const struct code_listing *listing, uint32_t index, place where,
          int *steps)
{
  struct value value;
  if (!value_in (listing, index, where, steps, &value) || value.table)
    return 0;
  uint64_t table = value.constant + listing->effects[index].constant;
  return binary_section_at (listing->binary, table) ? table : 0;
}

static bool
evaluate_load (const struct code_listing *listing, uint32_t index, int *steps,
               struct value *value)
{
  const struct effect *effect = &listing->effects[index];
  /* A load without an index reads a variable, not a table.  */
  if (!effect->index)
    return false;
  uint64_t table = table_in (listing, index, effect->base, steps);
  /* Without a scale, either register may be the table.  */
  if (!table && effect->shift == 0)
    table = table_in (listing, index, effect->index, steps);
  *value = (struct value){ .table = table,
                           .entry_size = effect->size,
                           .is_signed = effect->is_signed,
                           .load = index };
  return table;
}

static bool
evaluate (const struct code_listing *listing, uint32_t index, int *steps,
          struct value *value)
{
  switch (listing->effects[index].kind)
    {
    case EFFECT_SUM:
      return evaluate_sum (listing, index, steps, value);
    case EFFECT_LOAD:
      return evaluate_load (listing, index, steps, value);
    default:
      return false;
    }
}

bool
value_computed_by (const struct code_listing *listing, uint32_t index,
                   struct value *value)
{
  int steps = MAX_STEPS;
  return evaluate (listing, index, &steps, value);
}

/* Step *INDEX to the only instruction that can come before it.  */
static bool
step_back (const struct code_listing *listing, uint32_t *index)
{
  const uint32_t *sources = listing->links[*index].sources;
  if (arrlen (sources) + listing_falls_into (listing, *index) != 1)
    return false;
  *index = sources ? sources[0] : *index - 1;
  return true;
}

/* Return the limit of a subscript that is compared with, or masked by, the
   constant of EFFECT.  */
static struct table_limit
limit_from (const struct effect *effect)
{
  if (effect->constant >= MAX_TABLE_LENGTH)
    return (struct table_limit){ MAX_TABLE_LENGTH, false };
  return (struct table_limit){ effect->constant + 1,
                               effect->kind == EFFECT_COMPARE };
}

struct table_limit
table_limit_at (const struct code_listing *listing, uint32_t load)
{
  place subscript = listing->effects[load].index;
  bool checked = false;
  uint32_t at = load;
  for (int i = 0; i < MAX_CHECK_DISTANCE && step_back (listing, &at); i++)
    {
      const struct effect *effect = &listing->effects[at];
      const struct instruction *instruction
          = &listing->function->instructions[at];
      if (checked && effect->kind == EFFECT_COMPARE)
        return limit_from (effect);
      if (effect->kind == EFFECT_RANGE_CHECK)
        checked = true;
      else if (instruction->control == CONTROL_CONDITIONAL
               || (checked && instruction->operation == OPERATION_COMPARE))
        break;
      else if (!checked && subscript && writes (effect, subscript))
        {
          if (effect->kind == EFFECT_MASK)
            return limit_from (effect);
          /* A check says nothing of a subscript computed after it.  */
          if (instruction->operation != OPERATION_MOVE)
            break;
          subscript = effect->kind == EFFECT_SUM ? effect->base : NO_PLACE;
        }
    }
  return (struct table_limit){ MAX_TABLE_LENGTH, false };
}
