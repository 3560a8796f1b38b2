/* Where Linux loads the code of a module.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_MODULE_LAYOUT_H
#define AFDO_BINARY_MODULE_LAYOUT_H

#include "converter/binary/elf-file.h"

#include <stdint.h>

/* A section of code, POSITION bytes after the start of what is loaded.  */
struct placed_code
{
  uint64_t position, size;
  uint64_t offset; /* In the file.  */
  const unsigned char *bytes;
};

/* Return, as an stb array by position, the code of the module FILE that stays
   loaded.  */
struct placed_code *module_layout (const struct elf_file *file);

#endif
