/* Counts of machine blocks, edges and calls from branch records.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* A record of N branches holds only N - 1 ranges, so the tally of branches
   runs higher than that of ranges.  All counts are therefore taken from the
   ranges: one that ends at a jump took it, and one that goes on did not.  The
   branches only say how the ranges that end at an indirect jump or call divide
   among its targets, and which of those that start a function entered it.  */

#include "converter/estimate/branch-counts.h"

#include "common/util/base.h"

#include <sys/param.h>

/* What was seen of one instruction.  */
struct traffic
{
  uint64_t ranges_started, ranges_ended;
  uint64_t runs; /* The ranges that hold it.  */
  uint64_t branches_out;
};

struct function_traffic
{
  struct traffic *instructions;
  /* The branches to the function's start, and the loops among them.  */
  uint64_t arrivals, loops;
};

struct counter
{
  struct roster *roster;
  struct map traffic_by_function;
  struct coverage coverage;
};

static struct function_traffic *
traffic_of (struct counter *counter, const struct executed_function *function)
{
  void **slot = map_slot (&counter->traffic_by_function,
                          &function->code.symbol->address, sizeof (uint64_t));
  if (!*slot)
    {
      struct function_traffic *traffic = XCNEW (struct function_traffic);
      traffic->instructions
          = XCNEWVEC (struct traffic, arrlenu (function->code.instructions));
      *slot = traffic;
    }
  return *slot;
}

static struct traffic *
traffic_at (struct counter *counter, struct site site)
{
  return &traffic_of (counter, site.function)->instructions[site.instruction];
}

static void
add_to (uint64_t *sum, uint64_t count)
{
  *sum = saturating_add (*sum, count);
}

/* Return PART / WHOLE of COUNT.  */
static uint64_t
share_of (uint64_t count, uint64_t part, uint64_t whole)
{
  return whole ? ((unsigned __int128)count * part + whole / 2) / whole : 0;
}

/* Like roster_find for the source of a branch.  Some processors name the
   comparison that was fused with the jump.  */
static bool
find_branch (struct roster *roster, uint64_t offset, struct site *site)
{
  if (!roster_find (roster, offset, site))
    return false;
  const struct instruction *code = site->function->code.instructions;
  if (code[site->instruction].control == CONTROL_NEXT
      && site->instruction + 1 < arrlenu (code)
      && code[site->instruction + 1].control == CONTROL_CONDITIONAL)
    site->instruction++;
  return true;
}

static void
tally_range (struct counter *counter, const struct tally_entry *range)
{
  struct site first, last;
  if (!roster_locate (counter->roster, range, EVIDENCE_BRANCH, &first))
    return;
  if (!find_branch (counter->roster, range->to, &last)
      || !sites_run_straight (first, last))
    {
      roster_lose (counter->roster, first.function->code.symbol,
                   DROP_BAD_RANGE, EVIDENCE_BRANCH, range->count);
      return;
    }

  executed_function_credit (first.function, range);
  struct traffic *traffic = traffic_of (counter, first.function)->instructions;
  add_to (&traffic[first.instruction].ranges_started, range->count);
  add_to (&traffic[last.instruction].ranges_ended, range->count);
  counter->coverage.ranges += (double)range->count;
  counter->coverage.instructions
      += (double)range->count * (last.instruction - first.instruction + 1);
}

/* Work out how many ranges hold each of the N instructions of TRAFFIC.  */
static void
count_runs (struct traffic *traffic, size_t n)
{
  uint64_t open = 0;
  for (size_t i = 0; i < n; i++)
    {
      open = MAX (saturating_add (open, traffic[i].ranges_started),
                  traffic[i].ranges_ended);
      traffic[i].runs = open;
      open -= traffic[i].ranges_ended;
    }
}

/* Whether a branch from SOURCE to TARGET is an edge of their function.  */
static bool
is_local_jump (struct site source, struct site target)
{
  enum control control = site_instruction (source)->control;
  return source.function == target.function && control != CONTROL_CALL
         && control != CONTROL_INDIRECT_CALL && control != CONTROL_RETURN;
}

static void
tally_branch (struct counter *counter, const struct tally_entry *branch)
{
  struct site source, target;
  bool has_source = find_branch (counter->roster, branch->from, &source);
  if (has_source)
    add_to (&traffic_at (counter, source)->branches_out, branch->count);
  if (roster_find (counter->roster, branch->to, &target)
      && site_starts_function (target))
    {
      struct function_traffic *traffic = traffic_of (counter, target.function);
      add_to (&traffic->arrivals, branch->count);
      if (has_source && is_local_jump (source, target))
        add_to (&traffic->loops, branch->count);
    }
}

static void
count_indirect_jump (struct site source, struct site target, uint64_t count)
{
  struct executed_function *function = source.function;
  const struct machine_function *code = &function->code;
  uint32_t src = machine_block_of (code, source.instruction);
  uint32_t dest = machine_block_of (code, target.instruction);
  ptrdiff_t edge = machine_taken_edge (code, src, dest);
  if (edge >= 0)
    add_to (&function->edges[edge].of[EVIDENCE_BRANCH], count);
}

/* If BRANCH is indirect, count the edge or the call that it is.  */
static void
count_indirect (struct counter *counter, const struct tally_entry *branch)
{
  struct site source, target;
  if (!find_branch (counter->roster, branch->from, &source)
      || (site_instruction (source)->control != CONTROL_INDIRECT_JUMP
          && site_instruction (source)->control != CONTROL_INDIRECT_CALL)
      || !roster_find (counter->roster, branch->to, &target))
    return;

  const struct traffic *traffic = traffic_at (counter, source);
  uint64_t count
      = share_of (traffic->ranges_ended, branch->count, traffic->branches_out);
  if (is_local_jump (source, target))
    count_indirect_jump (source, target, count);
  else if (count && site_starts_function (target))
    add_to (&executed_call_to (source.function, source.instruction,
                               target.function->code.symbol)
                 ->counts.of[EVIDENCE_BRANCH],
            count);
}

/* Count the blocks of FUNCTION, its direct edges and calls, and its entry.  */
static void
count_direct (struct executed_function *function,
              const struct function_traffic *seen)
{
  const struct machine_function *code = &function->code;
  const struct traffic *traffic = seen->instructions;
  if (!code->blocks)
    return;
  count_runs (seen->instructions, arrlenu (code->instructions));
  ARRAY_FOR_EACH (block, code->blocks)
    function->blocks[block - code->blocks].of[EVIDENCE_BRANCH]
        = traffic[block->first].runs;

  ARRAY_FOR_EACH (edge, code->edges)
    {
      const struct machine_block *src = &code->blocks[edge->src];
      uint32_t last = src->first + src->n_instructions - 1;
      enum control control = code->instructions[last].control;
      uint64_t *count
          = &function->edges[edge - code->edges].of[EVIDENCE_BRANCH];
      if (control == CONTROL_CONDITIONAL)
        *count = edge->taken ? traffic[last].ranges_ended
                             : traffic[last].runs - traffic[last].ranges_ended;
      else if (control != CONTROL_INDIRECT_JUMP)
        *count = traffic[last].runs;
    }

  ARRAY_FOR_EACH (call, function->calls)
    call->counts.of[EVIDENCE_BRANCH] = traffic[call->instruction].ranges_ended;

  uint64_t starts
      = traffic[code->blocks[code->entry_block].first].ranges_started;
  function->entry.of[EVIDENCE_BRANCH]
      = starts - share_of (starts, seen->loops, seen->arrivals);
}

struct coverage
count_branch_records (struct roster *roster,
                      const struct recorded_binary *samples)
{
  struct counter counter = { .roster = roster };
  ARRAY_FOR_EACH (range, samples->ranges)
    tally_range (&counter, range);
  ARRAY_FOR_EACH (branch, samples->branches)
    tally_branch (&counter, branch);
  ARRAY_FOR_EACH (function, roster->functions)
    count_direct (*function, traffic_of (&counter, *function));
  ARRAY_FOR_EACH (branch, samples->branches)
    count_indirect (&counter, branch);

  ARRAY_FOR_EACH (function, roster->functions)
    {
      struct function_traffic *traffic = traffic_of (&counter, *function);
      free (traffic->instructions);
      free (traffic);
    }
  map_deinit (&counter.traffic_by_function);
  return counter.coverage;
}
