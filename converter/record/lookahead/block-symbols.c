/* Finding memcpy and its kin, whose third argument is a size, in a file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/block-symbols.h"

#include "common/util/base.h"

struct loaded_symbols
{
  Elf *elf;
  Elf_Data *data;
  size_t strings; /* The number of their section.  */
};

static struct loaded_symbols
symbol_table_of (Elf *elf, Elf_Scn *section)
{
  GElf_Shdr header;
  if (!gelf_getshdr (section, &header))
    return (struct loaded_symbols){ 0 };
  return (struct loaded_symbols){ elf, elf_getdata (section, NULL),
                                  header.sh_link };
}

static bool
is_block_function (const struct loaded_symbols *table, const GElf_Sym *symbol)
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
                 struct loaded_symbols table)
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
                      const struct loaded_symbols *table,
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
  struct loaded_symbols table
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
