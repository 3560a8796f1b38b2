/* How often an inlined call was entered, where no marker tells.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Its first instruction may have been hoisted above the test that leads to it.
   So that counts no more than the instructions that cannot be.  */

#include "converter/correlate/source-entries.h"

#include "common/util/base.h"

#include <sys/param.h>

/* Return the counts of the first instruction of SCOPE.  */
static struct counts
counts_at_start (const struct executed_function *function,
                 const struct source_scope *scope)
{
  const struct machine_function *code = &function->code;
  ptrdiff_t first = machine_instruction_at (code, scope->entry_address);
  ARRAY_FOR_EACH (range, scope->ranges)
    if (first < 0)
      first = machine_instruction_at (code, range->start);
  return first < 0 ? (struct counts){ 0 }
                   : function->blocks[machine_block_of (code, first)];
}

static bool
is_anchored (const struct instruction *insn)
{
  return insn->stores || instruction_is_call (insn)
         || insn->control == CONTROL_CONDITIONAL;
}

/* The blocks with an anchored instruction of a scope, or of one within it.  */
struct anchors
{
  uint32_t end; /* After the last of them; 0 if there is none.  */
  struct counts total;
};

static struct anchors *
find_anchors (const struct executed_function *function,
              const struct source_map *map)
{
  const struct machine_function *code = &function->code;
  struct anchors *anchors = XCNEWVEC (struct anchors, arrlenu (map->scopes));
  ARRAY_FOR_EACH (insn, code->instructions)
    {
      if (!is_anchored (insn))
        continue;
      uint32_t block = machine_block_of (code, insn - code->instructions);
      for (uint32_t scope = source_map_scope_at (map, insn->address);
           scope != 0 && anchors[scope].end <= block;
           scope = map->scopes[scope].parent)
        {
          anchors[scope].end = block + 1;
          counts_add (&anchors[scope].total, &function->blocks[block]);
        }
    }
  return anchors;
}

struct counts *
estimate_entries (const struct executed_function *function,
                  const struct source_map *map)
{
  AUTO_FREE struct anchors *anchors = find_anchors (function, map);
  struct counts *entries = XCNEWVEC (struct counts, arrlenu (map->scopes));
  for (size_t i = 1; i < arrlenu (map->scopes); i++)
    {
      entries[i] = counts_at_start (function, &map->scopes[i]);
      for (int kind = 0; anchors[i].end && kind < N_EVIDENCES; kind++)
        entries[i].of[kind]
            = MIN (entries[i].of[kind], anchors[i].total.of[kind]);
    }
  return entries;
}
