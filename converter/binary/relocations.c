/* What the loader would do to a binary: relocations, and the layout of a
   kernel module.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/internal.h"

#include "common/util/error.h"

/* Not 0, which debug information uses for discarded code.  */
#define FIRST_ADDRESS 0x10000

void
relocatable_lay_out (const struct elf_file *file)
{
  uint64_t next = FIRST_ADDRESS;
  GElf_Shdr header;
  for (Elf_Scn *scn = NULL; elf_file_next_section (file, &scn, &header);)
    if (header.sh_flags & SHF_ALLOC)
      {
        header.sh_addr = next;
        gelf_update_shdr (scn, &header);
        /* A gap keeps the end of one section from being in the next.  */
        next = (next + header.sh_size + 32) & -16ULL;
      }
}

/* A section of relocations being read.  */
struct relocation_table
{
  Elf_Data *entries;
  struct symbol_table symbols;
  Elf_Scn *subject; /* What a relocatable file's entries apply to.  */
  GElf_Shdr subject_header;
};

/* Step *SECTION, at first null, to the next section of relocations.  */
static bool
next_table (const struct elf_file *file, Elf_Scn **section,
            struct relocation_table *table)
{
  GElf_Shdr header;
  while (elf_file_next_section (file, section, &header))
    if (header.sh_type == SHT_RELA)
      {
        table->subject = elf_getscn (file->elf, header.sh_info);
        if (!gelf_getshdr (table->subject, &table->subject_header))
          continue;
        table->entries = elf_getdata (*section, NULL);
        table->symbols
            = symbol_table_open (file, elf_getscn (file->elf, header.sh_link));
        return true;
      }
  return false;
}

/* Return where ENTRY of TABLE points, with an address of 0.  */
static struct relocation
resolve (const struct relocation_table *table, const GElf_Rela *entry)
{
  struct relocation result = { .target = entry->r_addend };
  GElf_Sym symbol;
  size_t index = GELF_R_SYM (entry->r_info);
  if (index)
    {
      result.name = symbol_table_read (&table->symbols, index, &symbol);
      bool defined = result.name && symbol.st_shndx != SHN_UNDEF;
      result.target = defined ? symbol.st_value + entry->r_addend : 0;
    }
  return result;
}

/* Return the size of the absolute relocation TYPE, or 0 for another kind.  The
   numbers of the two architectures do not clash.  */
static size_t
absolute_size (uint32_t type)
{
  if (type == R_X86_64_64 || type == R_AARCH64_ABS64)
    return 8;
  return type == R_X86_64_32 || type == R_AARCH64_ABS32 ? 4 : 0;
}

static struct error *
apply_table (const struct elf_file *file, const struct relocation_table *table)
{
  Elf_Data *data = elf_getdata (table->subject, NULL);
  GElf_Rela entry;
  for (int i = 0; gelf_getrela (table->entries, i, &entry); i++)
    {
      /* The other kinds place thread-local variables.  */
      size_t size = absolute_size (GELF_R_TYPE (entry.r_info));
      if (size == 0)
        continue;
      struct relocation place = resolve (table, &entry);
      if (!data || saturating_add (entry.r_offset, size) > data->d_size
          || (GELF_R_SYM (entry.r_info) && !place.name))
        return error_new (
            "%s: section %s: relocation %d has a bad offset or symbol; copy "
            "or build the file again",
            file->path, elf_file_section_name (file, &table->subject_header),
            i);
      uint64_t value = htole64 (place.target);
      memcpy ((char *)data->d_buf + entry.r_offset, &value, size);
    }
  return NULL;
}

struct error *
relocatable_fix_dwarf (const struct elf_file *file)
{
  struct error *err = NULL;
  struct relocation_table table;
  for (Elf_Scn *scn = NULL; !err && next_table (file, &scn, &table);)
    if (table.subject_header.sh_type == SHT_PROGBITS
        && !(table.subject_header.sh_flags & (SHF_ALLOC | SHF_COMPRESSED)))
      err = apply_table (file, &table);
  return err;
}

static struct relocation *
list_relocations (const struct binary *binary)
{
  struct relocation *relocations = NULL;
  struct relocation_table table;
  for (Elf_Scn *scn = NULL; next_table (&binary->program, &scn, &table);)
    {
      /* A linked file may keep those that the linker has applied.  */
      GElf_Shdr own;
      const GElf_Shdr *loaded = binary->relocatable ? &table.subject_header
                                                    : gelf_getshdr (scn, &own);
      if (!(loaded->sh_flags & SHF_ALLOC))
        continue;
      uint64_t base = binary->relocatable ? table.subject_header.sh_addr : 0;
      GElf_Rela entry;
      for (int i = 0; gelf_getrela (table.entries, i, &entry); i++)
        {
          struct relocation relocation = resolve (&table, &entry);
          relocation.address = base + entry.r_offset;
          arrput (relocations, relocation);
        }
    }
  ARRAY_SORT (relocations, compare_addresses);
  return relocations;
}

const struct relocation *
relocation_within (const struct binary *binary, uint64_t address,
                   uint64_t size)
{
  struct binary_cache *cache = binary->cache;
  if (!cache->has_relocations)
    cache->relocations = list_relocations (binary);
  cache->has_relocations = true;
  const struct relocation *last
      = LAST_UP_TO (cache->relocations, address + size - 1);
  return last && last->address >= address ? last : NULL;
}
