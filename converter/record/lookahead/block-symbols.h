/* Finding memcpy and its kin, whose third argument is a size, in a file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_BLOCK_SYMBOLS_H
#define AFDO_RECORD_LOOKAHEAD_BLOCK_SYMBOLS_H

#include "converter/binary/elf-file.h"

/* Return an stb array of the addresses in FILE of those functions, and of the
   slots in its global offset table through which it calls them.  */
uint64_t *block_functions_in_file (const struct elf_file *file);

#endif
