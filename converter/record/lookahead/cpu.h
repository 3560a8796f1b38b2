/* What the recorder needs of a processor.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_CPU_H
#define AFDO_RECORD_LOOKAHEAD_CPU_H

/* Each processor has a folder here, whose cpu-registers.h defines struct
   cpu_registers, and one in engine/.  */

#include "converter/record/lookahead/protocol.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#define MAX_DWARF_REGISTERS 33

struct system_call
{
  long number;
  uint64_t arguments[6];
  int64_t result; /* Minus errno for a failure.  */
};

/* Set REGISTERS to those of the stopped thread TID.  Return false if they
   cannot be had, or are not of the kind that the engine follows.  */
bool cpu_read_registers (pid_t tid, struct cpu_registers *registers);

uint64_t cpu_program_counter (const struct cpu_registers *registers);
uint64_t cpu_stack_pointer (const struct cpu_registers *registers);

/* Set VALUES to the registers in DWARF's order, and return their number.  */
size_t cpu_dwarf_registers (const struct cpu_registers *registers,
                            uint64_t values[MAX_DWARF_REGISTERS]);

/* Return the code address in WORD, without any signature.  */
uint64_t cpu_code_address (uint64_t word);

/* If the thread is on its way out of a system call, describe that in *CALL
   and return true.  */
bool cpu_leaves_system_call (const struct cpu_registers *registers,
                             struct system_call *call);

/* Whether it is on its way out of a page fault.  */
bool cpu_leaves_fault (const struct cpu_registers *registers);

/* Have TID make its system call again, unless it has a signal to handle
   first, in which case the call fails with EINTR.  Return false if that takes
   the trampoline, which then does the same for a RESULT that is negative.  */
bool cpu_restart_system_call (pid_t tid,
                              const struct cpu_registers *registers);

/* What the trampoline finds at its stack pointer.  */
struct trampoline_frame
{
  uint64_t expected, next[2];
  /* Of the program's own call, and where it was made.  */
  int64_t result;
  uint64_t arguments[6], program_counter, stack_pointer;
  uint64_t number;
};

/* The trampoline makes a system call, and adds any count that it returns to
   RESULT.  If that count is EXPECTED, it does so once more, with NEXT as the
   second and third arguments.  Then it goes back to the program.  */
extern const uint8_t cpu_trampoline_code[CPU_TRAMPOLINE_SIZE];

/* Send TID to the trampoline at CODE, with its frame at FRAME, to make
   CALL.  */
void cpu_enter_trampoline (pid_t tid, const struct cpu_registers *registers,
                           const struct system_call *call, uint64_t code,
                           uint64_t frame);

/* Send TID back to the program as FRAME says, and update REGISTERS.  */
void cpu_leave_trampoline (pid_t tid, struct cpu_registers *registers,
                           const struct trampoline_frame *frame);

/* Return the name of the instruction that the engine calls NUMBER, or null if
   there is no such number.  */
const char *cpu_instruction_name (uint32_t number);

#endif
