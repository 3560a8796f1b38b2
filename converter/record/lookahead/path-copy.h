/* Copying a path from the engine, which may have been subverted.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_PATH_COPY_H
#define AFDO_RECORD_LOOKAHEAD_PATH_COPY_H

#include "converter/record/lookahead/memory.h"
#include "converter/record/lookahead/protocol.h"

/* Copy GIVEN to *PATH, as far as it lies in the code of MEMORY.  Return false
   if it is nonsense.  */
bool path_copy (struct branch_path *path, const struct branch_path *given,
                const struct memory *memory);

#endif
