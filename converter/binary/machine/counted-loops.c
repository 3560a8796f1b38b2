/* Finding the loops that always run the same number of times.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* A compiler that knows the trips of a loop gives it one form: a register
   moves by a constant until it equals a bound.  Only the low 32 bits of values
   are followed, so that the width of an operation does not matter.  */

#include "converter/binary/machine/listing.h"

#include "common/util/base.h"

/* The most blocks that a value is followed back through.  */
#define MAX_DISTANCE 16

#define NO_INSTRUCTION UINT32_MAX

struct loop_finder
{
  const struct code_listing *listing;
  struct machine_function *code;
  struct dominance dominance;
};

/* OFFSET plus what WHERE holds before instruction number BEFORE.  */
struct offset_value
{
  place where; /* NO_PLACE for a constant.  */
  uint32_t before, offset;
};

static bool
is_register (place where)
{
  return where != NO_PLACE && where < N_REGISTER_PLACES;
}

static bool
writes (const struct loop_finder *finder, uint32_t index, place where)
{
  return finder->listing->effects[index].written >> where & 1;
}

/* If EFFECT adds a constant to at most one register, set *SOURCE to that.  */
static bool
adds_constant (const struct effect *effect, place *source)
{
  *source = effect->kind == EFFECT_STEP ? effect->dest
            : effect->base              ? effect->base
                                        : effect->index;
  if (effect->kind == EFFECT_SUM)
    return !(effect->base && effect->index) && !effect->shift
           && *source < N_REGISTER_PLACES;
  return effect->kind == EFFECT_STEP || effect->kind == EFFECT_CLEAR;
}

/* Return, as an stb array, the instructions of BLOCKS that write WHERE.  */
static uint32_t *
writers_in (const struct loop_finder *finder, const uint32_t *blocks,
            place where)
{
  uint32_t *writers = NULL;
  ARRAY_FOR_EACH (block, blocks)
    {
      const struct machine_block *extent = &finder->code->blocks[*block];
      for (uint32_t i = extent->first; i <= block_last (extent); i++)
        if (writes (finder, i, where))
          arrput (writers, i);
    }
  return writers;
}

/* Return, as an stb array, the blocks that may run after TOP and before BLOCK,
   which TOP dominates.  */
static uint32_t *
blocks_between (const struct dominance *dominance, uint32_t top,
                uint32_t block)
{
  AUTO_FREE bool *is_listed = XCNEWVEC (bool, arrlenu (dominance->blocks));
  is_listed[top] = true;
  uint32_t *blocks = NULL;
  for (size_t next = 0;; block = blocks[next++])
    {
      ARRAY_FOR_EACH (pred, dominance->blocks[block].predecessors)
        if (!is_listed[*pred])
          {
            is_listed[*pred] = true;
            arrput (blocks, *pred);
          }
      if (next == arrlenu (blocks))
        return blocks;
    }
}

/* Whether WHERE starts BLOCK as it ended the block's dominator.  */
static bool
is_kept_from_dominator (const struct loop_finder *finder, uint32_t block,
                        place where)
{
  uint32_t dominator = finder->dominance.blocks[block].dominator;
  if (dominator == NO_BLOCK)
    return false;
  AUTO_ARRAY uint32_t *between
      = blocks_between (&finder->dominance, dominator, block);
  AUTO_ARRAY uint32_t *writers = writers_in (finder, between, where);
  return !writers;
}

/* Follow VALUE back to the start of BLOCK.  Return false if it ends there.  */
static bool
follow_in_block (const struct loop_finder *finder, uint32_t block,
                 struct offset_value *value)
{
  for (; value->before > finder->code->blocks[block].first; value->before--)
    {
      const struct effect *effect
          = &finder->listing->effects[value->before - 1];
      place source;
      if (!writes (finder, value->before - 1, value->where))
        continue;
      if (effect->dest != value->where || !adds_constant (effect, &source))
        return false;
      value->offset += effect->constant;
      value->where = source;
      if (source == NO_PLACE)
        return false;
    }
  return true;
}

/* Return what the register WHERE holds at the end of BLOCK.  */
static struct offset_value
value_after (const struct loop_finder *finder, uint32_t block, place where)
{
  struct offset_value value = { .where = where };
  for (int distance = 0; distance < MAX_DISTANCE; distance++)
    {
      value.before = block_last (&finder->code->blocks[block]) + 1;
      if (!follow_in_block (finder, block, &value)
          || !is_kept_from_dominator (finder, block, value.where))
        break;
      block = finder->dominance.blocks[block].dominator;
    }
  return value;
}

/* A loop that is entered from one block, and tested at its end.  */
struct simple_loop
{
  uint32_t preheader, header, latch;
  uint32_t *blocks; /* An stb array.  */
  uint32_t test;    /* The instruction that sets the flags for the latch.  */
};

static void
simple_loop_deinit (struct simple_loop *loop)
{
  arrfree (loop->blocks);
}

/* Set *STEP to what each trip of LOOP adds to COUNTER, and *START to what that
   is at the first test, less its value on entry.  */
static bool
find_step (const struct loop_finder *finder, const struct simple_loop *loop,
           place counter, int32_t *step, int32_t *start)
{
  AUTO_ARRAY uint32_t *writers = writers_in (finder, loop->blocks, counter);
  if (arrlen (writers) != 1)
    return false;
  const struct effect *effect = &finder->listing->effects[*writers];
  uint32_t block = machine_block_of (finder->code, *writers);
  place source;
  *step = effect->advanced == counter ? effect->advance
          : effect->dest == counter && adds_constant (effect, &source)
                  && source == counter
              ? (int32_t)effect->constant
              : 0;
  *start = block == loop->latch && *writers > loop->test ? 0 : *step;
  return *step != 0 && finder->dominance.blocks[block].loop == loop->header
         && dominates (&finder->dominance, block, loop->latch);
}

/* Return the trips of LOOP until COUNTER equals the register LIMIT, if any,
   plus OFFSET; or 0 if they are not constant.  */
static uint32_t
trips_until (const struct loop_finder *finder, const struct simple_loop *loop,
             place counter, place limit, uint32_t offset)
{
  int32_t step, start;
  if (!is_register (counter)
      || !find_step (finder, loop, counter, &step, &start))
    return 0;
  struct offset_value last = { 0 };
  if (limit != NO_PLACE)
    {
      AUTO_ARRAY uint32_t *writers = writers_in (finder, loop->blocks, limit);
      if (writers)
        return 0;
      last = value_after (finder, loop->preheader, limit);
    }
  struct offset_value first = value_after (finder, loop->preheader, counter);
  if (first.where != last.where
      || (first.where != NO_PLACE && first.before != last.before))
    return 0;
  int64_t distance = (int32_t)(last.offset + offset - first.offset - start);
  return distance % step == 0 && distance / step > 0 ? distance / step + 1 : 0;
}

static uint32_t
trips_of (const struct loop_finder *finder, const struct simple_loop *loop)
{
  const struct effect *test = &finder->listing->effects[loop->test];
  switch (test->kind)
    {
    case EFFECT_COMPARE:
      return trips_until (finder, loop, test->base, NO_PLACE, test->constant);
    case EFFECT_COMPARE_PLACES:
      return trips_until (finder, loop, test->base, test->index, 0)
             + trips_until (finder, loop, test->index, test->base, 0);
    default:
      return trips_until (finder, loop, test->dest, NO_PLACE, 0);
    }
}

/* Return the instruction that EDGE is followed for, if that is when its result
   is not zero; else NO_INSTRUCTION.  */
static uint32_t
inequality_of (const struct loop_finder *finder,
               const struct machine_edge *edge)
{
  const struct machine_block *block = &finder->code->blocks[edge->src];
  const struct effect *effects = finder->listing->effects;
  if (effects[block_last (block)].kind
      == (edge->taken ? EFFECT_IF_UNEQUAL : EFFECT_IF_EQUAL))
    for (uint32_t i = block_last (block); i-- > block->first;)
      if (effects[i].sets_flags)
        return i;
  return NO_INSTRUCTION;
}

/* Return the only block besides the latch that leads to LOOP, or NO_BLOCK.  */
static uint32_t
preheader_of (const struct loop_finder *finder, const struct simple_loop *loop)
{
  const uint32_t *preds = finder->dominance.blocks[loop->header].predecessors;
  return arrlen (preds) != 2 || loop->header == finder->code->entry_block
             ? NO_BLOCK
             : preds[preds[0] == loop->latch];
}

static bool
has_one_latch (const struct dominance *dominance,
               const struct simple_loop *loop)
{
  ARRAY_FOR_EACH (pred, dominance->blocks[loop->header].predecessors)
    if (*pred != loop->latch && dominates (dominance, loop->header, *pred))
      return false;
  return true;
}

/* Whether only its latch leaves LOOP, but to end the program or to throw.  */
static bool
has_one_exit (const struct loop_finder *finder, const struct simple_loop *loop)
{
  const struct machine_function *code = finder->code;
  ARRAY_FOR_EACH (block, loop->blocks)
    {
      if (code->blocks[*block].may_leave
          || last_instruction (code, *block)->control == CONTROL_INDIRECT_JUMP)
        return false;
      ARRAY_FOR_EACH (next, finder->dominance.blocks[*block].successors)
        if (*block != loop->latch
            && !is_in_loop (&finder->dominance, *next, loop->header)
            && !is_dead_end (code, *next))
          return false;
    }
  return true;
}

static void
examine_edge (const struct loop_finder *finder, struct machine_edge *edge)
{
  const struct dominance *dominance = &finder->dominance;
  SCOPED (simple_loop)
  loop = { .header = edge->dest, .latch = edge->src };
  if (!dominates (dominance, loop.header, loop.latch)
      || dominance->blocks[loop.latch].loop != loop.header
      || !has_one_latch (dominance, &loop))
    return;
  for (uint32_t block = 0; block < arrlenu (dominance->blocks); block++)
    if (is_in_loop (dominance, block, loop.header))
      arrput (loop.blocks, block);
  edge->controls_loop = has_one_exit (finder, &loop);
  loop.test = inequality_of (finder, edge);
  loop.preheader = preheader_of (finder, &loop);
  if (edge->controls_loop && loop.test != NO_INSTRUCTION
      && loop.preheader != NO_BLOCK)
    edge->trips = trips_of (finder, &loop);
}

void
find_counted_loops (const struct code_listing *listing)
{
  struct loop_finder finder
      = { .listing = listing, .code = listing->function };
  bool goes_back = false;
  ARRAY_FOR_EACH (edge, finder.code->edges)
    goes_back |= edge->dest <= edge->src;
  if (!goes_back)
    return;
  machine_dominance_init (&finder.dominance, finder.code);
  ARRAY_FOR_EACH (edge, finder.code->edges)
    examine_edge (&finder, edge);
  dominance_deinit (&finder.dominance);
}
