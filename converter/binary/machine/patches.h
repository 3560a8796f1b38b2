/* Code that does not run as the file has it: what Linux rewrites while it
   runs, and the thunks that stand for returns and indirect branches.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_MACHINE_PATCHES_H
#define AFDO_BINARY_MACHINE_PATCHES_H

#include "converter/binary/machine/decoder.h"

/* Like decode_at, but just as the file has it.  */
uint64_t decode_unpatched (const struct binary *binary, uint64_t address,
                           uint64_t end, struct instruction *instruction,
                           struct effect *effect);

/* Make INSTRUCTION of BINARY and its EFFECT, just decoded, allow for all that
   may run in their place.  */
void allow_for_patches (const struct binary *binary,
                        struct instruction *instruction,
                        struct effect *effect);

#endif
