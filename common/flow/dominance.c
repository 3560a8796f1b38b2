/* The dominators and natural loops of a control-flow graph.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/flow/dominance.h"

#include "common/util/base.h"

/* A depth-first search.  Blocks get their numbers as it leaves them.  */
struct depth_first_search
{
  struct dominance_node *blocks;
  uint32_t *postorder; /* An stb array.  */
  uint32_t *numbers;
  uint32_t *n_tried; /* For each block: 1 + the successors tried, or 0.  */
};

static void
search_from (struct depth_first_search *search, uint32_t root)
{
  if (search->n_tried[root])
    return;
  AUTO_ARRAY uint32_t *path = NULL;
  search->n_tried[root] = 1;
  search->blocks[root].dominator = NO_BLOCK;
  arrput (path, root);
  while (arrlen (path) > 0)
    {
      uint32_t block = arrlast (path);
      const uint32_t *successors = search->blocks[block].successors;
      if (search->n_tried[block] > arrlenu (successors))
        {
          search->numbers[block] = arrlenu (search->postorder);
          arrput (search->postorder, arrpop (path));
          continue;
        }
      uint32_t next = successors[search->n_tried[block]++ - 1];
      if (!search->n_tried[next])
        {
          search->n_tried[next] = 1;
          search->blocks[next].dominator = block;
          arrput (path, next);
        }
    }
}

static uint32_t
common_dominator (const struct depth_first_search *search, uint32_t a,
                  uint32_t b)
{
  while (a != b && a != NO_BLOCK && b != NO_BLOCK)
    if (search->numbers[a] < search->numbers[b])
      a = search->blocks[a].dominator;
    else
      b = search->blocks[b].dominator;
  return a == b ? a : NO_BLOCK;
}

/* Refine the tree of SEARCH into that of the dominators, as Cooper, Harvey
   and Kennedy do.  */
static void
find_dominators (const struct depth_first_search *search)
{
  for (bool changed = true; changed;)
    {
      changed = false;
      for (size_t i = arrlenu (search->postorder); i-- > 0;)
        {
          uint32_t index = search->postorder[i];
          struct dominance_node *block = &search->blocks[index];
          if (block->dominator == NO_BLOCK)
            continue;
          /* The deepest come first, so that a long path is climbed once.  */
          uint32_t common = block->predecessors[0];
          ARRAY_FOR_EACH (predecessor, block->predecessors)
            common = common_dominator (search, common, *predecessor);
          common = common_dominator (search, common, block->dominator);
          changed |= common != block->dominator;
          block->dominator = common;
        }
    }
}

static void
rank_blocks (struct dominance *dominance, const uint32_t *postorder)
{
  struct dominance_node *blocks = dominance->blocks;
  ARRAY_FOR_EACH (index, postorder)
    {
      struct dominance_node *block = &blocks[*index];
      block->n_dominated++;
      if (block->dominator != NO_BLOCK)
        blocks[block->dominator].n_dominated += block->n_dominated;
    }

  AUTO_FREE uint32_t *next_ranks = XNEWVEC (uint32_t, arrlenu (blocks));
  uint32_t next_of_roots = 0;
  arrsetlen (dominance->order, arrlenu (blocks));
  for (size_t i = arrlenu (postorder); i-- > 0;)
    {
      struct dominance_node *block = &blocks[postorder[i]];
      uint32_t *next = block->dominator == NO_BLOCK
                           ? &next_of_roots
                           : &next_ranks[block->dominator];
      block->rank = *next;
      *next += block->n_dominated;
      next_ranks[postorder[i]] = block->rank + 1;
      dominance->order[block->rank] = postorder[i];
    }
}

/* Return the header of the largest loop found so far around BLOCK, or else
   BLOCK.  LEADERS is a union-find forest.  */
static uint32_t
find_leader (uint32_t *leaders, uint32_t block)
{
  while (leaders[block] != block)
    block = leaders[block] = leaders[leaders[block]];
  return block;
}

/* Find the loop that HEADER heads, if any, once its inner loops are known.  */
static void
find_loop (struct dominance *dominance, uint32_t *leaders, uint32_t header)
{
  struct dominance_node *blocks = dominance->blocks;
  AUTO_ARRAY uint32_t *pending = NULL;
  ARRAY_FOR_EACH (predecessor, blocks[header].predecessors)
    if (dominates (dominance, header, *predecessor))
      {
        blocks[header].loop = header;
        arrput (pending, *predecessor);
      }
  while (arrlen (pending) > 0)
    {
      uint32_t block = find_leader (leaders, arrpop (pending));
      if (block == header || !dominates (dominance, header, block))
        continue;
      leaders[block] = header;
      if (blocks[block].loop == block)
        blocks[block].outer = header;
      else
        blocks[block].loop = header;
      ARRAY_FOR_EACH (predecessor, blocks[block].predecessors)
        arrput (pending, *predecessor);
    }
}

static void
find_loops (struct dominance *dominance, const uint32_t *postorder)
{
  AUTO_FREE uint32_t *leaders = XNEWVEC (uint32_t, arrlenu (postorder));
  ARRAY_FOR_EACH (block, postorder)
    leaders[*block] = *block;
  ARRAY_FOR_EACH (block, postorder)
    find_loop (dominance, leaders, *block);
}

void
dominance_init (struct dominance *dominance, uint32_t n_blocks, uint32_t entry,
                const struct cfg_edge *arcs)
{
  *dominance = (struct dominance){ 0 };
  const struct dominance_node blank = { .loop = NO_BLOCK, .outer = NO_BLOCK };
  for (uint32_t i = 0; i < n_blocks; i++)
    arrput (dominance->blocks, blank);
  struct dominance_node *blocks = dominance->blocks;
  if (!blocks)
    return;
  ARRAY_FOR_EACH (arc, arcs)
    arrput (blocks[arc->src].successors, arc->dest);

  AUTO_FREE uint32_t *numbers = XCNEWVEC (uint32_t, n_blocks);
  AUTO_FREE uint32_t *n_tried = XCNEWVEC (uint32_t, n_blocks);
  struct depth_first_search search = { blocks, NULL, numbers, n_tried };
  search_from (&search, entry);
  for (uint32_t i = 0; i < n_blocks; i++)
    search_from (&search, i);
  AUTO_ARRAY uint32_t *postorder = search.postorder;
  ARRAY_FOR_EACH (block, postorder)
    ARRAY_FOR_EACH (successor, blocks[*block].successors)
      arrput (blocks[*successor].predecessors, *block);

  find_dominators (&search);
  rank_blocks (dominance, postorder);
  find_loops (dominance, postorder);
  ARRAY_FOR_EACH (arc, arcs)
    if (numbers[arc->src] < numbers[arc->dest]
        && !dominates (dominance, arc->dest, arc->src))
      dominance->is_irreducible = true;
}

void
dominance_deinit (struct dominance *dominance)
{
  ARRAY_FOR_EACH (block, dominance->blocks)
    {
      arrfree (block->predecessors);
      arrfree (block->successors);
    }
  arrfree (dominance->blocks);
  arrfree (dominance->order);
}
