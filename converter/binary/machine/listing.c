/* The instructions and control-flow graph of one function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/machine/machine.h"

#include "converter/binary/internal.h"
#include "converter/binary/machine/listing.h"
#include "converter/binary/machine/no-return.h"

static void
listing_deinit (struct listing *listing)
{
  ARRAY_FOR_EACH (links, listing->links)
    {
      arrfree (links->targets);
      arrfree (links->sources);
    }
  arrfree (listing->links);
  arrfree (listing->effects);
}

void
listing_add_jump (struct listing *listing, uint32_t from, uint32_t to)
{
  arrput (listing->links[from].targets, to);
  arrput (listing->links[to].sources, from);
}

/* Say where control goes after INSTRUCTION, other than by a jump.  IS_LAST
   means that nothing follows it in its part of the function.  */
static struct links
plain_links (const struct binary *binary, struct instruction *instruction,
             const struct effect *effect, bool is_last)
{
  switch (instruction->control)
    {
    case CONTROL_JUMP:
    case CONTROL_INDIRECT_JUMP:
      return (struct links){ 0 };
    case CONTROL_RETURN:
    case CONTROL_TRAP:
      return (struct links){ .may_leave = true };
    case CONTROL_CALL:
    case CONTROL_INDIRECT_CALL:
      instruction->never_returns
          = is_last || call_never_returns (binary, instruction, effect);
      break;
    default:
      break;
    }
  bool stops = is_last || instruction->never_returns;
  return (struct links){ .continues = !stops, .may_leave = stops };
}

static void
decode_part (struct listing *listing, const struct symbol *part)
{
  uint64_t end = part->address + part->size;
  for (uint64_t at = part->address; at < end;)
    {
      struct instruction *instruction
          = arraddnptr (listing->function->instructions, 1);
      struct effect *effect = arraddnptr (listing->effects, 1);
      at = decode_at (listing->binary, at, end, instruction, effect);
      struct links links
          = plain_links (listing->binary, instruction, effect, at >= end);
      arrput (listing->links, links);
    }
}

static void
link_direct_jumps (struct listing *listing)
{
  const struct machine_function *function = listing->function;
  for (uint32_t i = 0; i < arrlenu (function->instructions); i++)
    {
      const struct instruction *jump = &function->instructions[i];
      if (jump->control != CONTROL_JUMP
          && jump->control != CONTROL_CONDITIONAL)
        continue;
      ptrdiff_t target = machine_instruction_at (function, jump->target);
      if (target >= 0)
        listing_add_jump (listing, i, target);
      else
        listing->links[i].may_leave = true;
    }
}

/* Mark the filler that nothing reaches, so far as jumps are known.  */
static void
mark_padding (struct listing *listing, uint32_t entry)
{
  for (uint32_t i = 0; i < arrlenu (listing->links); i++)
    listing->links[i].padding = listing->effects[i].kind == EFFECT_FILLER
                                && i != entry && !listing->links[i].sources
                                && !listing_falls_into (listing, i);
}

/* Return, for each instruction, whether it starts a block.  */
static bool *
find_leaders (const struct listing *listing, const uint64_t *seen_targets)
{
  const struct machine_function *function = listing->function;
  const struct links *links = listing->links;
  bool *leaders = XCNEWVEC (bool, arrlenu (links));
  for (size_t i = 0; i < arrlenu (links); i++)
    leaders[i]
        = i == 0 || links[i].sources || !links[i - 1].continues
          || function->instructions[i - 1].control == CONTROL_CONDITIONAL
          || links[i].padding != links[i - 1].padding;
  ARRAY_FOR_EACH (address, seen_targets)
    {
      ptrdiff_t target = machine_instruction_at (function, *address);
      if (target >= 0)
        leaders[target] = true;
    }
  return leaders;
}

static void
make_blocks (const struct listing *listing, const bool *leaders,
             uint32_t entry)
{
  struct machine_function *function = listing->function;
  for (uint32_t i = 0; i < arrlenu (listing->links); i++)
    {
      const struct links *links = &listing->links[i];
      if (leaders[i])
        {
          bool reached = i == entry || links->sources
                         || listing_falls_into (listing, i);
          struct machine_block block
              = { .first = i,
                  .padding = links->padding,
                  .landing_pad = !reached && !links->padding };
          arrput (function->blocks, block);
        }
      struct machine_block *block = &arrlast (function->blocks);
      block->n_instructions++;
      block->may_leave = links->may_leave && !links->padding;
    }
  function->entry_block = machine_block_of (function, entry);
}

static void
make_edges (const struct listing *listing)
{
  struct machine_function *function = listing->function;
  for (uint32_t src = 0; src < arrlenu (function->blocks); src++)
    {
      const struct machine_block *block = &function->blocks[src];
      const struct links *last
          = &listing->links[block->first + block->n_instructions - 1];
      if (last->continues && !block->padding)
        arrput (function->edges,
                ((struct machine_edge){ src, src + 1, false }));
      ARRAY_FOR_EACH (target, last->targets)
        {
          uint32_t dest = machine_block_of (function, *target);
          arrput (function->edges, ((struct machine_edge){ src, dest, true }));
        }
    }
}

static void
number_stretches (struct instruction *code)
{
  for (size_t i = 1; i < arrlenu (code); i++)
    {
      const struct instruction *before = &code[i - 1];
      bool runs_on = (before->control == CONTROL_NEXT
                      || before->control == CONTROL_CONDITIONAL)
                     && before->address + before->size == code[i].address;
      code[i].stretch = before->stretch + !runs_on;
    }
}

void
machine_function_init (struct machine_function *function,
                       const struct binary *binary,
                       const struct symbol *symbol,
                       const uint64_t *seen_targets)
{
  *function = (struct machine_function){ .symbol = symbol };
  SCOPED (listing) listing = { .binary = binary, .function = function };
  const struct symbol *cold = symbol->cold_part;
  if (cold && cold->address < symbol->address)
    decode_part (&listing, cold);
  uint32_t entry = arrlenu (function->instructions);
  decode_part (&listing, symbol);
  if (cold && cold->address > symbol->address)
    decode_part (&listing, cold);

  number_stretches (function->instructions);
  link_direct_jumps (&listing);
  mark_padding (&listing, entry);
  resolve_indirect_jumps (&listing, seen_targets);
  mark_padding (&listing, entry);

  AUTO_FREE bool *leaders = find_leaders (&listing, seen_targets);
  make_blocks (&listing, leaders, entry);
  make_edges (&listing);
}

void
machine_function_deinit (struct machine_function *function)
{
  arrfree (function->instructions);
  arrfree (function->blocks);
  arrfree (function->edges);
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

static int
compare_index_to_block (const void *key, const void *element)
{
  uint32_t index = *(const uint32_t *)key;
  const struct machine_block *block = element;
  return index < block->first ? -1
                              : index - block->first >= block->n_instructions;
}

uint32_t
machine_block_of (const struct machine_function *function, uint32_t index)
{
  const struct machine_block *block
      = bsearch (&index, function->blocks, arrlenu (function->blocks),
                 sizeof *block, compare_index_to_block);
  return block - function->blocks;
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
