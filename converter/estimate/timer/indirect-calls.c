/* Guessing the targets of indirect calls, which plain samples do not show.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* The entries of a function that its direct calls do not explain came from
   indirect ones.  A virtual call can reach only the functions in its slot, so
   each slot is a pool of calls and entries, and all else is one more.  Where a
   call and a function both have a large share of their pool, they can hardly
   have avoided each other.  */

#include "converter/estimate/timer/indirect-calls.h"

#include "common/util/base.h"
#include "common/util/params.h"

#include <math.h>

struct indirect_call
{
  struct site site;
  double count;
};

struct pool_target
{
  const struct symbol *symbol;
  double count;
};

/* The arrays are stb arrays.  */
struct pool
{
  struct indirect_call *calls;
  struct pool_target *candidates;
  double total_calls, total_entries;
};

/* What is known of the calls to one symbol.  */
struct callee
{
  double direct_calls;
  int pool; /* Its slot, counted from NOT_VIRTUAL.  */
};

struct guesser
{
  struct function_table *table;
  struct callee *callees; /* One for each symbol.  */
  struct pool *pools;     /* An stb array.  */
};

static struct callee *
callee_of (const struct guesser *guesser, const struct symbol *symbol)
{
  return &guesser->callees[symbol - binary_symbols (guesser->table->binary)];
}

static double
timer_count (const struct counts *counts)
{
  return (double)counts->of[EVIDENCE_TIMER];
}

static void
pool_call (struct guesser *guesser, struct site site, double count)
{
  int slot = virtual_call_slot (guesser->table->binary, &site.function->code,
                                site.instruction);
  /* C calls through tables of its own, which look the same.  */
  if (slot - NOT_VIRTUAL >= arrlen (guesser->pools))
    slot = NOT_VIRTUAL;
  struct pool *pool = &guesser->pools[slot - NOT_VIRTUAL];
  arrput (pool->calls, ((struct indirect_call){ site, count }));
  pool->total_calls += count;
}

static void
note_calls (struct guesser *guesser, struct executed_function *function)
{
  const struct machine_function *code = &function->code;
  ARRAY_FOR_EACH (call, function->calls)
    callee_of (guesser, call->callee)->direct_calls
        += timer_count (&call->counts);

  ARRAY_FOR_EACH (block, code->blocks)
    {
      double count = timer_count (&function->blocks[block - code->blocks]);
      for (uint32_t i = block->first; count > 0 && i <= block_last (block);
           i++)
        if (code->instructions[i].control == CONTROL_INDIRECT_CALL
            || (code->instructions[i].control == CONTROL_INDIRECT_JUMP
                && block->may_leave))
          pool_call (guesser, (struct site){ function, i }, count);
    }
}

static void
note_entries (struct guesser *guesser,
              const struct executed_function *function)
{
  const struct callee *callee = callee_of (guesser, function->code.symbol);
  double entries = timer_count (&function->entry);
  if (entries <= params.count_noise_factor * callee->direct_calls)
    return;
  struct pool *pool = &guesser->pools[callee->pool];
  struct pool_target candidate
      = { function->code.symbol, entries - callee->direct_calls };
  arrput (pool->candidates, candidate);
  pool->total_entries += candidate.count;
}

/* Guess that CALL goes to TARGET, which has SHARE of the pool's entries, as
   often as the pool's other CALLS do.  What those leave over is sure, and of
   the rest the more, the larger SHARE is.  */
static void
guess_target (const struct indirect_call *call,
              const struct pool_target *target, double share, double calls)
{
  struct counts *counts
      = &executed_call_to (call->site.function, call->site.instruction,
                           target->symbol)
             ->counts;
  double count = call->count * share;
  double least = fmax (share * calls - (calls - call->count), share * count);
  counts->of[EVIDENCE_TIMER] = llround (count);
  counts->margin = llround (fmax (count - least, 1));
}

static void
match_pool (const struct pool *pool)
{
  /* A gap beyond the noise means that the rest of the calls left the binary,
     or that the rest of the entries came from elsewhere.  */
  double calls = fmax (pool->total_calls,
                       pool->total_entries / params.count_noise_factor);
  double entries = fmax (pool->total_entries,
                         pool->total_calls / params.count_noise_factor);
  ARRAY_FOR_EACH (target, pool->candidates)
    {
      double share = target->count / entries;
      if (share < params.min_pool_target_share)
        continue;
      double least = calls
                     * fmax (params.min_pool_call_share,
                             params.min_pool_joint_share - share);
      /* A count below the unit rests on less than one sample.  */
      ARRAY_FOR_EACH (call, pool->calls)
        if (call->count >= least && call->count * share >= TIMER_COUNT_UNIT)
          guess_target (call, target, share, calls);
    }
}

void
guess_indirect_calls (struct function_table *table,
                      const struct function_pointer *pointers)
{
  AUTO_FREE struct callee *callees
      = XCNEWVEC (struct callee, arrlenu (binary_symbols (table->binary)));
  struct guesser guesser = { .table = table, .callees = callees };
  arrput (guesser.pools, (struct pool){ 0 });
  ARRAY_FOR_EACH (pointer, pointers)
    {
      int pool = pointer->slot - NOT_VIRTUAL;
      while (arrlen (guesser.pools) <= pool)
        arrput (guesser.pools, (struct pool){ 0 });
      struct callee *callee = callee_of (&guesser, pointer->target);
      if (callee->pool == 0)
        callee->pool = pool;
    }

  ARRAY_FOR_EACH (function, table->functions)
    note_calls (&guesser, *function);
  ARRAY_FOR_EACH (function, table->functions)
    note_entries (&guesser, *function);
  ARRAY_FOR_EACH (pool, guesser.pools)
    {
      match_pool (pool);
      arrfree (pool->calls);
      arrfree (pool->candidates);
    }
  arrfree (guesser.pools);
}
