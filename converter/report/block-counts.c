/* Samples and estimated executions by block, over all kinds of samples.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/block-counts.h"

#include "common/base.h"

void
block_counts_init (struct block_counts *counts, struct binary *binary,
                   const struct recorded_binary *recorded)
{
  *counts = (struct block_counts){ .binary = binary, .recorded = recorded };
  ARRAY_FOR_EACH (samples, recorded)
    {
      struct execution execution = { 0 };
      execution_init (&execution, binary, samples);
      arrput (counts->executions, execution);
    }
}

void
block_counts_deinit (struct block_counts *counts)
{
  ARRAY_FOR_EACH (execution, counts->executions)
    execution_deinit (execution);
  arrfree (counts->executions);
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
  return bsearch (symbol->hot_part ? symbol->hot_part : symbol,
                  execution->functions, arrlenu (execution->functions),
                  sizeof *execution->functions, compare_symbol_to_function);
}

bool
block_counts_sampled (const struct block_counts *counts,
                      const struct symbol *symbol)
{
  ARRAY_FOR_EACH (execution, counts->executions)
    {
      const struct executed_function *function
          = find_function (execution, symbol);
      if (function && function->samples)
        return true;
    }
  return false;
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
      count->samples += of[EVIDENCE_BRANCH];
      count++;
    }
}

static void
add_samples (const struct binary *binary, const struct tally_entry *addresses,
             const struct machine_function *code, struct block_count *counts)
{
  ARRAY_FOR_EACH (entry, addresses)
    {
      uint64_t address;
      ptrdiff_t index
          = binary_address_of_offset (binary, entry->from, &address)
                ? machine_instruction_at (code, address)
                : -1;
      if (index >= 0)
        counts[machine_block_of (code, index)].samples += entry->count;
    }
}

struct block_count *
block_counts_of (const struct block_counts *counts,
                 const struct machine_function *code)
{
  if (!counts->recorded)
    return NULL;
  struct block_count *result
      = XCNEWVEC (struct block_count, arrlenu (code->blocks));
  ARRAY_FOR_EACH (execution, counts->executions)
    add_executions (execution, code, result);
  ARRAY_FOR_EACH (samples, counts->recorded)
    add_samples (counts->binary, samples->addresses, code, result);
  return result;
}
