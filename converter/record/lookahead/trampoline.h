/* Having a stopped thread make one more system call.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_TRAMPOLINE_H
#define AFDO_RECORD_LOOKAHEAD_TRAMPOLINE_H

/* The call is made by a few instructions put in the unused end of the vDSO.
   So the thread need not stay traced while it blocks, and does not depend on
   our staying alive: one change of its registers commits it.  */

#include "converter/record/lookahead/cpu.h"
#include "converter/record/lookahead/memory.h"

/* A stopped thread that is leaving CALL.  */
struct tracee
{
  struct cpu_registers registers;
  pid_t tid;
  struct memory *memory;
  struct system_call call;
  uint64_t pushed; /* The number of bytes below its red zone.  */
};

/* What remains of a system call.  If CALL returns EXPECTED, which is not 0, it
   is made once more with NEXT as its second and third arguments.  */
struct continuation
{
  struct system_call call;
  uint64_t expected, next[2];
};

/* Put SIZE bytes of WORDS on the stack, and return their address, or 0.  The
   stack of a coroutine may have only some hundred bytes to spare.  */
uint64_t trampoline_push (struct tracee *tracee, const void *words,
                          size_t size);

/* Have TRACEE carry out REST when it goes on.  Return whether it will.  */
bool trampoline_enter (struct tracee *tracee, const struct continuation *rest);

/* If the call of TRACEE was the trampoline's, and has transferred something,
   take it back to the end of the program's own, with the sum as the result,
   and return true.  */
bool trampoline_leave (struct tracee *tracee);

#endif
