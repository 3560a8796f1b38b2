/* Looking ahead without a limit.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_TESTSUITE_EMULATOR_FOLLOW_H
#define AFDO_TESTSUITE_EMULATOR_FOLLOW_H

#include "converter/record/lookahead/protocol.h"

/* A taken branch; or, if END is set, the instruction FROM before which the
   path ends.  */
struct followed_step
{
  uint64_t from, to;
  uint8_t kind, length, end;
};

/* In a process of its own: follow a thread from REGISTERS, reading its memory
   from the descriptor MEMORY, and write the steps to OUTPUT.  If it faults,
   so does this process.  */
_Noreturn void follow_to_end (const struct cpu_registers *registers,
                              int memory, int output);

#endif
