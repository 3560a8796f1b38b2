/* The recorded values of each instruction.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/value-counts.h"

#include "common/util/base.h"
#include "converter/input/value-record.h"

/* Whether the runs of the jump at SITE, until it falls through, are the trips
   of a loop.  They are not if that has another way back or out.  */
static bool
counts_trips (struct site site)
{
  const struct machine_function *code = &site.function->code;
  const struct instruction *jump = site_instruction (site);
  ptrdiff_t target = machine_instruction_at (code, jump->target);
  if (jump->control != CONTROL_CONDITIONAL || target < 0)
    return false;
  ptrdiff_t edge = machine_taken_edge (code, site.instruction, target);
  return edge >= 0 && code->edges[edge].controls_loop;
}

void
count_values (struct function_table *table,
              const struct recorded_binary *samples)
{
  ARRAY_FOR_EACH (entry, samples->values)
    {
      struct site site;
      enum value_kind kind = value_key_kind (entry->to);
      if (!function_table_find (table, entry->from, &site)
          || (kind == VALUE_TRIPS && !counts_trips (site)))
        continue;
      struct executed_function *function = site.function;
      uint32_t block = machine_block_of (&function->code, site.instruction);
      struct executed_value value
          = { site.instruction, kind, value_key_class (entry->to),
              entry->count, function->blocks[block].of[EVIDENCE_BRANCH] };
      if (value.runs)
        arrput (function->values, value);
    }
}
