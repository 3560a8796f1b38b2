/* The kinds of value that are profiled, and the classes that are kept of them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PROFILE_VALUE_CLASS_H
#define AFDO_PROFILE_VALUE_CLASS_H

#include "common/profile/outcome.h"

/* Files store these values: add new kinds at the end.  */
enum value_kind
{
  VALUE_SIZE,        /* Passed to memcpy or its kin.  */
  VALUE_INLINE_SIZE, /* Of an inlined one, less any odd bytes at its ends.  */
  VALUE_DIVISOR,
  VALUE_TRIPS,  /* How often a loop's last test ran, for one entry.  */
  VALUE_BRANCH, /* Whether a predictor missed it.  */
  VALUE_MOVE,   /* Likewise, if this conditional move were a branch.  */
  VALUE_OUTCOME /* Of a conditional jump.  The converter derives these.  */
};

#define N_VALUE_KINDS (VALUE_OUTCOME + 1)

/* Larger values could be the program's data.  */
#define MAX_EXACT_VALUE 255
#define MAX_SHORT_TRIPS 32

/* The class of all other divisors, and of all longer loops.  */
#define VALUE_OTHER 0

/* Return the class of VALUE.  That of a large size is the power of two below
   it.  */
static inline uint64_t
value_class (enum value_kind kind, uint64_t value)
{
  switch (kind)
    {
    case VALUE_SIZE:
    case VALUE_INLINE_SIZE:
      return (value <= MAX_EXACT_VALUE
                  ? value
                  : UINT64_C (1) << (63 - __builtin_clzll (value)));
    case VALUE_DIVISOR:
      return (value <= MAX_EXACT_VALUE || !(value & (value - 1))
                  ? value
                  : VALUE_OTHER);
    case VALUE_TRIPS:
      return value <= MAX_SHORT_TRIPS ? value : VALUE_OTHER;
    case VALUE_OUTCOME:
      return value % N_OUTCOMES;
    default:
      return value != 0;
    }
}

#endif
