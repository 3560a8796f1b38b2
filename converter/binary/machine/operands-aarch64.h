/* The operands of an AArch64 instruction, from its text.  That is all that the
   releases of Capstone agree on.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_MACHINE_OPERANDS_AARCH64_H
#define AFDO_BINARY_MACHINE_OPERANDS_AARCH64_H

#include "converter/binary/machine/decoder.h"

#define MAX_OPERANDS 8
#define STACK_POINTER REGISTER_PLACE (31)

enum operand_kind
{
  OPERAND_OTHER,
  OPERAND_REGISTER, /* A general one.  */
  OPERAND_IMMEDIATE,
  OPERAND_MEMORY
};

struct operand
{
  enum operand_kind kind;
  place reg, index; /* Of memory, REG is the base.  */
  uint64_t value;   /* Or the displacement.  */
  uint8_t shift;
  bool is_narrow; /* REG has 32 bits.  */
  bool is_signed; /* It, or INDEX, is extended so.  */
  bool changes_base;
  uint8_t vector_size, element_size; /* In bytes; 0 but for a whole vector.  */
};

struct operands
{
  struct operand each[MAX_OPERANDS]; /* Zero after the first N.  */
  size_t n;
};

/* Set *OPERANDS from TEXT, such as "x0, [x1, w2, sxtw #3]".  Each register of
   a list is an operand.  */
void operands_parse (struct operands *operands, const char *text);

#endif
