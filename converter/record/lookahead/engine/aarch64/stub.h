/* Running one instruction natively, on the copied registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_AARCH64_STUB_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_AARCH64_STUB_H

#include "converter/record/lookahead/engine/aarch64/state.h"

#include <stdbool.h>

/* How many can be made before they must be discarded.  */
#define MAX_STUBS 32768

bool stubs_init (void);
void stubs_discard (void);

/* Return a function that runs CODE, which uses no general registers but the
   SET.  If it HAS_MEMORY, OPERAND takes the place of its base.  */
stub_function *stub_make (uint32_t code, uint32_t set, bool has_memory);

#endif
