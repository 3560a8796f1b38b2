/* Decoding a function, and finding its control-flow graph.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/machine/listing.h"

#include "converter/binary/internal.h"

static void
code_listing_deinit (struct code_listing *listing)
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
listing_add_jump (struct code_listing *listing, uint32_t from, uint32_t to)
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
  enum control control = instruction->control;
  if (control == CONTROL_JUMP || control == CONTROL_INDIRECT_JUMP)
    return (struct links){ 0 };
  if (instruction_is_call (instruction))
    instruction->never_returns
        = is_last || call_never_returns (binary, instruction, effect);
  bool stops = is_last || instruction->never_returns
               || control == CONTROL_RETURN || control == CONTROL_TRAP;
  return (struct links){ .continues = !stops, .may_leave = stops };
}

static void
decode_part (struct code_listing *listing, const struct symbol *part)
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
link_direct_jumps (struct code_listing *listing)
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
mark_padding (struct code_listing *listing, uint32_t entry)
{
  for (uint32_t i = 0; i < arrlenu (listing->links); i++)
    listing->links[i].padding = listing->effects[i].kind == EFFECT_FILLER
                                && i != entry && !listing->links[i].sources
                                && !listing_falls_into (listing, i);
}

/* Return, for each instruction, whether it starts a block.  */
static bool *
find_leaders (const struct code_listing *listing, const uint64_t *seen_targets)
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
make_blocks (const struct code_listing *listing, const bool *leaders,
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
make_edges (const struct code_listing *listing)
{
  struct machine_function *function = listing->function;
  for (uint32_t src = 0; src < arrlenu (function->blocks); src++)
    {
      const struct machine_block *block = &function->blocks[src];
      const struct links *last = &listing->links[block_last (block)];
      if (last->continues && !block->padding)
        arrput (function->edges,
                ((struct machine_edge){ .src = src, .dest = src + 1 }));
      ARRAY_FOR_EACH (target, last->targets)
        {
          uint32_t dest = machine_block_of (function, *target);
          arrput (function->edges,
                  ((struct machine_edge){
                      .src = src, .dest = dest, .taken = true }));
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
  SCOPED (code_listing) listing = { .binary = binary, .function = function };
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
  find_counted_loops (&listing);
}
