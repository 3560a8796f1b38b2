/* Code that does not run as the file has it: what Linux rewrites while it
   runs, and the thunks that stand for returns and indirect branches.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_MACHINE_PATCHES_H
#define AFDO_BINARY_MACHINE_PATCHES_H

#include "converter/binary/machine/decoder.h"

/* Make INSTRUCTION of BINARY and its EFFECT, just decoded, allow for all that
   may run in their place.  */
void allow_for_patches (const struct binary *binary,
                        struct instruction *instruction,
                        struct effect *effect);

/* Whether a thunk for returns or indirect branches starts at OFFSET.  */
bool binary_offset_is_thunk (const struct binary *binary, uint64_t offset);

#endif
