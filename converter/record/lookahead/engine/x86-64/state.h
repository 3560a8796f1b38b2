/* The copy of a thread's general registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_X86_64_STATE_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_X86_64_STATE_H

#include "converter/record/lookahead/engine/x86-64/instruction.h"

/* The arithmetic flags, where LAHF and SETO %AL leave them in AX.  */
enum
{
  FLAG_OVERFLOW = 1 << 0,
  FLAG_CARRY = 1 << 8,
  FLAG_PARITY = 1 << 10,
  FLAG_ZERO = 1 << 14,
  FLAG_SIGN = 1 << 15
};

struct state
{
  uint64_t registers[N_REGISTERS];
  uint64_t flags;
  uint64_t shadow_stack;
  uint64_t last_ticks; /* Of the time-stamp counter, or 0.  */
  bool backwards;      /* The direction flag.  */

  /* For stubs: the copy of the operand in memory, and our stack pointer.  */
  uint8_t *operand;
  uint64_t own_stack;
};

/* There is one, within reach of the stubs' relative addresses.  */
extern struct state state;

/* Return the address of INSTRUCTION's operand, given the value of INDEX.  */
static inline uint64_t
operand_address (const struct cached_instruction *instruction, uint64_t index)
{
  uint64_t offset = (state.registers[instruction->base]
                     + index * instruction->scale + instruction->displacement);
  return (state.registers[instruction->segment]
          + (instruction->short_address ? (uint32_t)offset : offset));
}

/* Write VALUE to the low SIZE bytes of REG, as an instruction would.  */
static inline void
set_register (int reg, uint64_t value, int size)
{
  uint64_t mask = UINT64_MAX >> (64 - 8 * size);
  uint64_t kept = size < 4 ? state.registers[reg] & ~mask : 0;
  state.registers[reg] = kept | (value & mask);
}

/* SIZE is 2, 4 or 8.  */
static inline int64_t
sign_extend (uint64_t value, int size)
{
  return size == 2   ? (int16_t)value
         : size == 4 ? (int32_t)value
                     : (int64_t)value;
}

#endif
