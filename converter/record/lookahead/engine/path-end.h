/* Ending a path from wherever its next instruction has got to.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_PATH_END_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_PATH_END_H

#include "converter/record/lookahead/protocol.h"

#include <stdbool.h>

/* Call this while system calls are allowed.  Return whether it worked.  */
bool end_paths_at_faults (void);

/* Call RUN, and return when that has ended the path of EXCHANGE.  */
void run_until_path_ends (void (*run) (struct exchange *),
                          struct exchange *exchange);

/* End the path before the current instruction.  NUMBER and ADDRESS are those
   of struct branch_path.  */
_Noreturn void end_path (enum path_end end, uint32_t number, uint64_t address);

#endif
