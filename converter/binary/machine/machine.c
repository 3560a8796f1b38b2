/* The instructions and control-flow graph of one function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/machine/machine.h"

#include "converter/binary/internal.h"

void
machine_function_deinit (struct machine_function *function)
{
  arrfree (function->instructions);
  arrfree (function->blocks);
  arrfree (function->edges);
}

void
machine_dominance_init (struct dominance *dominance,
                        const struct machine_function *code)
{
  AUTO_ARRAY struct cfg_edge *arcs = NULL;
  ARRAY_FOR_EACH (edge, code->edges)
    arrput (arcs, ((struct cfg_edge){ edge->src, edge->dest }));
  dominance_init (dominance, arrlenu (code->blocks), code->entry_block, arcs);
}

ptrdiff_t
machine_instruction_at (const struct machine_function *function,
                        uint64_t address)
{
  const struct instruction *found
      = LAST_UP_TO (function->instructions, address);
  return found && found->address == address ? found - function->instructions
                                            : -1;
}

ptrdiff_t
machine_recorded_instruction (const struct machine_function *function,
                              uint64_t address)
{
  const struct instruction *found
      = LAST_UP_TO (function->instructions, address);
  return found && address - found->address < (found->patch ? found->size : 1U)
             ? found - function->instructions
             : -1;
}

uint32_t
machine_block_of (const struct machine_function *function, uint32_t index)
{
  const struct machine_block *blocks = function->blocks;
  return PARTITION_POINT (i, arrlenu (blocks),
                          block_last (&blocks[i]) < index);
}

size_t
machine_first_edge_from (const struct machine_function *code, uint32_t src)
{
  return PARTITION_POINT (i, arrlenu (code->edges), code->edges[i].src < src);
}

ptrdiff_t
machine_taken_edge (const struct machine_function *code, uint32_t from,
                    uint32_t to)
{
  uint32_t src = machine_block_of (code, from);
  uint32_t dest = machine_block_of (code, to);
  /* A block's fall-through edge comes first, and the others by DEST.  */
  const struct machine_edge *edges = code->edges;
  size_t index = PARTITION_POINT (
      i, arrlenu (edges),
      edges[i].src != src ? edges[i].src < src
                          : !edges[i].taken || edges[i].dest < dest);
  return index < arrlenu (edges) && edges[index].src == src
                 && edges[index].dest == dest
             ? (ptrdiff_t)index
             : -1;
}
