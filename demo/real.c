/* Arithmetic on reals, and on integers whose result is none.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bytecode.h"

#include <math.h>

static double
to_real (struct value value)
{
  return value.type == REAL ? value.real : (double)value.integer;
}

static struct value
integer (int64_t number)
{
  return (struct value){ INTEGER, .integer = number };
}

static struct value
real (double number)
{
  return (struct value){ REAL, .real = number };
}

struct value
real_operation (enum opcode opcode, struct value left, struct value right)
{
  double a = to_real (left), b = to_real (right);
  switch (opcode)
    {
    case OP_ADD:
      return real (a + b);
    case OP_SUBTRACT:
      return real (a - b);
    case OP_MULTIPLY:
      return real (a * b);
    case OP_DIVIDE:
      return real (a / b);
    case OP_REMAINDER:
      return real (fmod (a, b));
    case OP_LESS:
      return integer (a < b);
    case OP_GREATER:
      return integer (a > b);
    case OP_EQUAL:
      return integer (a == b);
    case OP_UNEQUAL:
      return integer (a != b);
    default:
      return (struct value){ UNSET };
    }
}
