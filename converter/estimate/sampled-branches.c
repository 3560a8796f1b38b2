/* Counts of machine blocks, edges and calls from samples of single branches.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Every execution of a jump, call or return has the same chance of a sample,
   which says where it went.  So those count their blocks and edges directly,
   and a block that has none ran as often as the edges that lead to it.  */

#include "converter/estimate/branch-counts.h"

#include "common/util/base.h"

/* The samples of one instruction.  */
struct outcomes
{
  uint64_t ran, taken;
};

/* Return those of each instruction of FUNCTION.  */
static struct outcomes *
outcomes_of (struct map *by_function, const struct executed_function *function)
{
  void **slot = map_slot_pointer (by_function, function);
  if (!*slot)
    *slot = XCNEWVEC (struct outcomes, arrlenu (function->code.instructions));
  return *slot;
}

static void
add_to (struct counts *counts, uint64_t count)
{
  counts->of[EVIDENCE_BRANCH]
      = saturating_add (counts->of[EVIDENCE_BRANCH], count);
}

static uint64_t
excess (uint64_t a, uint64_t b)
{
  return a > b ? a - b : 0;
}

static void
tally_address (struct function_table *table, struct map *by_function,
               const struct tally_entry *address)
{
  struct site site;
  if (!function_table_locate (table, address, EVIDENCE_BRANCH, &site))
    return;
  executed_function_credit (site.function, address);
  outcomes_of (by_function, site.function)[site.instruction].ran
      += address->count;
}

static void
tally_taken (struct function_table *table, struct map *by_function,
             const struct tally_entry *branch)
{
  struct site source, target;
  if (!function_table_find (table, branch->from, &source))
    return;
  outcomes_of (by_function, source.function)[source.instruction].taken
      += branch->count;
  if (instruction_is_indirect (site_instruction (source))
      && function_table_find (table, branch->to, &target))
    count_indirect_branch (source, target, branch->count);
}

/* Set *COUNT to the mean of the samples of the branches in BLOCK.  Leave it if
   there are no branches.  */
static void
measure_block (const struct machine_function *code,
               const struct machine_block *block, const struct outcomes *seen,
               uint64_t *count)
{
  uint64_t samples = 0, n_branches = 0;
  for (uint32_t i = block->first; i <= block_last (block); i++)
    if (code->instructions[i].control != CONTROL_NEXT)
      {
        samples += seen[i].ran;
        n_branches++;
      }
  if (n_branches)
    *count = (samples + n_branches - 1) / n_branches;
}

/* Whether EDGE is taken by the branch that ends its source.  */
static bool
leaves_by_branch (const struct machine_function *code,
                  const struct machine_edge *edge)
{
  return edge->taken
         || last_instruction (code, edge->src)->control == CONTROL_CONDITIONAL;
}

/* Count the edges that branches chose, and add each to the block that it leads
   to.  Return how often FUNCTION was left.  */
static uint64_t
count_jumps (struct executed_function *function, const struct outcomes *seen)
{
  const struct machine_function *code = &function->code;
  uint64_t exits = 0;
  ARRAY_FOR_EACH (block, code->blocks)
    if (block->may_leave)
      exits += seen[block_last (block)].ran;
  ARRAY_FOR_EACH (edge, code->edges)
    if (leaves_by_branch (code, edge))
      {
        uint32_t last = block_last (&code->blocks[edge->src]);
        struct counts *counts = &function->edges[edge - code->edges];
        if (!instruction_is_indirect (&code->instructions[last]))
          add_to (counts, edge->taken
                              ? seen[last].taken
                              : excess (seen[last].ran, seen[last].taken));
        uint64_t count = counts->of[EVIDENCE_BRANCH];
        add_to (&function->blocks[edge->dest], count);
        if (code->blocks[edge->src].may_leave)
          exits = excess (exits, count);
      }
  return exits;
}

static void
count_function (struct executed_function *function,
                const struct outcomes *seen)
{
  const struct machine_function *code = &function->code;
  if (!code->blocks)
    return;
  add_to (&function->entry, count_jumps (function, seen));
  counts_add (&function->blocks[code->entry_block], &function->entry);

  /* Control falls only forwards, so each block is complete in its turn.  */
  size_t edge = 0;
  for (uint32_t i = 0; i < arrlenu (code->blocks); i++)
    {
      uint64_t *count = &function->blocks[i].of[EVIDENCE_BRANCH];
      measure_block (code, &code->blocks[i], seen, count);
      for (; edge < arrlenu (code->edges) && code->edges[edge].src == i;
           edge++)
        if (!leaves_by_branch (code, &code->edges[edge]))
          {
            add_to (&function->edges[edge], *count);
            add_to (&function->blocks[code->edges[edge].dest], *count);
          }
    }

  ARRAY_FOR_EACH (call, function->calls)
    if (!instruction_is_indirect (&code->instructions[call->instruction]))
      add_to (&call->counts, seen[call->instruction].taken);
}

void
count_sampled_branches (struct function_table *table,
                        const struct recorded_binary *samples)
{
  SCOPED (map) by_function = { 0 };
  ARRAY_FOR_EACH (address, samples->addresses)
    tally_address (table, &by_function, address);
  ARRAY_FOR_EACH (branch, samples->branches)
    tally_taken (table, &by_function, branch);
  ARRAY_FOR_EACH (function, table->functions)
    {
      AUTO_FREE struct outcomes *seen = outcomes_of (&by_function, *function);
      count_function (*function, seen);
    }
}
