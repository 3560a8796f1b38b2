/* Ordering blocks by the extended TSP score.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/layout/ext-tsp.h"
#include "testsuite/support/check.h"

#define CONDITIONAL JUMP_CONDITIONAL
#define UNCONDITIONAL JUMP_UNCONDITIONAL

/* Check that the N blocks of JUMPS come in the order of the digits EXPECTED.
 */
static void
check_order (const struct layout_jump *jumps, size_t n, const char *expected)
{
  struct layout_block blocks[10] = { { 8, 0 } };
  for (size_t i = 0; i < n; i++)
    {
      blocks[jumps[i].dest].size = 8;
      blocks[jumps[i].dest].count += jumps[i].count;
      blocks[0].count += jumps[i].src == 0 ? jumps[i].count : 0;
    }
  struct layout_graph graph = { strlen (expected), n, blocks, jumps };
  uint32_t order[10];
  ext_tsp_order (&graph, order);
  char digits[11] = "";
  for (size_t i = 0; i < graph.n_blocks; i++)
    digits[i] = (char)('0' + order[i]);
  CHECK_STR (digits, expected);
}

TEST (the_likely_arm_falls_through)
{
  const struct layout_jump jumps[] = { { 0, 1, CONDITIONAL, 10 },
                                       { 0, 2, CONDITIONAL, 90 },
                                       { 1, 3, UNCONDITIONAL, 10 },
                                       { 2, 3, UNCONDITIONAL, 90 } };
  check_order (jumps, ARRAY_SIZE (jumps), "0231");
}

TEST (an_arm_of_two_runs_in_five_stays_in_line)
{
  const struct layout_jump jumps[] = { { 0, 1, CONDITIONAL, 60 },
                                       { 0, 2, CONDITIONAL, 40 },
                                       { 2, 1, UNCONDITIONAL, 40 } };
  check_order (jumps, ARRAY_SIZE (jumps), "021");
}

TEST (a_loop_is_rotated_to_end_in_its_test)
{
  const struct layout_jump jumps[] = { { 0, 1, UNCONDITIONAL, 10 },
                                       { 1, 2, CONDITIONAL, 1000 },
                                       { 1, 3, CONDITIONAL, 10 },
                                       { 2, 1, UNCONDITIONAL, 1000 } };
  check_order (jumps, ARRAY_SIZE (jumps), "0213");
}

TEST (a_jump_table_takes_no_fallthrough_from_a_branch)
{
  const struct layout_jump jumps[] = { { 0, 1, JUMP_ALWAYS_TAKEN, 60 },
                                       { 0, 2, JUMP_ALWAYS_TAKEN, 40 },
                                       { 2, 1, UNCONDITIONAL, 40 } };
  check_order (jumps, ARRAY_SIZE (jumps), "021");
}

TEST (blocks_that_never_ran_keep_their_order_at_the_end)
{
  const struct layout_jump jumps[] = { { 0, 2, CONDITIONAL, 0 },
                                       { 0, 4, CONDITIONAL, 5 },
                                       { 2, 1, UNCONDITIONAL, 0 },
                                       { 1, 3, UNCONDITIONAL, 0 } };
  check_order (jumps, ARRAY_SIZE (jumps), "04123");
}

static double
random_count (void)
{
  return random_below (4) ? (double)(random_next () >> random_below (64)) : 0;
}

/* Check the order of a graph of N blocks whose jumps go anywhere.  */
static void
check_random_graph (uint32_t n)
{
  AUTO_ARRAY struct layout_block *blocks = NULL;
  AUTO_ARRAY struct layout_jump *jumps = NULL;
  AUTO_ARRAY uint32_t *present = NULL;
  for (uint32_t i = 0; i < n; i++)
    {
      arrput (present, i);
      arrput (blocks,
              ((struct layout_block){ random_below (40), random_count () }));
      for (uint64_t j = random_below (3); j > 0; j--)
        arrput (jumps,
                ((struct layout_jump){ i, random_below (n), random_below (3),
                                       random_count () }));
    }
  struct layout_graph graph = { n, arrlenu (jumps), blocks, jumps };
  AUTO_FREE uint32_t *order = XCNEWVEC (uint32_t, n);
  ext_tsp_order (&graph, order);
  CHECK_EQ (order[0], 0);
  CHECK (ext_tsp_score (&graph, order) >= ext_tsp_score (&graph, present));
  qsort (order, n, sizeof *order, compare_uint32);
  for (uint32_t i = 0; i < n; i++)
    CHECK_EQ (order[i], i);
}

TEST (any_graph_gets_a_permutation_that_is_no_worse)
{
  for (int seed = 0; seed < 500; seed++)
    {
      random_seed (seed);
      check_random_graph (1 + seed % 50);
    }
  check_random_graph (20000);
}
