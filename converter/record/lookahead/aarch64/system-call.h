/* Which system call a stopped AArch64 thread is leaving.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_AARCH64_SYSTEM_CALL_H
#define AFDO_RECORD_LOOKAHEAD_AARCH64_SYSTEM_CALL_H

#include "converter/record/lookahead/cpu.h"

/* REGISTERS has the general ones of TID.  Add what goes with the result.  */
enum call_stage find_call_stage (pid_t tid, struct cpu_registers *registers);

#endif
