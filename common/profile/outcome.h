/* What a test found, in terms that a statement shares with its jump.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* An optimiser may invert a condition, swap its operands or narrow them.  An
   outcome leaves all that out, so it tells which way a jump went in the
   source, and which of the tests of a macro the jump was.  */

#ifndef AFDO_PROFILE_OUTCOME_H
#define AFDO_PROFILE_OUTCOME_H

#include <stdbool.h>
#include <stdint.h>

/* Signed or not.  */
enum compare_op
{
  COMPARISON_UNKNOWN,
  COMPARISON_EQ,
  COMPARISON_NE,
  COMPARISON_LT,
  COMPARISON_LE,
  COMPARISON_GT,
  COMPARISON_GE
};

enum comparand_kind
{
  COMPARAND_UNKNOWN,
  COMPARAND_VARIABLE,
  COMPARAND_CONSTANT,
  COMPARAND_RESULT, /* Zero, by arithmetic, which tells only equality.  */
  COMPARAND_MASK    /* Likewise, for the value's bits of CONSTANT.  */
};

/* What a value is compared with.  */
struct comparand
{
  enum comparand_kind kind;
  uint64_t constant;
};

/* Outcomes are numbers below N_OUTCOMES, which files store.  */
#define N_OUTCOMES 1540
#define NO_OUTCOME UINT32_MAX

/* Return the outcome that COMPARISON with OTHER holds, or NO_OUTCOME.  */
uint32_t outcome_of (enum compare_op comparison, struct comparand other);

static inline uint32_t
opposite_outcome (uint32_t outcome)
{
  return outcome ^ 1;
}

/* Return a word such as "eq8", which the caller frees.  */
char *outcome_name (uint32_t outcome);

/* Return the outcome called NAME, or NO_OUTCOME.  */
uint32_t outcome_parse (const char *name);

#endif
