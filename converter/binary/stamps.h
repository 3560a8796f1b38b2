/* The notes that say which profiles a binary was built with.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_STAMPS_H
#define AFDO_BINARY_STAMPS_H

#include <stdbool.h>

/* Whether PATH is a regular file that begins as ELF files do.  */
bool is_elf_file (const char *path);

/* Add to the stb array *STAMPS each distinct result of profile_stamp in the
   ELF file PATH.  The caller frees them.  It is an error if there is none.  */
struct error *stamps_read (const char *path, char ***stamps);

#endif
