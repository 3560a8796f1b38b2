/* The copy of a thread's general registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_AARCH64_STATE_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_AARCH64_STATE_H

#include <stddef.h>
#include <stdint.h>

enum
{
  IP1 = 17,
  LR = 30,
  SP = 31,
  ZERO,
  PC,
  PC_PAGE,
  THREAD_POINTER,
  FLAGS,
  OPERAND, /* What a stub has for the base of an address.  */
  N_REGISTERS
};

/* In a set of registers, the flags take the place of SP and ZERO.  */
#define FLAGS_BIT (1U << SP)

typedef void stub_function (uint64_t registers[N_REGISTERS]);

#endif
