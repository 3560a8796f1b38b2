/* Mending the counts that a compiler has broken.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/flow/fixup.h"
#include "testsuite/support/check.h"

enum
{
  ENTRY,
  TEST_BLOCK,
  PREHEADER,
  LOOP,
  AFTER,
  FAILURE,
  N_BLOCKS
};

/* Reconcile the COUNTS of a loop behind a test, which leads to the loop with
   the probability PASSES and else to a failure.  */
static bool
reconcile_loop (uint64_t *counts, double passes)
{
  struct flow_edge edges[] = {
    { ENTRY, TEST_BLOCK, 1, 0 },
    { TEST_BLOCK, PREHEADER, passes, 0 },
    { TEST_BLOCK, FAILURE, 1 - passes, 0 },
    { PREHEADER, LOOP, 1, 0 },
    { LOOP, LOOP, 0.99, 0 },
    { LOOP, AFTER, 0.01, 0 },
  };
  struct flow_graph graph = { .n_blocks = N_BLOCKS,
                              .n_edges = ARRAY_SIZE (edges),
                              .edges = edges };
  graph.block_counts = counts;
  if (!flow_has_false_zero (&graph))
    return false;
  flow_fixup (&graph);
  return true;
}

TEST (counts_without_a_false_zero_are_left_alone)
{
  uint64_t counts[] = { 1000, 1000, 700, 100000, UNKNOWN_COUNT, 0 };
  CHECK (!reconcile_loop (counts, 1));
  CHECK_EQ (counts[PREHEADER], 700);
}

TEST (a_zero_on_the_way_to_a_loop_is_raised)
{
  uint64_t counts[] = { 1000, 1000, 0, 100000, 1000, 0 };
  CHECK (reconcile_loop (counts, 1));
  CHECK_EQ (counts[PREHEADER], 1000);
  CHECK_NEAR (counts[LOOP], 100000, 10);
  CHECK_EQ (counts[FAILURE], 0);
}

TEST (a_zero_after_a_loop_is_raised)
{
  uint64_t counts[] = { 1000, 1000, 1000, 100000, 0, 0 };
  CHECK (reconcile_loop (counts, 1));
  CHECK_EQ (counts[AFTER], 1000);
}

TEST (no_count_falls_to_zero_and_the_entry_stays)
{
  uint64_t counts[] = { 1000, 1000, 0, 100000, 1000, 1000 };
  CHECK (reconcile_loop (counts, 0));
  CHECK_EQ (counts[ENTRY], 1000);
  CHECK_EQ (counts[PREHEADER] + counts[FAILURE], 1000);
  CHECK (counts[PREHEADER] >= 100 && counts[FAILURE] >= 100);
}
