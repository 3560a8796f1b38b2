/* Order the blocks of a function by the extended TSP score.
   SPDX-License-Identifier: GPL-3.0-or-later

   A jump scores its count if it falls through, and a little of that if it is
   short.  See Newell and Pupyrev, "Improved Basic Block Reordering".  */

#ifndef AFDO_LAYOUT_EXT_TSP_H
#define AFDO_LAYOUT_EXT_TSP_H

#include <stddef.h>
#include <stdint.h>

struct layout_block
{
  uint32_t size; /* In bytes.  */
  double count;
};

enum jump_kind
{
  JUMP_CONDITIONAL,
  JUMP_UNCONDITIONAL, /* It needs no instruction if it falls through.  */
  JUMP_ALWAYS_TAKEN   /* As through a table.  */
};

struct layout_jump
{
  uint32_t src, dest;
  enum jump_kind kind;
  double count;
};

/* The blocks are numbered in their present order, from the entry.  */
struct layout_graph
{
  size_t n_blocks, n_jumps;
  const struct layout_block *blocks;
  const struct layout_jump *jumps;
};

/* Fill ORDER with the numbers of GRAPH's blocks, in an order that scores at
   least what the present one does.  Block 0 stays first, and blocks without a
   count come last, in their present order.  */
void ext_tsp_order (const struct layout_graph *graph, uint32_t *order);

/* Return the score of GRAPH with its blocks in ORDER.  */
double ext_tsp_score (const struct layout_graph *graph, const uint32_t *order);

#endif
