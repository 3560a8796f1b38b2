/* Finding files that belong to a binary.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_SEARCH_H
#define AFDO_BINARY_SEARCH_H

#include "converter/binary/binary.h"
#include "converter/binary/elf-file.h"

/* Open as *DEBUG the separate debug file of PROGRAM.  */
struct error *search_debug_file (const struct elf_file *program,
                                 const struct debug_search *search,
                                 struct elf_file *debug);

/* Open as *SHARED the file into which dwz moved part of DEBUG.  If there is no
   such part, leave it closed.  */
struct error *search_shared_file (const struct elf_file *debug,
                                  const struct debug_search *search,
                                  struct elf_file *shared);

#endif
