/* Where a process has memcpy and its kin.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_BLOCK_FUNCTIONS_H
#define AFDO_RECORD_LOOKAHEAD_BLOCK_FUNCTIONS_H

#include "converter/record/lookahead/images.h"
#include "converter/record/lookahead/memory.h"
#include "converter/record/lookahead/protocol.h"

/* Make *FUNCTIONS those of MEMORY, as far as IMAGES has read its files.  */
void block_functions_update (struct block_functions *functions,
                             const struct memory *memory,
                             const struct images *images);

#endif
