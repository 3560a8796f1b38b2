/* Control-flow graphs for testing and timing the flow solver.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/support/flow-graphs.h"

#include <math.h>

#define ENTRY_COUNT 1e6

const char *const shape_names[N_SHAPES]
    = { "structured",  "straight", "diamonds", "early returns",
        "interpreter", "nested",   "tangle" };

void
test_graph_deinit (struct test_graph *graph)
{
  arrfree (graph->counts);
  arrfree (graph->edges);
  arrfree (graph->terms);
  arrfree (graph->true_blocks);
  arrfree (graph->true_edges);
}

static uint32_t
new_block (struct test_graph *graph)
{
  arrput (graph->counts, 0);
  arrput (graph->true_blocks, 0);
  return arrlenu (graph->counts) - 1;
}

uint32_t
test_graph_edge (struct test_graph *graph, uint32_t src, uint32_t dest,
                 double guess)
{
  while (arrlenu (graph->counts) <= src || arrlenu (graph->counts) <= dest)
    new_block (graph);
  arrput (graph->edges, ((struct flow_edge){ src, dest, guess, 0 }));
  arrput (graph->true_edges, 0);
  return arrlenu (graph->edges) - 1;
}

void
test_graph_add_term (struct test_graph *graph, uint32_t block, uint64_t count,
                     uint32_t cost)
{
  arrput (graph->terms,
          ((struct flow_cost_term){ FLOW_BLOCK, block, count, cost, cost }));
}

void
test_graph_run (struct test_graph *graph, void (*solver) (struct flow_graph *))
{
  struct flow_graph view = { .n_blocks = arrlenu (graph->counts),
                             .n_edges = arrlenu (graph->edges),
                             .n_terms = arrlenu (graph->terms),
                             .block_counts = graph->counts,
                             .edges = graph->edges,
                             .terms = graph->terms };
  solver (&view);
}

static double
uniform (struct test_graph *graph)
{
  return erand48 (graph->random);
}

static uint32_t
below (struct test_graph *graph, uint32_t limit)
{
  return (uint32_t)(uniform (graph) * limit);
}

/* Add an edge that really ran COUNT times, and return DEST.  */
static uint32_t
jump (struct test_graph *graph, uint32_t src, uint32_t dest, double count)
{
  uint32_t edge = test_graph_edge (graph, src, dest, 0);
  graph->true_edges[edge] = count;
  graph->true_blocks[dest] += count;
  return dest;
}

static uint32_t
jump_to_new (struct test_graph *graph, uint32_t src, double count)
{
  return jump (graph, src, new_block (graph), count);
}

static void
fall_into (struct test_graph *graph, uint32_t src, uint32_t dest)
{
  jump (graph, src, dest, graph->true_blocks[src]);
}

/* Each of these adds about SIZE blocks after block FROM, and returns the last,
   which runs as often as FROM.  */

static uint32_t add_statements (struct test_graph *graph, uint32_t from,
                                uint32_t size);

/* A switch of N_ARMS.  An arm may fall through into the next.  */
static uint32_t
add_switch (struct test_graph *graph, uint32_t from, uint32_t size,
            uint32_t n_arms)
{
  AUTO_FREE double *shares = XNEWVEC (double, n_arms);
  double total = 0;
  for (uint32_t i = 0; i < n_arms; i++)
    total += shares[i] = 0.01 + pow (uniform (graph), 3);
  uint32_t join = new_block (graph), arm = new_block (graph);
  for (uint32_t i = 0; i < n_arms; i++)
    {
      jump (graph, from, arm, graph->true_blocks[from] * shares[i] / total);
      uint32_t end = add_statements (graph, arm, size / n_arms);
      arm = i + 1 < n_arms ? new_block (graph) : join;
      fall_into (graph, end, below (graph, 8) == 0 ? arm : join);
    }
  return join;
}

/* if (A && B) ... else ..., where the second arm may be empty.  */
static uint32_t
add_conjunction (struct test_graph *graph, uint32_t from, uint32_t size)
{
  double count = graph->true_blocks[from];
  double first = count * uniform (graph), both = first * uniform (graph);
  uint32_t test = jump_to_new (graph, from, first);
  uint32_t other = jump_to_new (graph, from, count - first);
  jump (graph, test, other, first - both);
  uint32_t end = add_statements (graph, jump_to_new (graph, test, both), size);
  uint32_t join
      = below (graph, 2) ? other : jump_to_new (graph, other, count - both);
  fall_into (graph, end, join);
  return join;
}

/* A loop with a guard before it, and perhaps a break.  */
static uint32_t
add_loop (struct test_graph *graph, uint32_t from, uint32_t size)
{
  double count = graph->true_blocks[from];
  double entries = count * sqrt (uniform (graph));
  double repeats = fmin (entries * pow (50, uniform (graph)), 1e10);
  double breaks = below (graph, 2) ? entries * uniform (graph) : 0;
  uint32_t join = jump_to_new (graph, from, count - entries);
  uint32_t header = jump_to_new (graph, from, entries);
  uint32_t latch = new_block (graph);
  jump (graph, latch, header, repeats);
  uint32_t end = add_statements (graph, header, size / 2);
  if (breaks > 0)
    {
      jump (graph, end, join, breaks);
      end = jump_to_new (graph, end, entries + repeats - breaks);
    }
  end = add_statements (graph, end, size / 2);
  jump (graph, end, latch, repeats);
  return jump (graph, end, join, entries - breaks);
}

static uint32_t
add_statements (struct test_graph *graph, uint32_t from, uint32_t size)
{
  size_t goal = arrlenu (graph->counts) + size;
  while (arrlenu (graph->counts) + 2 < goal)
    {
      uint32_t room = goal - arrlenu (graph->counts) - 2;
      uint32_t inner = (uint32_t)pow (room, uniform (graph)) - 1;
      uint32_t kind = below (graph, 8);
      if (kind < 2)
        from = add_loop (graph, from, inner);
      else if (kind < 4)
        from = add_conjunction (graph, from, inner);
      else
        from = add_switch (graph, from, inner, kind < 7 ? 2 : 5);
    }
  return from;
}

static void
add_early_returns (struct test_graph *graph, uint32_t size)
{
  uint32_t exit = new_block (graph), block = 0;
  while (arrlenu (graph->counts) < size)
    {
      double count = graph->true_blocks[block];
      double leaving = count * uniform (graph) * 4 / size;
      fall_into (graph, jump_to_new (graph, block, leaving), exit);
      block = jump_to_new (graph, block, count - leaving);
    }
  fall_into (graph, block, exit);
}

static void
add_interpreter (struct test_graph *graph, uint32_t size)
{
  double repeats = 1000 * ENTRY_COUNT;
  uint32_t dispatch = jump_to_new (graph, 0, ENTRY_COUNT);
  uint32_t latch = new_block (graph);
  jump (graph, latch, dispatch, repeats);
  uint32_t end = add_switch (graph, dispatch, size, size / 5 + 1);
  jump (graph, end, latch, repeats);
  jump_to_new (graph, end, ENTRY_COUNT);
}

/* A line of SIZE blocks, numbered in order.  */
static void
add_line (struct test_graph *graph, uint32_t size)
{
  for (uint32_t block = 0; block + 1 < size; block++)
    jump_to_new (graph, block, ENTRY_COUNT);
}

static void
add_nest (struct test_graph *graph, uint32_t size)
{
  add_line (graph, size);
  double repeats = 0;
  for (uint32_t head = 1, tail = size - 2; head < tail; head++, tail--)
    {
      double more = ENTRY_COUNT * uniform (graph);
      repeats += more;
      jump (graph, tail, head, more);
      graph->true_blocks[head] = graph->true_blocks[tail]
          = graph->true_edges[head] = graph->true_edges[tail - 1]
          = ENTRY_COUNT + repeats;
    }
}

/* Lay short cycles through random blocks over a line.  */
static void
add_tangle (struct test_graph *graph, uint32_t size)
{
  add_line (graph, size);
  for (uint32_t i = 0; i < size / 4; i++)
    {
      double count = ENTRY_COUNT * uniform (graph);
      uint32_t start = 1 + below (graph, size - 2), block = start;
      for (int step = 0; step < 2; step++)
        block = jump (graph, block, 1 + below (graph, size - 2), count);
      jump (graph, block, start, count);
    }
}

static void
add_shape (struct test_graph *graph, enum graph_shape shape, uint32_t size)
{
  switch (shape)
    {
    case SHAPE_STRAIGHT:
      add_line (graph, size);
      break;
    case SHAPE_DIAMONDS:
      for (uint32_t block = 0; arrlenu (graph->counts) < size;)
        block = add_switch (graph, block, 0, 2);
      break;
    case SHAPE_EARLY_RETURNS:
      add_early_returns (graph, size);
      break;
    case SHAPE_INTERPRETER:
      add_interpreter (graph, size);
      break;
    case SHAPE_NESTED:
      add_nest (graph, size);
      break;
    case SHAPE_TANGLE:
      add_tangle (graph, size);
      break;
    default:
      add_statements (graph, 0, size);
    }
}

static double
blur (struct test_graph *graph, double value, double noise)
{
  return value * pow (1 + noise, 2 * uniform (graph) - 1);
}

void
test_graph_generate (struct test_graph *graph,
                     const struct graph_recipe *recipe)
{
  *graph = (struct test_graph){ .random = { 0x330e, recipe->seed,
                                            recipe->seed >> 16 } };
  new_block (graph);
  graph->true_blocks[0] = ENTRY_COUNT;
  add_shape (graph, recipe->shape, recipe->n_blocks);

  for (size_t e = 0; e < arrlenu (graph->edges); e++)
    graph->edges[e].guess
        = blur (graph, graph->true_edges[e], recipe->guess_noise);
  for (uint32_t block = 0; block < arrlenu (graph->counts); block++)
    if (uniform (graph) >= recipe->hidden)
      {
        double count = blur (graph, graph->true_blocks[block], recipe->noise);
        uint32_t cost = 100 + below (graph, 100);
        test_graph_add_term (graph, block, llround (count),
                             recipe->equal_costs ? 1 : cost);
      }
}
