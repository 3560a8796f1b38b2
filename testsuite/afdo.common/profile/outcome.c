/* Tests of the outcomes of conditions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/profile/values.h"
#include "testsuite/support/check.h"

static void
check_name (enum compare_op comparison, enum comparand_kind kind,
            int64_t constant, const char *expected)
{
  AUTO_FREE char *name = outcome_name (
      outcome_of (comparison, (struct comparand){ kind, constant }));
  CHECK_STR (name, expected);
}

TEST (forms_of_one_condition_have_one_outcome)
{
  check_name (COMPARISON_LT, COMPARAND_CONSTANT, 12, "le11");
  check_name (COMPARISON_LE, COMPARAND_CONSTANT, 11, "le11");
  check_name (COMPARISON_GE, COMPARAND_CONSTANT, 12, "gt11");
  check_name (COMPARISON_NE, COMPARAND_CONSTANT, -1, "ne255");
  check_name (COMPARISON_NE, COMPARAND_CONSTANT, UINT16_MAX, "ne255");
  check_name (COMPARISON_EQ, COMPARAND_RESULT, 0, "eq0");
  check_name (COMPARISON_EQ, COMPARAND_MASK, 0x600, "clear6");
  check_name (COMPARISON_NE, COMPARAND_MASK, 0x8000, "le255");
  check_name (COMPARISON_LT, COMPARAND_CONSTANT, 0, "le255");
  check_name (COMPARISON_LT, COMPARAND_VARIABLE, 0, "strict");
  check_name (COMPARISON_GT, COMPARAND_VARIABLE, 0, "strict");
  check_name (COMPARISON_GE, COMPARAND_VARIABLE, 0, "weak");
  check_name (COMPARISON_NE, COMPARAND_VARIABLE, 0, "different");
}

TEST (arithmetic_and_masks_tell_no_order)
{
  CHECK (outcome_of (COMPARISON_LT, (struct comparand){ COMPARAND_RESULT, 0 })
         == NO_OUTCOME);
  CHECK (outcome_of (COMPARISON_LT, (struct comparand){ COMPARAND_MASK, 1 })
         == NO_OUTCOME);
  CHECK (outcome_of (COMPARISON_EQ, (struct comparand){ COMPARAND_MASK, 0 })
         == NO_OUTCOME);
}

TEST (each_name_reads_back)
{
  uint64_t value;
  for (uint32_t outcome = 0; outcome < N_OUTCOMES; outcome++)
    {
      AUTO_FREE char *name = value_class_name (VALUE_OUTCOME, outcome);
      CHECK (value_class_parse (VALUE_OUTCOME, name, &value)
             && value == outcome);
    }
  static const char *const wrong[] = { "", "eq", "eq256", "same1", "miss" };
  for (size_t i = 0; i < ARRAY_SIZE (wrong); i++)
    CHECK (!value_class_parse (VALUE_OUTCOME, wrong[i], &value));
}
