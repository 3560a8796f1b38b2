/* What the files of this folder share about a binary.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_INTERNAL_H
#define AFDO_BINARY_INTERNAL_H

#include "common/util/base.h"
#include "common/util/map.h"
#include "converter/binary/binary.h"
#include "converter/binary/elf-file.h"

/* A section that is loaded from the file.  */
struct loaded_section
{
  uint64_t address, size, offset;
  const unsigned char *bytes;
  bool is_code;
  bool has_stubs; /* It is a procedure linkage table.  */
};

/* What the loader makes a place point to.  */
struct relocation
{
  uint64_t address;
  uint64_t target;  /* 0 if it lies in another binary.  */
  const char *name; /* Of the target, or null.  */
};

/* What is worked out on first use, even for a const binary.  */
struct binary_cache
{
  bool has_relocations;
  struct relocation *relocations;
  unsigned char *returns; /* For each symbol; see no-return.c.  */
  bool has_patches;
  struct patch_site *patch_sites; /* See patches.c.  */
  struct thunk *thunks;
};

/* The arrays are stb arrays, by address.  */
struct binary
{
  struct elf_file program;
  struct elf_file separate, shared;   /* Debug files; either may be closed.  */
  struct error *debug_error;          /* Why UNITS is null.  */
  enum drop_reason debug_drop_reason; /* What DEBUG_ERROR does to samples.  */
  const char *dwarf_failure;          /* See entries.h.  */
  struct unit_index *units;
  struct map fixed_line_tables; /* By offset.  */
  struct map mapped_symbols;    /* See source-map-read.c.  */
  struct decoder *decoder;
  bool relocatable;
  bool files_mean_static; /* Just the static functions have a file.  */
  struct loaded_section *sections;
  struct symbol *symbols;
  struct map strings;
  struct map file_names; /* From the pointers that libdw gives.  */
  struct binary_cache *cache;
};

/* The stb array ARRAY is sorted by the member "address" of its elements.
   Return how many have one of at most LIMIT.  */
#define COUNT_UP_TO(array, limit)                                             \
  PARTITION_POINT (at_, arrlenu (array), (array)[at_].address <= (limit))

/* The last element of such an array at or below LIMIT, or null.  */
#define LAST_UP_TO(array, limit)                                              \
  ({                                                                          \
    size_t count_ = COUNT_UP_TO (array, limit);                               \
    count_ ? &(array)[count_ - 1] : NULL;                                     \
  })

/* Order things by the uint64_t address that they start with.  */
static inline int
compare_addresses (const void *left, const void *right)
{
  return COMPARE (*(const uint64_t *)left, *(const uint64_t *)right);
}

/* Return the file that holds the debug information, if any does.  */
static inline const struct elf_file *
binary_debug_file (const struct binary *binary)
{
  return binary->separate.elf ? &binary->separate : &binary->program;
}

/* sections.c */

/* Fill in the sections of BINARY, once its program is open.  */
struct error *sections_read (struct binary *binary);

/* Return the section that covers ADDRESS, or null.  */
const struct loaded_section *binary_section_at (const struct binary *binary,
                                                uint64_t address);

bool binary_is_code (const struct binary *binary, uint64_t address);

/* Return the SIZE bytes at ADDRESS, or null if no section holds them all.  */
const unsigned char *binary_bytes (const struct binary *binary,
                                   uint64_t address, uint64_t size);

/* symbol-table.c */

/* A symbol table being read.  */
struct symbol_table
{
  const struct elf_file *file;
  Elf_Data *symbols, *section_indexes;
  size_t count, names;
  bool relocatable;
};

/* Start to read SECTION of FILE.  A null one has no symbols.  */
struct symbol_table symbol_table_open (const struct elf_file *file,
                                       Elf_Scn *section);

/* Fill in *SYMBOL, with its address for its value, and return its name; or
   return null if TABLE has no such INDEX.  */
const char *symbol_table_read (const struct symbol_table *table, size_t index,
                               GElf_Sym *symbol);

/* Start to read the table of BINARY that has the most symbols.  */
struct symbol_table fullest_table (const struct binary *binary);

/* symbols.c */

/* Fill in the symbols of BINARY, once its debug files are open.  */
struct error *symbols_read (struct binary *binary);

/* relocations.c */

/* Give addresses to the sections of the relocatable FILE.  */
void relocatable_lay_out (const struct elf_file *file);

/* Apply the relocations of its debug sections.  */
struct error *relocatable_fix_dwarf (const struct elf_file *file);

/* Return the last relocation of the SIZE bytes at ADDRESS, or null.  */
const struct relocation *relocation_within (const struct binary *binary,
                                            uint64_t address, uint64_t size);

/* search.c */

/* Open as *DEBUG the separate debug file of PROGRAM.  */
struct error *search_debug_file (const struct elf_file *program,
                                 const struct debug_search *options,
                                 struct elf_file *debug);

/* Open as *SHARED the file into which dwz moved part of DEBUG.  If there is no
   such part, leave it closed.  */
struct error *search_shared_file (const struct elf_file *debug,
                                  const struct debug_search *options,
                                  struct elf_file *shared);

/* line-fixup.c */

/* Fix up the table of the unit TOP, unless that is done.  Call this before
   asking libdw even for its file names, which reads the rows too.  */
void fix_up_line_table (struct binary *binary, Dwarf_Die *top);

#endif
