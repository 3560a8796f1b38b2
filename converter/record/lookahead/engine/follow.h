/* Following one thread for a stretch.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_FOLLOW_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_FOLLOW_H

#include "converter/record/lookahead/protocol.h"

#include <stdbool.h>

/* Prepare, while system calls are allowed.  Return whether that worked.  */
bool follow_init (void);

/* Work out the path that EXCHANGE asks for.  */
void follow (struct exchange *exchange);

/* End the path before the current instruction.  NUMBER and ADDRESS are those
   of struct path.  */
_Noreturn void follow_end (enum path_end end, uint32_t number,
                           uint64_t address);

#endif
