/* The code and data that the kernel maps into each process, to tell the time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_VDSO_H
#define AFDO_RECORD_LOOKAHEAD_VDSO_H

#include "converter/record/lookahead/memory.h"
#include "converter/record/lookahead/protocol.h"

/* Return the region of the code, or null.  */
const struct region *vdso_region (const struct memory *memory);

/* Return the span of both, or an empty one if the engine cannot follow a
   reading of the clock.  */
struct span vdso_span (const struct memory *memory);

/* If the page at ADDRESS is one of the data, copy it to TO and return true. */
bool vdso_read_page (const struct memory *memory, uint64_t address, void *to);

#endif
