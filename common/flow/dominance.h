/* The dominators and natural loops of a control-flow graph.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FLOW_DOMINANCE_H
#define AFDO_FLOW_DOMINANCE_H

#include <stdbool.h>
#include <stdint.h>

#define NO_BLOCK UINT32_MAX

struct cfg_edge
{
  uint32_t src, dest;
};

struct dominance_node
{
  uint32_t *predecessors, *successors; /* stb arrays.  */
  uint32_t dominator;                  /* The immediate one, or NO_BLOCK.  */
  /* It dominates N_DOMINATED blocks of ORDER from RANK on, itself first.  */
  uint32_t rank, n_dominated;
  uint32_t loop;  /* The header of its innermost loop, or NO_BLOCK.  */
  uint32_t outer; /* For a header, that of the next loop out, or NO_BLOCK.  */
};

struct dominance
{
  struct dominance_node *blocks; /* An stb array.  */
  uint32_t *order;     /* Likewise: the dominator tree's preorder.  */
  bool is_irreducible; /* Some cycle is no natural loop.  */
};

/* Analyse the N_BLOCKS blocks that the stb array ARCS joins.  Those that ENTRY
   does not reach, such as landing pads, count as further entries.  */
void dominance_init (struct dominance *dominance, uint32_t n_blocks,
                     uint32_t entry, const struct cfg_edge *arcs);
void dominance_deinit (struct dominance *dominance);

/* Whether every path to block B goes through block A, which may be B.  */
static inline bool
dominates (const struct dominance *dominance, uint32_t a, uint32_t b)
{
  const struct dominance_node *blocks = dominance->blocks;
  return blocks[b].rank - blocks[a].rank < blocks[a].n_dominated;
}

/* Whether BLOCK is in the loop that HEADER heads, or in one within that.  */
static inline bool
is_in_loop (const struct dominance *dominance, uint32_t block, uint32_t header)
{
  uint32_t loop = dominance->blocks[block].loop;
  while (loop != header && loop != NO_BLOCK)
    loop = dominance->blocks[loop].outer;
  return loop == header;
}

#endif
