/* Reading the entries of an ELF symbol table.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/internal.h"

struct symbol_table
symbol_table_open (const struct elf_file *file, Elf_Scn *section)
{
  struct symbol_table table = { .file = file };
  GElf_Shdr header;
  if (!gelf_getshdr (section, &header)
      || !(table.symbols = elf_getdata (section, NULL)))
    return table;
  table.count = table.symbols->d_size / sizeof (Elf64_Sym);
  table.names = header.sh_link;
  table.relocatable = file->header.e_type == ET_REL;
  table.section_indexes
      = elf_getdata (elf_file_section_of_type (file, SHT_SYMTAB_SHNDX), NULL);
  return table;
}

const char *
symbol_table_read (const struct symbol_table *table, size_t index,
                   GElf_Sym *symbol)
{
  Elf32_Word section;
  if (index >= table->count
      || !gelf_getsymshndx (table->symbols, table->section_indexes, (int)index,
                            symbol, &section))
    return NULL;
  if (symbol->st_shndx != SHN_XINDEX)
    section = symbol->st_shndx;
  GElf_Shdr header;
  if (table->relocatable
      && gelf_getshdr (elf_getscn (table->file->elf, section), &header))
    symbol->st_value += header.sh_addr;
  return elf_strptr (table->file->elf, table->names, symbol->st_name);
}

struct symbol_table
fullest_table (const struct binary *binary)
{
  /* Stripping debug information takes the names of files with it.  */
  const struct elf_file *file = &binary->separate;
  Elf_Scn *section = elf_file_section_of_type (file, SHT_SYMTAB);
  if (!section)
    {
      file = &binary->program;
      section = elf_file_section_of_type (file, SHT_SYMTAB);
    }
  return symbol_table_open (
      file, section ? section : elf_file_section_of_type (file, SHT_DYNSYM));
}
