/* The fields of an AArch64 instruction.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_AARCH64_ENCODING_H
#define AFDO_RECORD_LOOKAHEAD_AARCH64_ENCODING_H

#include <stdint.h>

#define INSTRUCTION_SIZE 4

/* Those that name registers, under the letters of Arm's manual.  */
enum
{
  RD = 1 << 0, /* Also called Rt.  */
  RN = 1 << 1,
  RA = 1 << 2,   /* Also called Rt2.  */
  RM = 1 << 3,   /* Also called Rs.  */
  PAIRS = 1 << 4 /* Rd and Rm also stand for the next register.  */
};

/* Return the WIDTH bits of CODE from LOW upwards.  */
static inline uint32_t
field (uint32_t code, int low, int width)
{
  return code >> low & ((1U << width) - 1);
}

static inline int64_t
signed_field (uint32_t code, int low, int width)
{
  return (int32_t)(code << (32 - low - width)) >> (32 - width);
}

/* Return a bit for each register that the FIELDS of CODE name.  */
static inline uint32_t
named_registers (uint32_t code, unsigned fields)
{
  uint32_t each = fields & PAIRS ? 3 : 1;
  return ((fields & RD ? each << field (code, 0, 5) : 0)
          | (fields & RN ? 1U << field (code, 5, 5) : 0)
          | (fields & RA ? 1U << field (code, 10, 5) : 0)
          | (fields & RM ? each << field (code, 16, 5) : 0));
}

#endif
