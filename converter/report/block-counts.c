/* Samples and estimated executions by block, over all kinds of samples.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/block-counts.h"

#include "common/util/base.h"
#include "converter/input/tally.h"

static struct sampled_range **
ranges_of (const struct block_counts *counts, const struct symbol *symbol)
{
  const struct symbol *function = symbol_function (symbol);
  return &counts->ranges[function - binary_symbols (counts->binary)];
}

static void
add_ranges (struct block_counts *counts, const struct tally_entry *entries,
            bool has_branches)
{
  ARRAY_FOR_EACH (entry, entries)
    {
      struct sampled_range seen
          = { .count = entry->count, .has_branches = has_branches };
      if (!binary_address_of_offset (counts->binary, entry->from, &seen.first)
          || !binary_address_of_offset (counts->binary, entry->to, &seen.last))
        continue;
      const struct symbol *symbol
          = binary_symbol_at (counts->binary, seen.first);
      if (symbol)
        arrput (*ranges_of (counts, symbol), seen);
    }
}

static void
add_execution (struct block_counts *counts, struct binary *binary,
               const struct recorded_binary *samples)
{
  SCOPED (recorded_binary) rescaled
      = { .plain = samples->plain, .with_branches = samples->with_branches };
  tally_merge (&rescaled.addresses, samples->addresses);
  tally_merge (&rescaled.ranges, samples->ranges);
  tally_merge (&rescaled.branches, samples->branches);
  tally_merge (&rescaled.values, samples->values);
  recorded_binary_rescale (&rescaled);
  execution_init (arraddnptr (counts->executions, 1), binary, &rescaled);
}

void
block_counts_init (struct block_counts *counts, struct binary *binary,
                   const struct recorded_binary *recorded)
{
  *counts = (struct block_counts){ .binary = binary };
  if (recorded)
    counts->ranges
        = XCNEWVEC (struct sampled_range *, arrlenu (binary_symbols (binary)));
  ARRAY_FOR_EACH (samples, recorded)
    {
      add_ranges (counts, samples->addresses, false);
      add_ranges (counts, samples->ranges, true);
      add_execution (counts, binary, samples);
    }
}

void
block_counts_deinit (struct block_counts *counts)
{
  ARRAY_FOR_EACH (execution, counts->executions)
    execution_deinit (execution);
  arrfree (counts->executions);
  if (counts->ranges)
    for (size_t i = 0; i < arrlenu (binary_symbols (counts->binary)); i++)
      arrfree (counts->ranges[i]);
  free (counts->ranges);
}

static int
compare_symbol_to_function (const void *key, const void *element)
{
  const struct symbol *symbol = key;
  const struct executed_function *function = element;
  return COMPARE (symbol->address, function->code.symbol->address);
}

static const struct executed_function *
find_function (const struct execution *execution, const struct symbol *symbol)
{
  if (!execution->functions)
    return NULL;
  return bsearch (symbol, execution->functions, arrlenu (execution->functions),
                  sizeof *execution->functions, compare_symbol_to_function);
}

bool
block_counts_sampled (const struct block_counts *counts,
                      const struct symbol *symbol)
{
  return counts->ranges && *ranges_of (counts, symbol);
}

uint64_t *
block_counts_starts (const struct block_counts *counts,
                     const struct symbol *function)
{
  uint64_t *starts = NULL;
  ARRAY_FOR_EACH (execution, counts->executions)
    {
      const struct executed_function *ran
          = find_function (execution, function);
      if (ran)
        ARRAY_FOR_EACH (block, ran->code.blocks)
          if (!block->padding && !block->landing_pad)
            arrput (starts, ran->code.instructions[block->first].address);
    }
  return starts;
}

static void
add_executions (const struct execution *execution,
                const struct machine_function *code, struct block_count *count)
{
  const struct executed_function *ran
      = find_function (execution, code->symbol);
  if (!ran)
    return;
  ARRAY_FOR_EACH (block, code->blocks)
    {
      const uint64_t *of
          = ran->blocks[machine_block_of (&ran->code, block->first)].of;
      for (int kind = 0; kind < N_EVIDENCES; kind++)
        count->executions = saturating_add (
            count->executions,
            saturating_multiply (of[kind], execution->totals[kind].scale));
      count++;
    }
}

static void
add_samples (const struct sampled_range *seen,
             const struct machine_function *code, struct block_count *counts)
{
  ptrdiff_t first = machine_instruction_at (code, seen->first);
  ptrdiff_t last = machine_instruction_at (code, seen->last);
  if (first < 0 || last < first)
    return;
  uint32_t end = machine_block_of (code, last) + 1;
  for (uint32_t i = machine_block_of (code, first); i < end; i++)
    if (!seen->has_branches || code->blocks[i].first >= first)
      counts[i].samples = saturating_add (counts[i].samples, seen->count);
}

struct block_count *
block_counts_of (const struct block_counts *counts,
                 const struct machine_function *code)
{
  if (!counts->ranges)
    return NULL;
  struct block_count *result
      = XCNEWVEC (struct block_count, arrlenu (code->blocks));
  ARRAY_FOR_EACH (execution, counts->executions)
    add_executions (execution, code, result);
  ARRAY_FOR_EACH (seen, *ranges_of (counts, code->symbol))
    add_samples (seen, code, result);
  return result;
}
