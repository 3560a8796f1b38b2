/* What a test found, in terms that a statement shares with its jump.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/profile/outcome.h"

#include "common/util/base.h"

/* The first outcome of each relation.  The last three have a pair for each
   value of a byte.  */
enum relation
{
  SAME = 0,
  STRICT = 2, /* Less or greater, whichever the test was.  */
  EQUAL = 4,
  AT_MOST = EQUAL + 512,
  CLEAR = AT_MOST + 512
};

static const struct
{
  enum relation relation;
  const char *names[2];
} relations[] = { { CLEAR, { "clear", "set" } },
                  { AT_MOST, { "le", "gt" } },
                  { EQUAL, { "eq", "ne" } },
                  { STRICT, { "strict", "weak" } },
                  { SAME, { "same", "different" } } };

static uint32_t
with_constant (enum relation relation, uint64_t constant)
{
  return relation + 2 * (uint8_t)constant;
}

/* Return the outcome that no bit of MASK is set.  An instruction may read only
   the byte that it needs, and test its top bit as a sign.  */
static uint32_t
all_clear (uint64_t mask)
{
  uint8_t byte = mask >> (__builtin_ctzll (mask) & ~7);
  return byte == 0x80 ? opposite_outcome (with_constant (AT_MOST, -1))
                      : with_constant (CLEAR, byte);
}

uint32_t
outcome_of (enum compare_op comparison, struct comparand other)
{
  if (comparison == COMPARISON_UNKNOWN || other.kind == COMPARAND_UNKNOWN)
    return NO_OUTCOME;
  bool is_equality
      = comparison == COMPARISON_EQ || comparison == COMPARISON_NE;
  bool is_unequal = comparison == COMPARISON_NE;
  if (other.kind == COMPARAND_MASK)
    return is_equality && other.constant
               ? all_clear (other.constant) ^ is_unequal
               : NO_OUTCOME;
  if (is_equality)
    return (other.kind == COMPARAND_VARIABLE
                ? SAME
                : with_constant (EQUAL, other.constant))
           ^ is_unequal;
  if (other.kind == COMPARAND_RESULT)
    return NO_OUTCOME;
  if (other.kind == COMPARAND_VARIABLE)
    return STRICT
           ^ (comparison == COMPARISON_LE || comparison == COMPARISON_GE);
  bool is_below = comparison == COMPARISON_LT || comparison == COMPARISON_GE;
  return with_constant (AT_MOST, other.constant - is_below)
         ^ (comparison == COMPARISON_GT || comparison == COMPARISON_GE);
}

char *
outcome_name (uint32_t outcome)
{
  size_t i = 0;
  while (outcome < relations[i].relation)
    i++;
  const char *name = relations[i].names[outcome & 1];
  return outcome < EQUAL
             ? xstrdup (name)
             : xasprintf ("%s%u", name, (outcome - relations[i].relation) / 2);
}

uint32_t
outcome_parse (const char *name)
{
  for (size_t i = 0; i < ARRAY_SIZE (relations); i++)
    for (uint32_t side = 0; side < 2; side++)
      if (starts_with (name, relations[i].names[side]))
        return with_constant (
                   relations[i].relation,
                   strtoull (name + strlen (relations[i].names[side]), NULL,
                             10))
               + side;
  return NO_OUTCOME;
}
