/* Tests of merging profiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/support/check.h"
#include "testsuite/support/profiles.h"

static void
check_same_bytes (struct profile *a, struct profile *b, unsigned gcc_major)
{
  SCOPED (buffer) file_a = { 0 };
  SCOPED (buffer) file_b = { 0 };
  profile_as_gcov (a, gcc_major, &file_a);
  profile_as_gcov (b, gcc_major, &file_b);
  CHECK_EQ (arrlen (file_a.bytes), arrlen (file_b.bytes));
  CHECK (memcmp (file_a.bytes, file_b.bytes, arrlenu (file_a.bytes)) == 0);
}

TEST (any_order_and_grouping_gives_the_same_bytes)
{
  for (int seed = 0; seed < 100; seed++)
    {
      random_seed (seed);
      struct profile parts[3] = { 0 };
      SCOPED (profile) forward = { 0 };
      for (int i = 0; i < 3; i++)
        {
          random_profile (&parts[i], 30, random_next);
          profile_merge (&forward, &parts[i], 1);
        }
      profile_merge (&parts[1], &parts[0], 1);
      profile_merge (&parts[2], &parts[1], 1);
      check_same_bytes (&forward, &parts[2], 12 + seed % 5);
      for (int i = 0; i < 3; i++)
        profile_deinit (&parts[i]);
    }
}

TEST (a_weight_is_repetition)
{
  for (int seed = 0; seed < 30; seed++)
    {
      random_seed (seed);
      SCOPED (profile) part = { 0 };
      SCOPED (profile) weighted = { 0 };
      SCOPED (profile) repeated = { 0 };
      random_profile (&part, 10, random_next);
      profile_merge (&weighted, &part, 3);
      for (int i = 0; i < 3; i++)
        profile_merge (&repeated, &part, 1);
      check_same_bytes (&weighted, &repeated, 16);
    }
}

/* Merge the profiles TEXT_A and TEXT_B into the empty SUM.  */
static void
merge_texts (const char *text_a, const char *text_b, struct profile *sum)
{
  SCOPED (profile) other = { 0 };
  CHECK_OK (profile_from_text (text_a, sum));
  CHECK_OK (profile_from_text (text_b, &other));
  profile_merge (sum, &other, 1);
}

TEST (periods_and_kinds_mix_as_executions)
{
  SCOPED (profile) periods = { 0 };
  merge_texts ("!Evidence: timer scale=100\nf:0:3\n",
               "!Evidence: timer scale=250\nf:0:2\n", &periods);
  CHECK_EQ (periods.totals[EVIDENCE_TIMER].scale, 50);
  CHECK_EQ (profile_executions (&periods, &periods.functions[0]->entry), 800);

  SCOPED (profile) kinds = { 0 };
  merge_texts ("!Evidence: timer scale=100\nf:0:3\n",
               "!Evidence: branch scale=7\nf:0:2\n", &kinds);
  CHECK_EQ (kinds.functions[0]->entry.of[EVIDENCE_TIMER], 3);
  CHECK_EQ (profile_executions (&kinds, &kinds.functions[0]->entry), 314);
}

TEST (sums_saturate)
{
  SCOPED (profile) sum = { 0 };
  merge_texts ("f:0:18446744073709551610\n", "f:0:10\n", &sum);
  CHECK_EQ (sum.functions[0]->entry.of[EVIDENCE_BRANCH], UINT64_MAX);
}

TEST (versions_stay_apart_and_the_first_run_is_the_earliest)
{
  SCOPED (profile) sum = { 0 };
  merge_texts ("f:0:1\n !FirstRun: 9\nf:0:1\n !Shape: 5\n",
               "f:0:1\n !FirstRun: 4\nf:0:1\n !Unit: b.c\n", &sum);
  CHECK_EQ (arrlen (sum.functions), 3);
  CHECK_EQ (sum.functions[0]->first_run, 4);
}
