/* Which timer model suits a recording.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* The samples decide, and not the name of the processor, which most kinds of
   recording lack.  */

#include "converter/estimate/timer/choice.h"

#include "common/util/base.h"
#include "common/util/params.h"

/* The ways to reach a block, as bits.  */
enum
{
  WAY_FUSED = 1,
  WAY_FUSED_BACK = 2, /* From the end of a loop.  */
  WAY_OTHER = 4
};

/* Return the ways to each block of CODE.  */
static uint8_t *
ways_to_blocks (const struct machine_function *code)
{
  uint8_t *ways = XCNEWVEC (uint8_t, arrlenu (code->blocks));
  ways[code->entry_block] = WAY_OTHER;
  ARRAY_FOR_EACH (edge, code->edges)
    if (ends_in_fused_jump (code, edge->src))
      ways[edge->dest] |= edge->dest > edge->src ? WAY_FUSED : WAY_FUSED_BACK;
    else if (!code->blocks[edge->src].padding)
      ways[edge->dest] |= WAY_OTHER;
  return ways;
}

/* Whether a block with these WAYS is mostly reached from fused jumps.  */
static bool
is_past_fused_jumps (uint8_t ways)
{
  return ways == WAY_FUSED || (ways & WAY_FUSED_BACK);
}

/* Whether BLOCK of CODE ends in a fused jump, and samples past it would be
   counted.  Otherwise the jump could only ever speak for one answer.  */
static bool
is_unbiased_jump (const struct machine_function *code, const uint8_t *ways,
                  uint32_t block)
{
  for (size_t i = machine_first_edge_from (code, block);
       i < arrlenu (code->edges) && code->edges[i].src == block; i++)
    if (!is_past_fused_jumps (ways[code->edges[i].dest]))
      return false;
  return ends_in_fused_jump (code, block) && !code->blocks[block].may_leave;
}

static bool
fused_jumps_hide_edges (struct function_table *table,
                        const struct recorded_binary *samples)
{
  uint64_t on_jumps = 0, past_jumps = 0;
  const struct machine_function *code = NULL;
  AUTO_FREE uint8_t *ways = NULL;
  ARRAY_FOR_EACH (address, samples->addresses)
    {
      struct site site;
      if (!function_table_find (table, address->from, &site))
        continue;
      if (!ways || code != &site.function->code)
        {
          code = &site.function->code;
          free (ways);
          ways = ways_to_blocks (code);
        }
      uint32_t block = machine_block_of (code, site.instruction);
      if (site.instruction == code->blocks[block].first
          && is_past_fused_jumps (ways[block]))
        past_jumps += address->count;
      if (site_instruction (site) == last_instruction (code, block)
          && is_unbiased_jump (code, ways, block))
        on_jumps += address->count;
    }
  return on_jumps
         > params.hidden_edge_ratio * past_jumps + params.hidden_edge_samples;
}

struct timer_model
choose_timer_model (struct function_table *table,
                    const struct recorded_binary *samples)
{
  if (samples->plain.precise)
    return samples->plain.unit == PERIOD_INSTRUCTIONS ? uniform_timer_model ()
                                                      : default_timer_model;
  return fused_jumps_hide_edges (table, samples) ? hidden_edges_timer_model
                                                 : default_timer_model;
}
