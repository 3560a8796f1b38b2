/* An open ELF file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_ELF_FILE_H
#define AFDO_BINARY_ELF_FILE_H

#include <elfutils/libdw.h>
#include <gelf.h>
#include <stdbool.h>

/* What the section .debug_sup of DWARF 5 says.  */
struct supplement
{
  bool is_self;     /* This is a supplementary file.  */
  const char *name; /* Otherwise that of the one it needs, or null.  */
  char *checksum;   /* Of that file, in hexadecimal; or null.  */
};

/* A zeroed one is closed.  */
struct elf_file
{
  char *path;
  int descriptor;
  Elf *elf;
  GElf_Ehdr header;
  char *build_id; /* In hexadecimal, or null.  */
  struct supplement supplement;
  Dwarf *dwarf;   /* Null before elf_file_read_dwarf.  */
  void **buffers; /* An stb array of the sections that we decompressed.  */
};

/* Open PATH, and check that its sections and their names can be read.  On
   failure FILE stays closed.  */
struct error *elf_file_init (struct elf_file *file, const char *path);
void elf_file_deinit (struct elf_file *file);

/* Step *SECTION, at first null, to the next one and fill in its HEADER.  */
bool elf_file_next_section (const struct elf_file *file, Elf_Scn **section,
                            GElf_Shdr *header);

/* Return the first section of TYPE, or null.  */
Elf_Scn *elf_file_section_of_type (const struct elf_file *file, uint32_t type);

/* Return the name in HEADER.  */
const char *elf_file_section_name (const struct elf_file *file,
                                   const GElf_Shdr *header);

/* Return the section .debug_KIND, compressed or not; or null.  */
Elf_Scn *elf_file_debug_section (const struct elf_file *file,
                                 const char *kind);

bool elf_file_has_dwarf (const struct elf_file *file);

/* Decompress the debug sections that we use, and hide the others.  */
struct error *elf_file_prepare_dwarf (struct elf_file *file);

/* Set FILE->dwarf, once the sections are prepared.  It stays null for a file
   of nothing but strings, which dwz may write and libdw refuses.  */
struct error *elf_file_read_dwarf (struct elf_file *file);

#endif
