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

/* Where an instruction's data came from and went to, other than registers.
   This is known only if CPU_FOLLOWS_CLOCK.  */
struct data_flow
{
  struct span source, destination;
  bool stores_to_stack;
  bool hides_data;     /* It writes a register that has no bit.  */
  bool may_read_clock; /* The caller says so.  */
  bool reads_clock;
};

/* What one instruction did.  */
struct cpu_step
{
  struct data_flow *flow; /* The caller may give one to fill in.  */
  uint64_t address, next;
  /* The address of its operand in memory; 0 if it has none, or that is a local
     or a global variable, which will be in the caches.  */
  uint64_t data;
  uint32_t reads, writes; /* Registers and flags, one bit each.  */
  uint32_t cost;          /* Until the next instruction can start.  */
  uint8_t latency;        /* The cycles from its operands to its result.  */
  uint8_t length;
  bool loads;
  bool has_choice; /* It is a conditional or an indirect jump or call.  */
  bool taken;      /* It is a branch, and was taken.  */
  enum branch_kind kind; /* If so.  */

  enum step_role role;
  uint64_t operand;
  /* For a call or a jump: where its target was loaded from, if that may be in
     a global offset table.  */
  uint64_t slot;
};

/* Prepare, while system calls are allowed.  Return whether that worked.  */
bool cpu_init (void);

/* Start from REGISTERS, and return the address of the next instruction.  */
uint64_t cpu_load (const struct cpu_registers *registers);

/* Execute the instruction at STEP->address on the copy, and fill in the rest
   of STEP.  If that cannot be done, call end_path.  */
void cpu_step (struct cpu_step *step);

/* Return that of a function which the last step has entered.  */
uint64_t cpu_third_argument (void);

/* Save the registers that a system call of ours would lose.  */
void cpu_before_system_call (void);

#endif
