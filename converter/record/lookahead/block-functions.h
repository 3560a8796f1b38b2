/* Finding memcpy and its kin, whose third argument is a size.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_BLOCK_FUNCTIONS_H
#define AFDO_RECORD_LOOKAHEAD_BLOCK_FUNCTIONS_H

#include "converter/binary/elf-file.h"
#include "converter/record/lookahead/images.h"
#include "converter/record/lookahead/memory.h"
#include "converter/record/lookahead/protocol.h"

/* Return an stb array of the addresses in FILE of those functions, and of the
   slots in its global offset table through which it calls them.  */
uint64_t *block_functions_in_file (const struct elf_file *file);

/* Make *FUNCTIONS those of MEMORY, as far as IMAGES has read its files.  */
void block_functions_update (struct block_functions *functions,
                             const struct memory *memory,
                             const struct images *images);

#endif
