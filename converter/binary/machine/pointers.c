/* Pointers to functions: where data holds them, and where code calls them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/machine/pointers.h"

#include "converter/binary/internal.h"
#include "converter/binary/machine/decoder.h"

#define WORD_SIZE sizeof (uint64_t)
#define MAX_SLOTS 4096

/* How far before a call its target is looked for, in instructions.  */
#define MAX_LOOK_BACK 32

/* The slots of a virtual table, which follow two words of header.  */
struct virtual_table
{
  uint64_t address, end;
};

static int
compare_tables (const void *left, const void *right)
{
  const struct virtual_table *a = left, *b = right;
  return a->address != b->address ? COMPARE (a->address, b->address)
                                  : COMPARE (a->end, b->end);
}

static struct virtual_table *
list_virtual_tables (const struct binary *binary)
{
  struct virtual_table *tables = NULL;
  struct symbol_table symbols = fullest_table (binary);
  for (size_t i = 0; i < symbols.count; i++)
    {
      GElf_Sym symbol;
      const char *name = symbol_table_read (&symbols, i, &symbol);
      if (name && starts_with (name, "_ZTV")
          && symbol.st_size < MAX_SLOTS * WORD_SIZE)
        arrput (tables,
                ((struct virtual_table){ symbol.st_value + 2 * WORD_SIZE,
                                         symbol.st_value + symbol.st_size }));
    }
  ARRAY_SORT (tables, compare_tables);
  return tables;
}

static int
slot_at (const struct virtual_table *tables, uint64_t address)
{
  const struct virtual_table *table = LAST_UP_TO (tables, address);
  return table && address < table->end
             ? (int)((address - table->address) / WORD_SIZE)
             : NOT_VIRTUAL;
}

struct function_pointer *
binary_function_pointers (const struct binary *binary)
{
  AUTO_ARRAY struct virtual_table *tables = list_virtual_tables (binary);
  struct function_pointer *pointers = NULL;
  ARRAY_FOR_EACH (section, binary->sections)
    for (uint64_t offset = -section->address % WORD_SIZE;
         !section->is_code && offset + WORD_SIZE <= section->size;
         offset += WORD_SIZE)
      {
        uint64_t word;
        memcpy (&word, section->bytes + offset, sizeof word);
        /* Some linkers leave it to the loader to fill in a pointer.  */
        const struct relocation *relocation
            = word ? NULL
                   : relocation_within (binary, section->address + offset, 1);
        word = relocation ? relocation->target : le64toh (word);
        const struct symbol *target = binary_symbol_at (binary, word);
        if (target && target->address == word)
          arrput (pointers,
                  ((struct function_pointer){
                      target, slot_at (tables, section->address + offset) }));
      }
  return pointers;
}

/* A walk back from an instruction, along one of the ways to it.  */
struct backward_path
{
  const struct binary *binary;
  const struct machine_function *code;
  uint32_t index;
  int steps_left;
  struct effect effect; /* Of instruction number INDEX.  */
};

static void
visit (struct backward_path *path, uint32_t index)
{
  path->index = index;
  path->effect = effect_of (path->binary, &path->code->instructions[index]);
}

static bool
step_back (struct backward_path *path)
{
  const struct machine_function *code = path->code;
  uint32_t block = machine_block_of (code, path->index);
  if (path->steps_left-- == 0)
    return false;
  if (path->index > code->blocks[block].first)
    {
      visit (path, path->index - 1);
      return true;
    }
  ARRAY_FOR_EACH (edge, code->edges)
    if (edge->dest == block)
      {
        visit (path, block_last (&code->blocks[edge->src]));
        return true;
      }
  return false;
}

/* Go back to what last set the base register of the current effect.  */
static bool
follow_base (struct backward_path *path)
{
  place base = path->effect.base;
  if (base == NO_PLACE || base >= N_REGISTER_PLACES)
    return false;
  while (step_back (path))
    if (path->effect.written >> base & 1)
      return true;
  return false;
}

/* Go back through copies to the load of a word at a fixed offset.  */
static bool
find_load (struct backward_path *path)
{
  const struct effect *effect = &path->effect;
  while (effect->kind == EFFECT_SUM && !effect->index && !effect->constant)
    if (!follow_base (path))
      return false;
  return effect->kind == EFFECT_LOAD && effect->size == WORD_SIZE
         && !effect->index;
}

int
virtual_call_slot (const struct binary *binary,
                   const struct machine_function *code, uint32_t index)
{
  struct backward_path path
      = { .binary = binary, .code = code, .steps_left = MAX_LOOK_BACK };
  visit (&path, index);
  if (!find_load (&path))
    return NOT_VIRTUAL;
  uint64_t slot = path.effect.constant / WORD_SIZE;
  /* The table's own address comes from the object.  */
  return slot < MAX_SLOTS && follow_base (&path) && find_load (&path)
             ? (int)slot
             : NOT_VIRTUAL;
}
