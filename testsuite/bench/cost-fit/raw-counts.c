/* Counts that take the samples at face value, to compare estimates with.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/bench/cost-fit/raw-counts.h"

#include "common/util/base.h"

#include <math.h>

static uint64_t
raw_count (const struct executed_function *function,
           const struct machine_block *block)
{
  double sum = 0;
  for (uint32_t i = block->first; i <= block_last (block); i++)
    sum += function->plain_samples[i];
  return llround (TIMER_COUNT_UNIT * sum / block->n_instructions);
}

static void
count_function (struct executed_function *function)
{
  const struct machine_function *code = &function->code;
  struct counts *blocks = function->blocks;
  ARRAY_FOR_EACH (block, code->blocks)
    blocks[block - code->blocks].of[EVIDENCE_TIMER]
        = raw_count (function, block);
  function->entry.of[EVIDENCE_TIMER]
      = blocks[code->entry_block].of[EVIDENCE_TIMER];

  AUTO_FREE uint32_t *n_ways = XCNEWVEC (uint32_t, arrlenu (code->blocks));
  ARRAY_FOR_EACH (edge, code->edges)
    n_ways[edge->dest]++;
  ARRAY_FOR_EACH (edge, code->edges)
    {
      uint64_t count = blocks[edge->dest].of[EVIDENCE_TIMER];
      const struct machine_edge *other = edge->taken ? edge - 1 : edge + 1;
      /* A side that others reach too gets what the other side leaves.  */
      if (other >= code->edges && other <= &arrlast (code->edges)
          && other->src == edge->src && n_ways[edge->dest] > 1
          && n_ways[other->dest] == 1)
        count = (uint64_t)fmax (
            (double)blocks[edge->src].of[EVIDENCE_TIMER]
                - (double)blocks[other->dest].of[EVIDENCE_TIMER],
            0);
      function->edges[edge - code->edges].of[EVIDENCE_TIMER] = count;
    }
}

void
count_raw_samples (struct function_table *table)
{
  ARRAY_FOR_EACH (function, table->functions)
    if ((*function)->plain_samples)
      count_function (*function);
}
