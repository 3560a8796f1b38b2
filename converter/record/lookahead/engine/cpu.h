/* What the engine needs of a processor.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_CPU_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_CPU_H

/* The engine is compiled to use general registers only, so the thread's other
   registers can stay in the real ones.  Any call of a library that may use
   those must come after they are saved.  */

#include "converter/record/lookahead/protocol.h"

#include <stdbool.h>

#define MAX_STEP_REGISTERS 32

/* The instructions whose operand is of interest, and what that is.  */
enum step_role
{
  ROLE_NONE,
  ROLE_CONDITIONAL_JUMP, /* Its target, whether it was taken or not.  */
  ROLE_CONDITIONAL_MOVE, /* 1 if its condition holds, else 0.  */
  ROLE_DIVISION,         /* The divisor of integers, extended with zeros.  */
  ROLE_BLOCK_OPERATION   /* How many bytes it copies or fills.  */
};

/* What one instruction did.  */
struct cpu_step
{
  uint64_t address, next;
  /* The address of its operand in memory; 0 if it has none, or that is a local
     or a global variable, which will be in the caches.  */
  uint64_t data;
  bool loads;
  uint32_t reads, writes; /* Registers and flags, one bit each.  */
  uint32_t cost;          /* Until the next instruction can start.  */
  uint8_t latency;        /* The cycles from its operands to its result.  */
  uint8_t length;
  bool has_choice; /* It is a conditional or an indirect jump or call.  */
  bool taken;      /* It is a branch, and was taken.  */
  enum branch_kind kind; /* If so.  */

  enum step_role role;
  uint64_t operand;
  /* For a call or a jump: the third argument of a function; and where its
     target was loaded from, if that may be in a global offset table.  */
  uint64_t third_argument, slot;
};

/* Prepare, while system calls are allowed.  Return whether that worked.  */
bool cpu_init (void);

/* Start from REGISTERS, and return the address of the next instruction.  */
uint64_t cpu_load (const struct cpu_registers *registers);

/* Execute the instruction at STEP->address on the copy, and fill in the rest
   of STEP.  If that cannot be done, call end_path.  */
void cpu_step (struct cpu_step *step);

/* Save the registers that a system call of ours would lose.  */
void cpu_before_system_call (void);

#endif
