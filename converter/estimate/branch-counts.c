/* Counts of machine blocks, edges and calls from branch records.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* A record of N branches holds only N - 1 ranges, so the tally of branches
   runs higher than that of ranges.  All counts are therefore taken from the
   ranges: one that ends at a jump took it, and one that goes on did not.  The
   branches only say how the ranges that end at an indirect jump or call divide
   among its targets, and which of those that start a function entered it.  */

#include "converter/estimate/branch-counts.h"

#include "common/util/base.h"
#include "converter/binary/machine/patches.h"

#include <sys/param.h>

/* What was seen of one instruction.  */
struct instruction_tally
{
  uint64_t ranges_started, ranges_ended;
  uint64_t runs; /* The ranges that hold it.  */
  uint64_t branches_out;
};

struct function_tally
{
  struct instruction_tally *instructions;
  /* The branches to the function's start, and the loops among them.  */
  uint64_t arrivals, loops;
};

struct counter
{
  struct function_table *table;
  struct map tallies;
  struct coverage coverage;
};

static struct function_tally *
tally_of (struct counter *counter, const struct executed_function *function)
{
  void **slot = map_slot_pointer (&counter->tallies, function);
  if (!*slot)
    {
      struct function_tally *tally = XCNEW (struct function_tally);
      tally->instructions = XCNEWVEC (struct instruction_tally,
                                      arrlenu (function->code.instructions));
      *slot = tally;
    }
  return *slot;
}

static struct instruction_tally *
tally_at (struct counter *counter, struct site site)
{
  return &tally_of (counter, site.function)->instructions[site.instruction];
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

/* Move SITE to the last instruction of its patch.  */
static void
go_to_end_of_patch (struct site *site)
{
  const struct instruction *code = site->function->code.instructions;
  while (site->instruction + 1 < arrlenu (code)
         && code[site->instruction + 1].patch == PATCH_LATER)
    site->instruction++;
}

/* Like function_table_find for the source of a branch.  Some processors name
   the instruction that they fused with the jump.  */
static bool
find_branch (struct function_table *table, uint64_t offset, struct site *site)
{
  if (!function_table_find (table, offset, site))
    return false;
  const struct instruction *code = site->function->code.instructions;
  if (code[site->instruction].patch)
    go_to_end_of_patch (site);
  else if (precedes_conditional (&code[site->instruction],
                                 code + arrlen (code)))
    site->instruction++;
  return true;
}

/* Whether SITE, which was recorded as OFFSET, is past the start of a patch. */
static bool
is_within_patch (const struct function_table *table, struct site site,
                 uint64_t offset)
{
  const struct instruction *insn = site_instruction (site);
  uint64_t address;
  return (insn->patch == PATCH_LATER
          || (insn->patch == PATCH_FIRST
              && binary_address_of_offset (table->binary, offset, &address)
              && address != insn->address));
}

static void
tally_range (struct counter *counter, const struct tally_entry *range)
{
  struct site first, last;
  if (!function_table_locate (counter->table, range, EVIDENCE_BRANCH, &first))
    return;
  bool has_end = find_branch (counter->table, range->to, &last);
  /* A patch may have calls and loops of its own.  It ran only once for all of
     them.  */
  if (has_end && is_within_patch (counter->table, first, range->from))
    {
      go_to_end_of_patch (&first);
      if (first.function == last.function
          && first.instruction == last.instruction)
        {
          executed_function_credit (first.function, range);
          return;
        }
      first.instruction++;
    }
  if (!has_end || !sites_run_straight (first, last))
    {
      function_table_drop (counter->table, first.function->code.symbol,
                           DROP_BAD_RANGE, EVIDENCE_BRANCH, range->count);
      return;
    }

  executed_function_credit (first.function, range);
  struct instruction_tally *tally
      = tally_of (counter, first.function)->instructions;
  add_to (&tally[first.instruction].ranges_started, range->count);
  add_to (&tally[last.instruction].ranges_ended, range->count);
  counter->coverage.ranges += (double)range->count;
  counter->coverage.instructions
      += (double)range->count * (last.instruction - first.instruction + 1);
}

/* Work out how many ranges hold each of the N instructions of TALLY.  */
static void
count_runs (struct instruction_tally *tally, size_t n)
{
  uint64_t open = 0;
  for (size_t i = 0; i < n; i++)
    {
      open = MAX (saturating_add (open, tally[i].ranges_started),
                  tally[i].ranges_ended);
      tally[i].runs = open;
      open -= tally[i].ranges_ended;
    }
}

/* Whether a branch from SOURCE to TARGET is an edge of their function.  */
static bool
is_local_jump (struct site source, struct site target)
{
  const struct instruction *insn = site_instruction (source);
  return source.function == target.function && !instruction_is_call (insn)
         && insn->control != CONTROL_RETURN;
}

static void
tally_branch (struct counter *counter, const struct tally_entry *branch)
{
  struct site source, target;
  bool has_source = find_branch (counter->table, branch->from, &source);
  if (has_source)
    add_to (&tally_at (counter, source)->branches_out, branch->count);
  if (function_table_find (counter->table, branch->to, &target)
      && site_starts_function (target))
    {
      struct function_tally *tally = tally_of (counter, target.function);
      add_to (&tally->arrivals, branch->count);
      if (has_source && is_local_jump (source, target))
        add_to (&tally->loops, branch->count);
    }
}

void
count_indirect_branch (struct site source, struct site target, uint64_t count)
{
  struct executed_function *function = source.function;
  if (is_local_jump (source, target))
    {
      ptrdiff_t edge = machine_taken_edge (&function->code, source.instruction,
                                           target.instruction);
      if (edge >= 0)
        add_to (&function->edges[edge].of[EVIDENCE_BRANCH], count);
    }
  else if (count && site_starts_function (target))
    add_to (&executed_call_to (function, source.instruction,
                               target.function->code.symbol)
                 ->counts.of[EVIDENCE_BRANCH],
            count);
}

/* If BRANCH is indirect, count the edge or the call that it is.  */
static void
count_indirect (struct counter *counter, const struct tally_entry *branch)
{
  struct site source, target;
  if (!find_branch (counter->table, branch->from, &source)
      || !instruction_is_indirect (site_instruction (source))
      || binary_offset_is_thunk (counter->table->binary, branch->to)
      || !function_table_find (counter->table, branch->to, &target))
    return;

  const struct instruction_tally *tally = tally_at (counter, source);
  count_indirect_branch (
      source, target,
      share_of (tally->ranges_ended, branch->count, tally->branches_out));
}

/* The entries of a tally that have one source.  */
struct fan
{
  const struct tally_entry *first;
  size_t n;
  uint64_t total, to_thunks;
};

static struct fan
fan_from (const struct binary *binary, const struct tally_entry *entries,
          uint64_t from)
{
  size_t n = arrlenu (entries);
  size_t first = PARTITION_POINT (i, n, entries[i].from < from);
  struct fan fan = { .first = n ? entries + first : NULL };
  for (; first + fan.n < n && fan.first[fan.n].from == from; fan.n++)
    {
      add_to (&fan.total, fan.first[fan.n].count);
      if (binary_offset_is_thunk (binary, fan.first[fan.n].to))
        add_to (&fan.to_thunks, fan.first[fan.n].count);
    }
  return fan;
}

/* If BRANCH goes into a retpoline, count where it came out of the thunks.  */
static void
count_retpoline (struct counter *counter, const struct tally_entry *branch,
                 const struct recorded_binary *samples)
{
  struct site source, target;
  if (!find_branch (counter->table, branch->from, &source)
      || !site_instruction (source)->has_thunk)
    return;
  const struct binary *binary = counter->table->binary;
  if (branch->to != OFFSET_OUTSIDE
      && !binary_offset_is_thunk (binary, branch->to))
    return;

  struct fan fan = fan_from (binary, samples->retpolines[0], branch->from);
  for (size_t i = 1; i < RETPOLINE_EXITS && fan.to_thunks > fan.total / 2; i++)
    fan = fan_from (binary, samples->retpolines[i], branch->from);
  const struct instruction_tally *tally = tally_at (counter, source);
  uint64_t runs
      = share_of (tally->ranges_ended, branch->count, tally->branches_out);
  for (size_t i = 0; i < fan.n; i++)
    if (!binary_offset_is_thunk (binary, fan.first[i].to)
        && function_table_find (counter->table, fan.first[i].to, &target))
      count_indirect_branch (source, target,
                             share_of (runs, fan.first[i].count, fan.total));
}

/* Count the blocks of FUNCTION, its direct edges and calls, and its entry.  */
static void
count_direct (struct executed_function *function,
              const struct function_tally *seen)
{
  const struct machine_function *code = &function->code;
  const struct instruction_tally *tally = seen->instructions;
  if (!code->blocks)
    return;
  count_runs (seen->instructions, arrlenu (code->instructions));
  ARRAY_FOR_EACH (block, code->blocks)
    function->blocks[block - code->blocks].of[EVIDENCE_BRANCH]
        = tally[block->first].runs;

  ARRAY_FOR_EACH (edge, code->edges)
    {
      uint32_t last = block_last (&code->blocks[edge->src]);
      enum control control = code->instructions[last].control;
      uint64_t *count
          = &function->edges[edge - code->edges].of[EVIDENCE_BRANCH];
      if (control == CONTROL_CONDITIONAL)
        *count = edge->taken ? tally[last].ranges_ended
                             : tally[last].runs - tally[last].ranges_ended;
      else if (control != CONTROL_INDIRECT_JUMP)
        *count = tally[last].runs;
    }

  ARRAY_FOR_EACH (call, function->calls)
    call->counts.of[EVIDENCE_BRANCH] = tally[call->instruction].ranges_ended;

  uint64_t starts
      = tally[code->blocks[code->entry_block].first].ranges_started;
  function->entry.of[EVIDENCE_BRANCH]
      = starts - share_of (starts, seen->loops, seen->arrivals);
}

struct coverage
count_branch_records (struct function_table *table,
                      const struct recorded_binary *samples)
{
  struct counter counter = { .table = table };
  ARRAY_FOR_EACH (range, samples->ranges)
    tally_range (&counter, range);
  ARRAY_FOR_EACH (branch, samples->branches)
    tally_branch (&counter, branch);
  ARRAY_FOR_EACH (function, table->functions)
    count_direct (*function, tally_of (&counter, *function));
  ARRAY_FOR_EACH (branch, samples->branches)
    {
      count_indirect (&counter, branch);
      count_retpoline (&counter, branch, samples);
    }

  ARRAY_FOR_EACH (function, table->functions)
    {
      struct function_tally *tally = tally_of (&counter, *function);
      free (tally->instructions);
      free (tally);
    }
  map_deinit (&counter.tallies);
  return counter.coverage;
}
