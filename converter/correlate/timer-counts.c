/* Counts of machine blocks, edges and calls from plain samples.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/correlate/timer-counts.h"

#include "common/base.h"
#include "common/flow.h"

/* Turn the samples in FUNCTION's blocks into consistent counts.  */
static void
estimate (struct executed_function *function)
{
  const struct machine_function *code = &function->code;
  AUTO_ARRAY struct flow_edge *edges = NULL;
  AUTO_ARRAY struct flow_wish *wishes = NULL;
  size_t n_blocks = arrlenu (code->blocks);
  uint32_t exit = n_blocks + 1;

  ARRAY_FOR_EACH (edge, code->edges)
    arrput (edges, ((struct flow_edge){ edge->src + 1, edge->dest + 1,
                                        edge->taken ? 1 : 2, 0 }));
  arrput (edges, ((struct flow_edge){ 0, code->entry_block + 1, 1, 0 }));
  for (uint32_t i = 0; i < n_blocks; i++)
    {
      uint32_t length = code->blocks[i].n_instructions;
      double count = (double)function->blocks[i].of[EVIDENCE_TIMER]
                     * TIMER_COUNT_UNIT / (length * CYCLES_PER_INSTRUCTION);
      if (count > FLOW_MAX_COUNT)
        count = FLOW_MAX_COUNT;
      arrput (wishes, ((struct flow_wish){ FLOW_BLOCK, i + 1, (uint64_t)count,
                                           length, length }));
      if (code->blocks[i].may_leave)
        arrput (edges, ((struct flow_edge){ i + 1, exit, 1, 0 }));
    }

  AUTO_FREE uint64_t *counts = XCNEWVEC (uint64_t, n_blocks + 2);
  struct flow_graph graph
      = { n_blocks + 2, arrlenu (edges), n_blocks, counts, edges, wishes };
  flow_infer (&graph);

  function->entry.of[EVIDENCE_TIMER] = counts[0];
  for (size_t i = 0; i < n_blocks; i++)
    function->blocks[i].of[EVIDENCE_TIMER] = counts[i + 1];
  for (size_t i = 0; i < arrlenu (code->edges); i++)
    function->edges[i].of[EVIDENCE_TIMER] = edges[i].count;
  ARRAY_FOR_EACH (call, function->calls)
    {
      enum control control = code->instructions[call->instruction].control;
      if (control == CONTROL_CALL || control == CONTROL_JUMP)
        call->counts.of[EVIDENCE_TIMER]
            = counts[machine_block_of (code, call->instruction) + 1];
    }
}

void
count_timer_samples (struct roster *roster,
                     const struct recorded_binary *samples)
{
  ARRAY_FOR_EACH (address, samples->addresses)
    {
      struct site site;
      if (!roster_locate (roster, address, EVIDENCE_TIMER, &site))
        continue;
      roster_credit (roster, site.function, address, EVIDENCE_TIMER);
      uint32_t block
          = machine_block_of (&site.function->code, site.instruction);
      site.function->blocks[block].of[EVIDENCE_TIMER] += address->count;
    }
  if (samples->addresses)
    ARRAY_FOR_EACH (function, roster->functions)
      if ((*function)->first_run)
        estimate (*function);
}
