/* Undoing what a stop did to a system call.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_FIXUP_H
#define AFDO_RECORD_LOOKAHEAD_FIXUP_H

#include "converter/record/lookahead/cpu.h"
#include "converter/record/lookahead/memory.h"

/* The stopped thread TID has REGISTERS, and is leaving CALL.  If the stop has
   disturbed that, arrange for it to end as it would have.  Return whether
   CALL is finished, and the thread goes on from REGISTERS.  */
bool fixup_system_call (pid_t tid, const struct cpu_registers *registers,
                        const struct system_call *call, struct memory *memory);

#endif
