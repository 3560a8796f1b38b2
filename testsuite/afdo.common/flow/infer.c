/* What inference chooses where the measurements leave a choice.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <math.h>

#include "testsuite/support/check.h"
#include "testsuite/support/flow-graphs.h"

#define CHECK_COUNT(block, expected)                                          \
  CHECK_NEAR (graph.counts[block], expected, 0.005 * (expected))

/* Blocks HEAD to HEAD + 3, with SHARE of the flow guessed for HEAD + 1.  */
static void
add_diamond (struct test_graph *graph, uint32_t head, double share)
{
  test_graph_edge (graph, head, head + 1, share);
  test_graph_edge (graph, head, head + 2, 1 - share);
  test_graph_edge (graph, head + 1, head + 3, 1);
  test_graph_edge (graph, head + 2, head + 3, 1);
}

/* A loop from HEAD to TAIL, between the blocks next to those.  */
static void
add_loop (struct test_graph *graph, uint32_t head, uint32_t tail, double trips)
{
  test_graph_edge (graph, head - 1, head, 1);
  test_graph_edge (graph, tail, head, trips - 1);
  test_graph_edge (graph, tail, tail + 1, 1);
}

static void
add_range (struct test_graph *graph, uint32_t block, uint64_t low,
           uint64_t high)
{
  arrput (graph->terms,
          ((struct flow_cost_term){ FLOW_BLOCK, block, low, 1, 0 }));
  arrput (graph->terms,
          ((struct flow_cost_term){ FLOW_BLOCK, block, high, 0, 1 }));
}

TEST (graphs_of_no_block_and_of_one)
{
  SCOPED (test_graph) graph = { 0 };
  test_graph_run (&graph, flow_infer);
  arrput (graph.counts, 0);
  test_graph_add_term (&graph, 0, UINT64_MAX, UINT32_MAX);
  test_graph_run (&graph, flow_infer);
  CHECK_EQ (graph.counts[0], FLOW_MAX_COUNT);
}

TEST (no_terms_give_no_flow)
{
  SCOPED (test_graph) graph = { 0 };
  add_diamond (&graph, 1, 0.5);
  add_loop (&graph, 1, 4, 10);
  test_graph_run (&graph, flow_infer);
  ARRAY_FOR_EACH (count, graph.counts)
    CHECK_EQ (*count, 0);
}

TEST (unmeasured_diamond_splits_by_guess)
{
  SCOPED (test_graph) graph = { 0 };
  add_diamond (&graph, 0, 0.3);
  test_graph_add_term (&graph, 0, 1000, 1);
  test_graph_run (&graph, flow_infer);
  CHECK_EQ (graph.counts[1], 300);
  CHECK_EQ (graph.counts[2], 700);
}

TEST (measurement_beats_guess)
{
  SCOPED (test_graph) graph = { 0 };
  add_diamond (&graph, 0, 0.001);
  test_graph_add_term (&graph, 0, 1000, 1);
  arrput (graph.terms, ((struct flow_cost_term){ FLOW_EDGE, 0, 900, 1, 1 }));
  test_graph_run (&graph, flow_infer);
  CHECK_EQ (graph.counts[1], 900);
  CHECK_EQ (graph.counts[2], 100);
}

TEST (parallel_edges_split_by_guess)
{
  const double guesses[][2]
      = { { 6, 2 }, { 0, 0 }, { NAN, 1 }, { -1, 1 }, { INFINITY, 1 } };
  const uint64_t expected[] = { 750, 500, 0, 0, 1000 };
  for (size_t i = 0; i < ARRAY_SIZE (expected); i++)
    {
      SCOPED (test_graph) graph = { 0 };
      test_graph_edge (&graph, 0, 1, guesses[i][0]);
      test_graph_edge (&graph, 0, 1, guesses[i][1]);
      test_graph_add_term (&graph, 1, 1000, 1);
      test_graph_run (&graph, flow_infer);
      CHECK_EQ (graph.edges[0].count, expected[i]);
    }
}

TEST (cold_case_gives_its_share_to_the_others)
{
  SCOPED (test_graph) graph = { 0 };
  add_diamond (&graph, 0, 0.25);
  test_graph_edge (&graph, 0, 4, 10);
  test_graph_edge (&graph, 4, 5, 1);
  test_graph_add_term (&graph, 1, 100, 1);
  test_graph_add_term (&graph, 5, 0, 1);
  test_graph_run (&graph, flow_infer);
  CHECK_COUNT (2, 300);
  CHECK_COUNT (4, 0);
}

TEST (unmeasured_loops_get_guessed_trip_counts)
{
  SCOPED (test_graph) graph = { 0 };
  add_loop (&graph, 1, 6, 100);
  add_loop (&graph, 2, 5, 200);
  add_diamond (&graph, 2, 0.25);
  test_graph_add_term (&graph, 0, 7, 1);
  test_graph_run (&graph, flow_infer);
  CHECK_EQ (graph.counts[1], 700);
  CHECK_EQ (graph.counts[2], 140000);
  CHECK_EQ (graph.counts[3], 35000);
}

TEST (guessed_trip_counts_do_not_overflow)
{
  const uint32_t depth = 100;
  SCOPED (test_graph) graph = { 0 };
  for (uint32_t i = 1; i <= depth; i++)
    add_loop (&graph, i, 2 * depth - i, 1e9);
  test_graph_add_term (&graph, 0, 1000, 1);
  test_graph_run (&graph, flow_infer);
  CHECK_EQ (graph.counts[0], 1000);
  CHECK_EQ (graph.counts[depth], FLOW_MAX_COUNT);
}

TEST (loop_body_implies_entry)
{
  SCOPED (test_graph) graph = { 0 };
  add_loop (&graph, 1, 4, 20);
  add_diamond (&graph, 1, 0.5);
  test_graph_add_term (&graph, 2, 50000, 1);
  test_graph_run (&graph, flow_infer);
  CHECK_COUNT (1, 100000);
  CHECK_COUNT (0, 5000);
}

TEST (enclosing_code_implies_loop_entry)
{
  SCOPED (test_graph) graph = { 0 };
  test_graph_edge (&graph, 0, 1, 1);
  add_loop (&graph, 2, 2, 10);
  test_graph_edge (&graph, 0, 3, 1);
  test_graph_add_term (&graph, 0, 1000, 1);
  test_graph_add_term (&graph, 2, 1000000000, 1);
  test_graph_run (&graph, flow_infer);
  CHECK_COUNT (0, 1000);
  CHECK_COUNT (1, 1000);
}

/* The totals move every edge off its guess, but the odds ratio stays 9.  */
TEST (region_of_several_entries_and_exits_keeps_proportions)
{
  SCOPED (test_graph) graph = { 0 };
  uint32_t edges[2][2];
  for (uint32_t from = 0; from < 2; from++)
    {
      test_graph_edge (&graph, 0, 1 + from, 1);
      for (uint32_t to = 0; to < 2; to++)
        edges[from][to]
            = test_graph_edge (&graph, 1 + from, 3 + to, from == to ? 3 : 1);
    }
  test_graph_add_term (&graph, 1, 10000, 1);
  test_graph_add_term (&graph, 2, 20000, 1);
  test_graph_add_term (&graph, 3, 19000, 1);
  test_graph_run (&graph, flow_infer);
  CHECK_NEAR (graph.edges[edges[0][0]].count, 9000, 10);
  CHECK_NEAR (graph.edges[edges[1][1]].count, 10000, 10);
}

TEST (irreducible_loop_follows_guesses)
{
  SCOPED (test_graph) graph = { 0 };
  add_diamond (&graph, 0, 0.25);
  test_graph_edge (&graph, 1, 2, 1);
  test_graph_edge (&graph, 2, 1, 1);
  test_graph_add_term (&graph, 0, 12000, 1);
  test_graph_run (&graph, flow_infer);
  CHECK_COUNT (1, 10000);
  CHECK_COUNT (2, 14000);
}

TEST (tied_terms_of_one_block_meet_in_the_middle)
{
  SCOPED (test_graph) graph = { 0 };
  add_diamond (&graph, 0, 0.5);
  test_graph_add_term (&graph, 0, 10000, 1);
  test_graph_add_term (&graph, 1, 1000, 1);
  test_graph_add_term (&graph, 1, 2000, 1);
  test_graph_run (&graph, flow_infer);
  CHECK_NEAR (graph.counts[1], 1500, 50);
}

TEST (tied_blocks_meet_in_the_middle)
{
  SCOPED (test_graph) graph = { 0 };
  test_graph_edge (&graph, 0, 1, 1);
  test_graph_add_term (&graph, 0, 1000, 1);
  test_graph_add_term (&graph, 1, 2000, 1);
  test_graph_run (&graph, flow_infer);
  CHECK_COUNT (0, 1500);
}

TEST (cases_of_a_switch_share_a_shortfall)
{
  const uint32_t n_cases = 200;
  SCOPED (test_graph) graph = { 0 };
  test_graph_add_term (&graph, 0, 12000 * (uint64_t)n_cases, 10);
  for (uint32_t block = 1; block <= n_cases; block++)
    {
      test_graph_edge (&graph, 0, block, 1);
      test_graph_add_term (&graph, block, 10000, 1);
    }
  test_graph_run (&graph, flow_infer);
  for (uint32_t block = 1; block <= n_cases; block++)
    CHECK_COUNT (block, 12000);
}

TEST (one_sided_term_only_bounds_the_guess)
{
  for (uint64_t floor = 100; floor <= 800; floor += 700)
    {
      SCOPED (test_graph) graph = { 0 };
      add_diamond (&graph, 0, 0.5);
      test_graph_add_term (&graph, 0, 1000, 10);
      arrput (graph.terms,
              ((struct flow_cost_term){ FLOW_BLOCK, 1, floor, 1, 0 }));
      test_graph_run (&graph, flow_infer);
      CHECK_EQ (graph.counts[1], floor < 500 ? 500 : floor);
    }
}

TEST (noise_within_error_ranges_empties_no_branch)
{
  SCOPED (test_graph) graph = { 0 };
  add_diamond (&graph, 0, 0.8);
  add_range (&graph, 0, 90000, 110000);
  add_range (&graph, 1, 92000, 112000);
  test_graph_run (&graph, flow_infer);
  CHECK (graph.counts[2] > 1000);
}

TEST (edge_of_guess_0_gets_only_what_is_needed)
{
  SCOPED (test_graph) graph = { 0 };
  add_diamond (&graph, 0, 0);
  test_graph_add_term (&graph, 2, 700, 2);
  test_graph_run (&graph, flow_infer);
  CHECK_EQ (graph.counts[1], 0);

  add_range (&graph, 0, 1000, 2000);
  test_graph_run (&graph, flow_infer);
  CHECK_EQ (graph.counts[1], 300);
}

TEST (island_is_joined_without_adding_to_the_entry)
{
  SCOPED (test_graph) graph = { 0 };
  test_graph_edge (&graph, 0, 1, 1);
  add_loop (&graph, 2, 2, 10);
  test_graph_edge (&graph, 0, 3, 1);
  test_graph_add_term (&graph, 0, 100, 1);
  test_graph_add_term (&graph, 1, 0, 1);
  test_graph_add_term (&graph, 2, 5000, 1);
  test_graph_run (&graph, flow_infer);
  CHECK_EQ (graph.counts[0], 100);
  CHECK_EQ (graph.counts[1], 1);
  CHECK_EQ (graph.counts[2], 5000);
}

TEST (endless_loop_keeps_its_counts)
{
  for (uint64_t entries = 0; entries <= 3; entries += 3)
    {
      SCOPED (test_graph) graph = { 0 };
      test_graph_edge (&graph, 0, 1, 1);
      add_diamond (&graph, 1, 0.5);
      test_graph_edge (&graph, 4, 1, 1);
      test_graph_add_term (&graph, 0, entries, 1);
      test_graph_add_term (&graph, 1, 9000, 1);
      test_graph_add_term (&graph, 2, 2000, 1);
      test_graph_run (&graph, flow_infer);
      CHECK_EQ (graph.counts[0], entries > 0 ? entries : 1);
      CHECK_EQ (graph.counts[3], 7000);
      CHECK_EQ (graph.counts[4], 9000);
    }
}

TEST (unreachable_loop_gets_nothing)
{
  SCOPED (test_graph) graph = { 0 };
  test_graph_edge (&graph, 0, 3, 1);
  add_loop (&graph, 2, 2, 10);
  test_graph_add_term (&graph, 0, 5, 1);
  test_graph_add_term (&graph, 2, 1000, 1);
  test_graph_run (&graph, flow_infer);
  CHECK_EQ (graph.counts[2], 0);
  CHECK_EQ (graph.counts[3], 5);
}

TEST (true_guesses_recover_all_hidden_counts)
{
  for (uint32_t seed = 0; seed < 300; seed++)
    {
      random_seed (seed);
      struct graph_recipe recipe
          = { seed % SHAPE_TANGLE, 100, seed, .hidden = 0.7 };
      SCOPED (test_graph) graph;
      test_graph_generate (&graph, &recipe);
      test_graph_run (&graph, flow_infer);
      for (size_t e = 0; e < arrlenu (graph.edges); e++)
        CHECK_NEAR (graph.edges[e].count, graph.true_edges[e],
                    0.02 * graph.true_blocks[graph.edges[e].src] + 100);
    }
}

/* The mean error of SOLVER's branch probabilities on noisy graphs.  */
static double
probability_error (void (*solver) (struct flow_graph *))
{
  double error = 0, n_branches = 0;
  for (uint32_t seed = 0; seed < 200; seed++)
    {
      struct graph_recipe recipe
          = { SHAPE_STRUCTURED, 60, seed, .hidden = 0.3, .noise = 0.05,
              .guess_noise = 3 };
      SCOPED (test_graph) graph;
      test_graph_generate (&graph, &recipe);
      test_graph_run (&graph, solver);
      for (size_t e = 0; e < arrlenu (graph.edges); e++)
        {
          const struct flow_edge *edge = &graph.edges[e];
          double truth = graph.true_edges[e] / graph.true_blocks[edge->src];
          if (truth < 1)
            {
              error += fabs (truth
                             - ((double)edge->count + 0.5)
                                   / ((double)graph.counts[edge->src] + 1));
              n_branches++;
            }
        }
    }
  return error / n_branches;
}

TEST (rough_guesses_halve_the_error_of_noisy_measurements)
{
  CHECK (probability_error (flow_infer) < probability_error (flow_solve) / 2);
}
