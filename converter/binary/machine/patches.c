/* Code that does not run as the file has it.  A recording does not say which
   patches were in force, so an instruction gets the ways out of all of them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/machine/patches.h"

#include "converter/binary/internal.h"

#include <sys/param.h>

/* SIZE bytes at ADDRESS that may be replaced.  */
struct patch_site
{
  uint64_t address, size;
  uint64_t target; /* Where one of its forms jumps to, or 0.  */
};

enum thunk_kind
{
  THUNK_NONE,
  THUNK_RETURN,
  THUNK_INDIRECT,
  THUNK_OPTIONAL /* A call of it may become another call, or none.  */
};

struct thunk
{
  uint64_t address;
  enum thunk_kind kind;
};

/* One of the kernel's tables.  */
struct table
{
  const struct binary *binary;
  uint64_t address, size;
  const unsigned char *bytes;
};

/* The sizes of struct jump_entry and struct paravirt_patch_site.  */
#define JUMP_ENTRY_SIZE 16
#define PARAVIRT_ENTRY_SIZE 16

/* The kernel's RETPOLINE_THUNK_SIZE.  */
#define THUNK_SIZE 32

static enum thunk_kind
thunk_kind_of (const char *name)
{
  if (!name)
    return THUNK_NONE;
  if (ends_with (name, "_return_thunk") || ends_with (name, "_safe_ret"))
    return THUNK_RETURN;
  if (starts_with (name, "__x86_indirect_thunk"))
    return THUNK_INDIRECT;
  /* The hook for tracing, and static calls.  */
  return (strcmp (name, "__fentry__") == 0 || starts_with (name, "__SCT__")
              ? THUNK_OPTIONAL
              : THUNK_NONE);
}

/* The kernel's thunks are labels rather than functions.  */
static struct thunk *
list_thunks (const struct binary *binary)
{
  struct thunk *thunks = NULL;
  struct symbol_table table = fullest_table (binary);
  for (size_t i = 0; i < table.count; i++)
    {
      GElf_Sym symbol;
      enum thunk_kind kind
          = thunk_kind_of (symbol_table_read (&table, i, &symbol));
      if (kind && symbol.st_shndx != SHN_UNDEF)
        arrput (thunks, ((struct thunk){ symbol.st_value, kind }));
    }
  ARRAY_SORT (thunks, compare_addresses);
  return thunks;
}

static struct table
table_at (const struct binary *binary, uint64_t address, uint64_t size)
{
  const unsigned char *bytes = binary_bytes (binary, address, size);
  return (struct table){ binary, address, bytes ? size : 0, bytes };
}

/* Return the section NAME.  In vmlinux it may be part of another.  */
static struct table
table_named (const struct binary *binary, const char *name)
{
  GElf_Shdr header;
  for (Elf_Scn *scn = NULL;
       elf_file_next_section (&binary->program, &scn, &header);)
    if (strcmp (elf_file_section_name (&binary->program, &header), name) == 0)
      return table_at (binary, header.sh_addr, header.sh_size);
  AUTO_FREE char *first = concat ("__start_", name, NULL);
  AUTO_FREE char *after = concat ("__stop_", name, NULL);
  uint64_t start, end;
  return (*name != '.' && binary_address_of_name (binary, first, &start)
                  && binary_address_of_name (binary, after, &end)
              ? table_at (binary, start, end - start)
              : (struct table){ 0 });
}

/* Return where the field at OFFSET in TABLE points.  One of 4 bytes is
   relative to itself, and one of 8 absolute.  */
static uint64_t
pointer_at (const struct table *table, uint64_t offset, size_t size)
{
  uint64_t field = table->address + offset, value = 0;
  if (table->binary->relocatable)
    {
      const struct relocation *relocation
          = relocation_within (table->binary, field, size);
      return relocation ? relocation->target : 0;
    }
  memcpy (&value, table->bytes + offset, size);
  value = le64toh (value);
  return size == sizeof value ? value : field + (int32_t)value;
}

static bool
holds_code (const struct binary *binary, uint64_t address, uint64_t size)
{
  return binary_is_code (binary, address)
         && binary_bytes (binary, address, size);
}

/* Return where the SIZE bytes of code at START jump to, beyond themselves and
   SITE; or 0.  */
static uint64_t
way_out (const struct binary *binary, uint64_t start, uint64_t size,
         const struct patch_site *site)
{
  if (!holds_code (binary, start, size))
    return 0;
  for (uint64_t at = start; at < start + size;)
    {
      struct instruction insn;
      struct effect effect;
      at = decode_unpatched (binary, at, start + size, &insn, &effect);
      if ((insn.control == CONTROL_JUMP || insn.control == CONTROL_CONDITIONAL)
          && insn.target - start > size
          && insn.target - site->address > site->size)
        return insn.target;
    }
  return 0;
}

/* Static keys turn a jump on and off.  */
static void
add_jump_labels (const struct binary *binary, struct patch_site **sites)
{
  struct table table = table_named (binary, "__jump_table");
  for (uint64_t at = 0; at + JUMP_ENTRY_SIZE <= table.size;
       at += JUMP_ENTRY_SIZE)
    {
      struct patch_site site
          = { pointer_at (&table, at, 4), 1, pointer_at (&table, at + 4, 4) };
      arrput (*sites, site);
    }
}

/* Before Linux 6.8, calls of the hypervisor's operations had a table of their
   own.  */
static void
add_paravirt_calls (const struct binary *binary, struct patch_site **sites)
{
  struct table table = table_named (binary, ".parainstructions");
  const size_t length_field = 9;
  for (uint64_t at = 0; at + length_field < table.size;
       at += PARAVIRT_ENTRY_SIZE)
    {
      struct patch_site site = { .address = pointer_at (&table, at, 8),
                                 .size = table.bytes[at + length_field] };
      arrput (*sites, site);
    }
}

static bool
has_entries_of (const struct table *table, size_t size)
{
  for (uint64_t at = 0; at + size <= table->size; at += size)
    if (!binary_is_code (table->binary, pointer_at (table, at, 4)))
      return false;
  return table->size % size == 0;
}

/* Alternatives depend on the processor.  A struct alt_instr starts with the
   places of the old code and the new, and ends with their lengths.  On x86 it
   grew from 12 to 14 bytes in Linux 6.3.  */
static void
add_alternatives (const struct binary *binary, struct patch_site **sites)
{
  struct table table = table_named (binary, ".altinstructions");
  size_t size = has_entries_of (&table, 12) ? 12 : 14;
  if (!has_entries_of (&table, size))
    return;
  for (uint64_t at = 0; at < table.size; at += size)
    {
      const unsigned char *lengths = table.bytes + at + size - 2;
      struct patch_site site
          = { .address = pointer_at (&table, at, 4), .size = lengths[0] };
      site.target = way_out (binary, pointer_at (&table, at + 4, 4),
                             lengths[1], &site);
      arrput (*sites, site);
    }
}

/* By address, and then in a fixed order.  */
static int
compare_sites (const void *left, const void *right)
{
  const struct patch_site *a = left, *b = right;
  return a->address != b->address ? COMPARE (a->address, b->address)
                                  : COMPARE (a->target, b->target);
}

static struct patch_site *
list_sites (const struct binary *binary)
{
  AUTO_ARRAY struct patch_site *all = NULL;
  add_jump_labels (binary, &all);
  add_paravirt_calls (binary, &all);
  add_alternatives (binary, &all);
  ARRAY_SORT (all, compare_sites);

  struct patch_site *sites = NULL;
  ARRAY_FOR_EACH (site, all)
    {
      struct patch_site *last = sites ? &arrlast (sites) : NULL;
      if (last && site->address - last->address < last->size)
        {
          last->size
              = MAX (last->size, site->address - last->address + site->size);
          last->target = site->target ? site->target : last->target;
        }
      else if (site->size)
        arrput (sites, *site);
    }
  /* The test of a feature first jumps to code that does it slowly, so the
     jump of a replacement is the one that counts.  */
  ARRAY_FOR_EACH (site, sites)
    if (!site->target)
      site->target = way_out (binary, site->address, site->size, site);
  return sites;
}

static const struct binary_cache *
patches_of (const struct binary *binary)
{
  struct binary_cache *cache = binary->cache;
  if (!cache->has_patches)
    {
      cache->thunks = list_thunks (binary);
      cache->patch_sites = list_sites (binary);
    }
  cache->has_patches = true;
  return cache;
}

static enum thunk_kind
thunk_at (const struct binary *binary, uint64_t address)
{
  const struct thunk *thunk
      = LAST_UP_TO (patches_of (binary)->thunks, address);
  return thunk && thunk->address == address ? thunk->kind : THUNK_NONE;
}

/* Whether OFFSET is among the first SIZE bytes from the start of a thunk for
   returns or indirect branches.  */
static bool
is_near_thunk (const struct binary *binary, uint64_t offset, uint64_t size)
{
  uint64_t address;
  if (!binary_address_of_offset (binary, offset, &address))
    return false;
  const struct thunk *thunk
      = LAST_UP_TO (patches_of (binary)->thunks, address);
  return (thunk && thunk->kind != THUNK_OPTIONAL
          && address - thunk->address < size);
}

bool
binary_offset_is_thunk (const struct binary *binary, uint64_t offset)
{
  return is_near_thunk (binary, offset, 1);
}

bool
binary_offset_is_in_thunk (const struct binary *binary, uint64_t offset)
{
  return is_near_thunk (binary, offset, THUNK_SIZE);
}

/* Return what kind of thunk the direct jump or call INSTRUCTION goes to.  */
static enum thunk_kind
thunk_called_by (const struct binary *binary,
                 const struct instruction *instruction)
{
  const struct relocation *import
      = (binary->relocatable && !instruction->target ? relocation_within (
             binary, instruction->address, instruction->size)
                                                     : NULL);
  return import ? thunk_kind_of (import->name)
                : thunk_at (binary, instruction->target);
}

static void
set_control (struct instruction *instruction, struct effect *effect,
             enum control control, uint64_t target)
{
  instruction->control = control;
  instruction->target = target;
  effect->kind = EFFECT_OTHER;
}

static void
see_through_thunk (const struct binary *binary,
                   struct instruction *instruction, struct effect *effect)
{
  bool is_call = instruction->control == CONTROL_CALL;
  enum thunk_kind kind = thunk_called_by (binary, instruction);
  if (kind == THUNK_INDIRECT)
    set_control (instruction, effect,
                 is_call ? CONTROL_INDIRECT_CALL : CONTROL_INDIRECT_JUMP, 0);
  else if (kind == THUNK_RETURN && !is_call)
    set_control (instruction, effect, CONTROL_RETURN, 0);
  else if (kind == THUNK_OPTIONAL && is_call)
    set_control (instruction, effect, CONTROL_NEXT, 0);
  else
    return;
  instruction->patch = PATCH_FIRST;
  instruction->has_thunk = kind == THUNK_INDIRECT;
}

/* Whatever jumps and calls SITE has, control runs through it, or leaves from
   its end.  */
static void
join_site (const struct patch_site *site, struct instruction *instruction,
           struct effect *effect)
{
  uint64_t offset = instruction->address - site->address;
  instruction->patch = offset ? PATCH_LATER : PATCH_FIRST;
  if (site->target && offset + instruction->size >= site->size)
    set_control (instruction, effect, CONTROL_CONDITIONAL, site->target);
  else if (instruction_is_direct (instruction)
           || instruction_is_call (instruction)
           || effect->kind == EFFECT_FILLER)
    set_control (instruction, effect, CONTROL_NEXT, 0);
}

uint64_t
decode_at (const struct binary *binary, uint64_t address, uint64_t end,
           struct instruction *instruction, struct effect *effect)
{
  uint64_t next = decode_unpatched (binary, address, end, instruction, effect);
  const struct patch_site *site
      = LAST_UP_TO (patches_of (binary)->patch_sites, instruction->address);
  if (instruction->control == CONTROL_CALL
      || instruction->control == CONTROL_JUMP)
    see_through_thunk (binary, instruction, effect);
  if (site && instruction->address - site->address < site->size)
    join_site (site, instruction, effect);
  return next;
}
