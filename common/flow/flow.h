/* Consistent counts for a control-flow graph, by minimum-cost flow.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* There are four stages.  The second and third choose only among the flows of
   least cost, so a guess never overrides a measurement.

   1. simplex.c finds all flows of least cost, as a range for each count.
   2. flow.c runs it again in those ranges, to avoid the edges of guess 0.
   3. spread.c and balance.c stay near each block's measurements and then
      follow the guesses, by least relative entropy.  Their work is limited;
      where that stops them, the counts are further from the guesses.
   4. islands.c gives each hot loop a way in.

   The time is near linear for structured code.  It is about quadratic where
   most jumps go to arbitrary, distant blocks, or thousands of exits from one
   path are unmeasured.  "make bench-solver" measures it.  */

#ifndef AFDO_FLOW_FLOW_H
#define AFDO_FLOW_FLOW_H

#include <stddef.h>
#include <stdint.h>

/* Larger counts and costs are clamped to these.  */
#define FLOW_MAX_COUNT (UINT64_C (1) << 50)
#define FLOW_MAX_COST (UINT32_C (1) << 24)

/* One measurement of a block or an edge.  Each unit by which the result falls
   below COUNT costs COST_BELOW, and each above it COST_ABOVE.  Several cost
   terms for one block add up, so they can express any convex cost.  */
struct flow_cost_term
{
  enum
  {
    FLOW_BLOCK,
    FLOW_EDGE
  } subject;
  uint32_t index;
  uint64_t count;
  uint32_t cost_below, cost_above;
};

struct flow_edge
{
  uint32_t src, dest;
  /* The guessed share of SRC's executions that take this edge.  Shares are
     taken relative to their sum, and may be 0.  */
  double guess;
  uint64_t count; /* The result.  */
};

/* Flow enters at block 0, which has no predecessor, and leaves at any block
   that has no successor.  Parallel edges and self loops are allowed.  */
struct flow_graph
{
  size_t n_blocks, n_edges, n_terms;
  uint64_t *block_counts; /* The result, N_BLOCKS long.  */
  struct flow_edge *edges;
  const struct flow_cost_term *terms;
};

/* Set the counts of GRAPH so that flow is conserved, at the least cost.  The
   one exception is an endless loop, where the flow that enters ends at the
   block with the highest number.  */
void flow_solve (struct flow_graph *graph);

/* Like flow_solve, and also fit to be given to a compiler.  Of the flows of
   least cost, take those that use edges of guess 0 least; then keep each count
   near the middle of what its own cost terms favour; then follow the guesses.
   Last, add the single units by which all flow can be reached from block 0.

   A noisy measurement is best given as two cost terms: the low end of its
   error range with only COST_BELOW, and the high end with only COST_ABOVE. The
   noise is then averaged out, instead of emptying some unmeasured branch.  */
void flow_infer (struct flow_graph *graph);

#endif
