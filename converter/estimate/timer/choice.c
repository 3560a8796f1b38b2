/* Which timer model suits a recording.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* The samples decide, and not the name of the processor, which most kinds of
   recording lack.  */

#include "converter/estimate/timer/choice.h"

#include "common/util/base.h"
#include "common/util/params.h"

/* An edge has at most this many times the samples of the block before it.  */
#define MAX_EDGE_FACTOR 4

/* The samples on fused jumps, and those that can only have come past one.  */
struct jump_samples
{
  double on, past;
};

static void
add_jump_samples (struct jump_samples *sum,
                  const struct executed_function *function)
{
  const struct machine_function *code = &function->code;
  const double *samples = function->plain_samples;
  size_t n_blocks = arrlenu (code->blocks);
  AUTO_FREE double *totals = XCNEWVEC (double, n_blocks);
  AUTO_FREE double *unexplained = XNEWVEC (double, n_blocks);
  for (uint32_t i = 0; i < n_blocks; i++)
    {
      const struct machine_block *block = &code->blocks[i];
      for (uint32_t k = block->first; k <= block_last (block); k++)
        totals[i] += samples[k];
      unexplained[i] = i == code->entry_block ? 0 : samples[block->first];
      if (ends_in_fused_jump (code, i))
        sum->on += samples[block_last (block)];
    }

  AUTO_FREE bool *is_past = XCNEWVEC (bool, n_blocks);
  ARRAY_FOR_EACH (edge, code->edges)
    if (ends_in_fused_jump (code, edge->src))
      is_past[edge->dest] = true;
    else
      unexplained[edge->dest] -= MAX_EDGE_FACTOR * (totals[edge->src] + 1);
  for (uint32_t i = 0; i < n_blocks; i++)
    if (is_past[i] && unexplained[i] > 0)
      sum->past += unexplained[i];
}

/* Edges that show soon get samples, so having none means that they hide.  */
static bool
fused_jumps_hide_edges (const struct function_table *table)
{
  struct jump_samples sum = { 0 };
  ARRAY_FOR_EACH (function, table->functions)
    if ((*function)->plain_samples)
      add_jump_samples (&sum, *function);
  return params.hidden_edge_ratio * sum.past
         <= sum.on + params.hidden_edge_samples;
}

struct timer_model
choose_timer_model (const struct function_table *table,
                    const struct sample_total *total)
{
  struct timer_model model
      = total->precise && total->unit == PERIOD_INSTRUCTIONS
            ? uniform_timer_model ()
            : default_timer_model;
  model.is_precise = total->precise;
  model.hides_edges = !total->precise && fused_jumps_hide_edges (table);
  return model;
}
