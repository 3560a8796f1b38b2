/* Properties of the flow solver on arbitrary graphs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <math.h>

#include "testsuite/support/check.h"
#include "testsuite/support/flow-graphs.h"

/* Terms in the exhaustive search are below this.  */
#define SMALL_COUNT 4

/* Whether each block has a path to one of those already MARKED, or from one if
   FORWARD.  With USED_ONLY, only edges with a count are followed.  */
static void
flood (const struct test_graph *graph, bool *marked, bool forward,
       bool used_only)
{
  for (bool changed = true; changed;)
    {
      changed = false;
      ARRAY_FOR_EACH (edge, graph->edges)
        {
          uint32_t from = forward ? edge->src : edge->dest;
          uint32_t to = forward ? edge->dest : edge->src;
          if (marked[from] && !marked[to] && (edge->count > 0 || !used_only))
            changed = marked[to] = true;
        }
    }
}

static bool
is_exit (const struct test_graph *graph, uint32_t block)
{
  ARRAY_FOR_EACH (edge, graph->edges)
    if (edge->src == block)
      return false;
  return true;
}

/* Whether every path from BLOCK can lead back to it.  */
static bool
is_in_endless_loop (const struct test_graph *graph, uint32_t block)
{
  size_t n = arrlenu (graph->counts);
  AUTO_FREE bool *after = XCNEWVEC (bool, n);
  AUTO_FREE bool *before = XCNEWVEC (bool, n);
  after[block] = before[block] = true;
  flood (graph, after, true, false);
  flood (graph, before, false, false);
  for (size_t i = 0; i < n; i++)
    if (after[i] && !before[i])
      return false;
  return !is_exit (graph, block);
}

static void
check_conservation (const struct test_graph *graph)
{
  size_t n = arrlenu (graph->counts);
  AUTO_FREE uint64_t *in = XCNEWVEC (uint64_t, n);
  AUTO_FREE uint64_t *out = XCNEWVEC (uint64_t, n);
  ARRAY_FOR_EACH (edge, graph->edges)
    {
      CHECK (edge->count <= graph->counts[edge->src]);
      out[edge->src] += edge->count;
      in[edge->dest] += edge->count;
    }
  for (uint32_t block = 0; block < n; block++)
    {
      CHECK (graph->counts[block] <= INT64_MAX);
      CHECK_EQ (in[block], block == 0 ? 0 : graph->counts[block]);
      CHECK (out[block] == graph->counts[block] || is_exit (graph, block)
             || is_in_endless_loop (graph, block));
    }
}

static void
check_no_islands (const struct test_graph *graph)
{
  AUTO_FREE bool *reached = XCNEWVEC (bool, arrlenu (graph->counts));
  reached[0] = true;
  flood (graph, reached, true, true);
  for (size_t block = 0; block < arrlenu (graph->counts); block++)
    CHECK (reached[block] || graph->counts[block] == 0);
}

static double
total_cost (const struct test_graph *graph)
{
  double cost = 0;
  ARRAY_FOR_EACH (term, graph->terms)
    {
      uint64_t count = term->subject == FLOW_BLOCK
                           ? graph->counts[term->index]
                           : graph->edges[term->index].count;
      cost += count < term->count
                  ? (double)(term->count - count) * term->cost_below
                  : (double)(count - term->count) * term->cost_above;
    }
  return cost;
}

/* Add any N_EDGES among N_BLOCKS, of which some are guessed never to run.  */
static void
add_random_edges (struct test_graph *graph, uint32_t n_blocks, size_t n_edges)
{
  test_graph_edge (graph, 0, n_blocks - 1, 1);
  while (arrlenu (graph->edges) < n_edges)
    {
      uint32_t src = random_below (n_blocks);
      uint32_t dest = 1 + random_below (n_blocks - 1);
      test_graph_edge (graph, src, dest, (double)random_below (5));
    }
}

static void
add_random_terms (struct test_graph *graph, size_t n, uint64_t count_limit,
                  uint64_t cost_limit)
{
  for (size_t i = 0; i < n; i++)
    {
      bool on_edge = random_below (4) == 0;
      struct flow_cost_term term
          = { .subject = on_edge ? FLOW_EDGE : FLOW_BLOCK };
      term.index = random_below (on_edge ? arrlenu (graph->edges)
                                         : arrlenu (graph->counts));
      term.count = random_below (count_limit);
      term.cost_below = random_below (cost_limit);
      term.cost_above = random_below (cost_limit);
      arrput (graph->terms, term);
    }
}

/* Set the block counts from the edges.  Return whether flow is conserved.  */
static bool
derive_block_counts (struct test_graph *graph)
{
  for (uint32_t block = 0; block < arrlenu (graph->counts); block++)
    {
      uint64_t in = 0, out = 0;
      ARRAY_FOR_EACH (edge, graph->edges)
        {
          in += edge->dest == block ? edge->count : 0;
          out += edge->src == block ? edge->count : 0;
        }
      graph->counts[block] = block == 0 ? out : in;
      if (graph->counts[block] != out && !is_exit (graph, block))
        return false;
    }
  return true;
}

/* The least cost of all flows with no edge above LIMIT.  */
static double
least_cost_by_search (struct test_graph *graph, uint64_t limit)
{
  double least = INFINITY;
  ARRAY_FOR_EACH (edge, graph->edges)
    edge->count = 0;
  for (size_t e = 0; e < arrlenu (graph->edges);)
    {
      if (derive_block_counts (graph))
        least = fmin (least, total_cost (graph));
      for (e = 0; e < arrlenu (graph->edges); e++)
        if (graph->edges[e].count++ == limit)
          graph->edges[e].count = 0;
        else
          break;
    }
  return least;
}

static bool
has_endless_loop (const struct test_graph *graph)
{
  for (uint32_t block = 0; block < arrlenu (graph->counts); block++)
    if (is_in_endless_loop (graph, block))
      return true;
  return false;
}

TEST (solve_matches_exhaustive_search)
{
  int n_compared = 0;
  for (int seed = 0; seed < 600; seed++)
    {
      random_seed (seed);
      SCOPED (test_graph) graph = { 0 };
      add_random_edges (&graph, 3 + random_below (2), 4 + random_below (2));
      add_random_terms (&graph, 6, SMALL_COUNT, 6);
      if (has_endless_loop (&graph))
        continue;
      test_graph_run (&graph, flow_solve);
      check_conservation (&graph);
      double cost = total_cost (&graph);
      uint64_t limit = SMALL_COUNT;
      ARRAY_FOR_EACH (edge, graph.edges)
        limit = edge->count > limit ? edge->count : limit;
      CHECK_EQ (cost, least_cost_by_search (&graph, limit));
      n_compared++;
    }
  CHECK (n_compared > 200);
}

/* The change in cost if *COUNT, which is part of GRAPH, changed by DELTA.  */
static double
marginal_cost (struct test_graph *graph, uint64_t *count, int delta)
{
  if (*count == 0 && delta < 0)
    return INFINITY;
  double before = total_cost (graph);
  *count += delta;
  double after = total_cost (graph);
  *count -= delta;
  return after - before;
}

struct move
{
  size_t from, to;
  double cost;
};

static void
add_moves (struct move **moves, struct test_graph *graph, uint64_t *count,
           size_t from, size_t to)
{
  arrput (*moves,
          ((struct move){ from, to, marginal_cost (graph, count, 1) }));
  arrput (*moves,
          ((struct move){ to, from, marginal_cost (graph, count, -1) }));
}

/* Whether a unit sent round some cycle would lower the cost, by Bellman and
   Ford's method.  Block B runs from node 2B to node 2B + 1.  */
static bool
can_be_improved (struct test_graph *graph)
{
  size_t n = arrlenu (graph->counts);
  AUTO_ARRAY struct move *moves = NULL;
  for (size_t block = 0; block < n; block++)
    {
      add_moves (&moves, graph, &graph->counts[block], 2 * block,
                 2 * block + 1);
      uint64_t returns = graph->counts[block];
      if (is_exit (graph, block))
        add_moves (&moves, graph, &returns, 2 * block + 1, 0);
    }
  ARRAY_FOR_EACH (edge, graph->edges)
    add_moves (&moves, graph, &edge->count, 2 * (size_t)edge->src + 1,
               2 * (size_t)edge->dest);

  AUTO_FREE double *distances = XCNEWVEC (double, 2 * n);
  bool changed = true;
  for (size_t round = 0; changed && round <= 2 * n; round++)
    {
      changed = false;
      ARRAY_FOR_EACH (move, moves)
        if (distances[move->from] + move->cost < distances[move->to])
          {
            distances[move->to] = distances[move->from] + move->cost;
            changed = true;
          }
    }
  return changed;
}

TEST (larger_graphs_are_solved_and_inferred_at_least_cost)
{
  for (uint32_t seed = 0; seed < 350; seed++)
    {
      random_seed (seed);
      struct graph_recipe recipe = { seed % N_SHAPES,
                                     10 + random_below (150),
                                     seed,
                                     .hidden = 0.3,
                                     .noise = 0.5,
                                     .guess_noise = 2,
                                     .equal_costs = seed % 2 };
      SCOPED (test_graph) graph;
      test_graph_generate (&graph, &recipe);
      add_random_terms (&graph, random_below (20), 2000000, 3);
      test_graph_run (&graph, flow_solve);
      check_conservation (&graph);
      CHECK (!can_be_improved (&graph));

      /* Only the single units that connect islands may cost more.  */
      double least = total_cost (&graph);
      test_graph_run (&graph, flow_infer);
      check_conservation (&graph);
      check_no_islands (&graph);
      CHECK_NEAR (total_cost (&graph), least, 200 * arrlen (graph.terms));
    }
}

static void
check_arbitrary_graphs (uint64_t count_limit, uint64_t cost_limit)
{
  for (int seed = 0; seed < 2000; seed++)
    {
      random_seed (seed);
      SCOPED (test_graph) graph = { 0 };
      uint32_t n_blocks = 2 + random_below (40);
      add_random_edges (&graph, n_blocks, random_below (3 * (size_t)n_blocks));
      add_random_terms (&graph, random_below (2 * (size_t)n_blocks),
                        count_limit, cost_limit);
      test_graph_run (&graph, flow_solve);
      check_conservation (&graph);
      test_graph_run (&graph, flow_infer);
      check_conservation (&graph);
      check_no_islands (&graph);
    }
}

TEST (small_counts_are_conserved_and_connected)
{
  check_arbitrary_graphs (4, 3);
}

TEST (large_counts_are_conserved_and_connected)
{
  check_arbitrary_graphs (1000000, 100);
}

TEST (counts_beyond_the_clamps_are_conserved_and_connected)
{
  check_arbitrary_graphs (4 * FLOW_MAX_COUNT, UINT32_MAX);
}

TEST (big_graphs_of_every_shape_are_conserved)
{
  for (enum graph_shape shape = 0; shape < N_SHAPES; shape++)
    {
      struct graph_recipe recipe
          = { shape, 5000, .hidden = 0.4, .noise = 0.3, .guess_noise = 2 };
      SCOPED (test_graph) graph;
      test_graph_generate (&graph, &recipe);
      test_graph_run (&graph, flow_infer);
      check_conservation (&graph);
    }
}
