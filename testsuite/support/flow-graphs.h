/* Control-flow graphs for testing and timing the flow solver.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FLOW_GRAPHS_H
#define AFDO_FLOW_GRAPHS_H

#include "common/flow/flow.h"
#include "common/util/base.h"

/* A zeroed graph is empty.  The pointers are stb arrays.  */
struct test_graph
{
  uint64_t *counts;
  struct flow_edge *edges;
  struct flow_cost_term *terms;
  /* For a generated graph, how often each block and edge really ran.  */
  double *true_blocks, *true_edges;
  unsigned short random[3];
};

void test_graph_deinit (struct test_graph *graph);

/* Add an edge, and its blocks if they are new.  Return its index.  */
uint32_t test_graph_edge (struct test_graph *graph, uint32_t src,
                          uint32_t dest, double guess);

/* Wish for BLOCK to have COUNT, at COST for each unit either way.  */
void test_graph_add_term (struct test_graph *graph, uint32_t block,
                          uint64_t count, uint32_t cost);

/* Call SOLVER, which is flow_solve or flow_infer.  */
void test_graph_run (struct test_graph *graph,
                     void (*solver) (struct flow_graph *));

enum graph_shape
{
  /* Nested branches, loops and switches, with breaks and early returns.  */
  SHAPE_STRUCTURED,
  SHAPE_STRAIGHT,
  SHAPE_DIAMONDS,
  SHAPE_EARLY_RETURNS,
  /* A loop round one switch, with a little code in each case.  */
  SHAPE_INTERPRETER,
  /* Loops inside each other, all the way down.  */
  SHAPE_NESTED,
  /* Jumps to anywhere, so irreducible.  */
  SHAPE_TANGLE,
  N_SHAPES
};

extern const char *const shape_names[N_SHAPES];

struct graph_recipe
{
  enum graph_shape shape;
  uint32_t n_blocks; /* Roughly.  */
  uint32_t seed;
  /* The share of blocks that have no cost term.  */
  double hidden;
  /* The greatest factors by which cost terms and guesses are off, less 1.  */
  double noise, guess_noise;
  /* Whether all cost terms cost the same, which makes for many ties.  */
  bool equal_costs;
};

void test_graph_generate (struct test_graph *graph,
                          const struct graph_recipe *recipe);

#endif
