/* The recorded values of each instruction.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/value-counts.h"

#include "common/flow/dominance.h"
#include "common/util/base.h"
#include "converter/input/value-record.h"

/* The dominators of the function that was last asked about.  */
struct loop_finder
{
  const struct machine_function *code;
  struct dominance dominance;
};

static void
loop_finder_deinit (struct loop_finder *finder)
{
  if (finder->code)
    dominance_deinit (&finder->dominance);
}

static const struct dominance *
dominance_of (struct loop_finder *finder, const struct machine_function *code)
{
  if (finder->code != code)
    {
      loop_finder_deinit (finder);
      finder->code = code;
      machine_dominance_init (&finder->dominance, code);
    }
  return &finder->dominance;
}

/* Whether SITE repeats a loop, which not every backward jump does.  */
static bool
is_latch (struct loop_finder *finder, struct site site)
{
  const struct machine_function *code = &site.function->code;
  const struct instruction *jump = site_instruction (site);
  ptrdiff_t target = machine_instruction_at (code, jump->target);
  return (jump->control == CONTROL_CONDITIONAL && target >= 0
          && dominates (dominance_of (finder, code),
                        machine_block_of (code, target),
                        machine_block_of (code, site.instruction)));
}

void
count_values (struct function_table *table,
              const struct recorded_binary *samples)
{
  SCOPED (loop_finder) finder = { 0 };
  ARRAY_FOR_EACH (entry, samples->values)
    {
      struct site site;
      enum value_kind kind = value_key_kind (entry->to);
      if (!function_table_find (table, entry->from, &site)
          || (kind == VALUE_TRIPS && !is_latch (&finder, site)))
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
