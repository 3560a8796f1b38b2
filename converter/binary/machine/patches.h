/* Code that does not run as the file has it: what Linux rewrites while it
   runs, and the thunks that stand for returns and indirect branches.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_MACHINE_PATCHES_H
#define AFDO_BINARY_MACHINE_PATCHES_H

#include "converter/binary/machine/decoder.h"

/* decode_at, of decoder.h, allows for all that may run in the place of an
   instruction.  */

/* Whether a thunk for returns or indirect branches starts at OFFSET.  */
bool binary_offset_is_thunk (const struct binary *binary, uint64_t offset);

/* Whether OFFSET is no further from such a start than a thunk is long.  */
bool binary_offset_is_in_thunk (const struct binary *binary, uint64_t offset);

#endif
