/* Guessing the targets of indirect calls, which plain samples do not show.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_TIMER_INDIRECT_CALLS_H
#define AFDO_ESTIMATE_TIMER_INDIRECT_CALLS_H

#include "converter/binary/machine/pointers.h"
#include "converter/estimate/function-table.h"

/* Add the targets that the EVIDENCE_TIMER counts of TABLE make nearly
   certain.  POINTERS is the stb array of those in its binary.  */
void guess_indirect_calls (struct function_table *table,
                           const struct function_pointer *pointers);

#endif
