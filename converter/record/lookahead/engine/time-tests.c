/* Which branches on the time always go the same way.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/time-tests.h"

#include "converter/record/lookahead/engine/hash.h"

#define TABLE_BITS 8

/* Chance gives such a streak once in a million paths.  */
#define MIN_STREAK 20

/* A very short timeout is always over after a pause.  Only a thread that was
   stopped after its reading shows that, which is rare, so it counts as much as
   so many paths.  */
#define REFUTATION 1000

static struct time_test
{
  uint64_t address, next;
  uint64_t last_path;
  int64_t streak;
} tests[1 << TABLE_BITS];

static uint64_t n_paths;

void
time_tests_start (void)
{
  n_paths++;
}

bool
time_tests_judge (const struct cpu_step *step)
{
  struct time_test *test = &tests[hash_bits (step->address, TABLE_BITS)];
  if (test->address != step->address
      || (test->next != step->next && test->streak >= 0))
    *test = (struct time_test){ step->address, step->next, n_paths, 0 };
  test->streak += test->last_path != n_paths;
  test->last_path = n_paths;
  return test->streak >= MIN_STREAK;
}

void
time_tests_check (const struct cpu_step *step)
{
  struct time_test *test = &tests[hash_bits (step->address, TABLE_BITS)];
  if (test->address == step->address && test->next != step->next)
    test->streak = -REFUTATION;
}
