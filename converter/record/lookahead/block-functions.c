/* Finding memcpy and its kin, whose third argument is a size.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/block-functions.h"

#include "common/util/base.h"

#include <sys/mman.h>

struct symbol_table
{
  Elf *elf;
  Elf_Data *data;
  size_t strings; /* The number of their section.  */
};

static struct symbol_table
symbol_table_of (Elf *elf, Elf_Scn *section)
{
  GElf_Shdr header;
  if (!gelf_getshdr (section, &header))
    return (struct symbol_table){ 0 };
  return (struct symbol_table){ elf, elf_getdata (section, NULL),
                                header.sh_link };
}

static bool
is_block_function (const struct symbol_table *table, const GElf_Sym *symbol)
{
  static const char *const names[]
      = { "memcpy",        "memmove",       "mempcpy",      "memset",
          "memcmp",        "bcmp",          "bcopy",        "__memcpy_chk",
          "__memmove_chk", "__mempcpy_chk", "__memset_chk", "__mempcpy" };
  const char *name = elf_strptr (table->elf, table->strings, symbol->st_name);
  for (size_t i = 0; name && i < ARRAY_SIZE (names); i++)
    if (*name == *names[i] && strcmp (name, names[i]) == 0)
      return true;
  return false;
}

/* The symbol of an indirect function is that of its resolver.  */
static void
add_definitions (uint64_t **addresses, uint64_t **resolvers,
                 struct symbol_table table)
{
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym (table.data, i, &symbol); i++)
    if (symbol.st_shndx != SHN_UNDEF && is_block_function (&table, &symbol))
      {
        if (GELF_ST_TYPE (symbol.st_info) == STT_GNU_IFUNC)
          arrput (*resolvers, symbol.st_value);
        else if (GELF_ST_TYPE (symbol.st_info) == STT_FUNC)
          arrput (*addresses, symbol.st_value);
      }
}

/* A relocation names a function by its symbol, or else by its resolver.  */
static bool
names_block_function (const GElf_Rela *relocation,
                      const struct symbol_table *table,
                      const uint64_t *resolvers)
{
  GElf_Sym symbol;
  if (GELF_R_SYM (relocation->r_info))
    return (gelf_getsym (table->data, GELF_R_SYM (relocation->r_info), &symbol)
            && is_block_function (table, &symbol));
  ARRAY_FOR_EACH (resolver, resolvers)
    if (*resolver == (uint64_t)relocation->r_addend)
      return true;
  return false;
}

static void
add_slots (uint64_t **addresses, const uint64_t *resolvers, Elf *elf,
           Elf_Scn *section)
{
  GElf_Shdr header;
  if (!gelf_getshdr (section, &header) || header.sh_type != SHT_RELA
      || !(header.sh_flags & SHF_ALLOC))
    return;
  struct symbol_table table
      = symbol_table_of (elf, elf_getscn (elf, header.sh_link));
  Elf_Data *data = elf_getdata (section, NULL);
  GElf_Rela relocation;
  for (int i = 0; gelf_getrela (data, i, &relocation); i++)
    if (names_block_function (&relocation, &table, resolvers))
      arrput (*addresses, relocation.r_offset);
}

uint64_t *
block_functions_in_file (const struct elf_file *file)
{
  uint64_t *addresses = NULL;
  AUTO_ARRAY uint64_t *resolvers = NULL;
  Elf_Scn *symbols = elf_file_section_of_type (file, SHT_SYMTAB);
  if (!symbols)
    symbols = elf_file_section_of_type (file, SHT_DYNSYM);
  add_definitions (&addresses, &resolvers,
                   symbol_table_of (file->elf, symbols));
  for (Elf_Scn *section = NULL; (section = elf_nextscn (file->elf, section));)
    add_slots (&addresses, resolvers, file->elf, section);
  return addresses;
}

static int
compare_addresses (const void *left, const void *right)
{
  return COMPARE (*(const uint64_t *)left, *(const uint64_t *)right);
}

void
block_functions_update (struct block_functions *functions,
                        const struct memory *memory,
                        const struct images *images)
{
  uint32_t hash = memory->code_hash + arrlenu (images->all);
  if (functions->hash == hash)
    return;
  functions->hash = hash;
  functions->n = 0;
  ARRAY_FOR_EACH (region, memory->regions)
    {
      if (!(region->protection & PROT_EXEC) || !region->inode)
        continue;
      AUTO_FREE char *path = memory_region_path (memory, region);
      const struct image *image
          = images_find_known (images, path, region->inode);
      if (!image)
        continue;
      uint64_t bias = region->start - region->offset - image->code_shift;
      ARRAY_FOR_EACH (address, image->block_functions)
        if (functions->n < MAX_BLOCK_FUNCTIONS)
          functions->addresses[functions->n++] = *address + bias;
    }
  qsort (functions->addresses, functions->n, sizeof *functions->addresses,
         compare_addresses);
}
