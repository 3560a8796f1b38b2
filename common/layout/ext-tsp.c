/* Order the blocks of a function by the extended TSP score.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each block starts as a chain of its own.  The two chains whose merging gains
   most are merged, until none gains.  */

#include "common/layout/ext-tsp.h"

#include "common/util/base.h"
#include "common/util/params.h"

#include <sys/param.h>

/* A merge may cut its first chain in two.  */
enum piece
{
  HEAD,
  TAIL,
  OTHER,
  N_PIECES
};

/* The orders that the pieces can take.  */
static const enum piece concatenation[] = { HEAD, TAIL, OTHER };
static const enum piece splices[][N_PIECES] = { { HEAD, OTHER, TAIL },
                                                { TAIL, HEAD, OTHER },
                                                { OTHER, TAIL, HEAD },
                                                { TAIL, OTHER, HEAD } };

struct merge
{
  struct chain *first, *other;
  uint32_t cut; /* The blocks in the head of FIRST.  */
  const enum piece *order;
  double gain;
  uint64_t time; /* The merges that had been made when it was found.  */
};

/* A jump into or out of a chain.  */
struct link
{
  const struct layout_jump *jump;
  struct chain *neighbor; /* Set by sort_links.  */
};

struct chain
{
  /* These are stb arrays, and empty once it is merged into another.  */
  uint32_t *blocks;
  const struct layout_jump **inner_jumps;
  struct link *links;

  uint64_t size;
  double score;  /* Of the inner jumps.  */
  double weight; /* The bytes that it executes.  */
  uint64_t time; /* When it last changed.  */
  struct merge best;
};

/* Where a block is.  */
struct place
{
  struct chain *chain;
  uint32_t index;
  uint64_t offset;
};

struct layout
{
  const struct layout_graph *graph;
  struct chain *chains;
  struct place *places;
  /* A tournament: element N_BLOCKS + I is chain I, and an element J below
     those is whichever of 2 * J and 2 * J + 1 has the better merge.  */
  struct chain **winners;
  uint64_t time;
};

/* No two blocks may have one address.  */
static uint64_t
block_size (const struct layout_graph *graph, uint32_t block)
{
  return MAX (graph->blocks[block].size, 1);
}

/* Return the score of JUMP if its blocks are at SRC and DEST.  */
static double
jump_score (const struct layout_graph *graph, const struct layout_jump *jump,
            uint64_t src, uint64_t dest)
{
  uint64_t from = src + block_size (graph, jump->src);
  if (from == dest && jump->kind != JUMP_ALWAYS_TAKEN)
    return jump->count
           * (jump->kind == JUMP_UNCONDITIONAL ? params.removed_jump_score
                                               : 1);
  double remoteness = dest >= from
                          ? (double)(dest - from) / params.short_forward_jump
                          : (double)(from - dest) / params.short_backward_jump;
  return jump->count * params.short_jump_score * MAX (1 - remoteness, 0);
}

double
ext_tsp_score (const struct layout_graph *graph, const uint32_t *order)
{
  AUTO_FREE uint64_t *addresses = XCNEWVEC (uint64_t, graph->n_blocks);
  for (size_t i = 1; i < graph->n_blocks; i++)
    addresses[order[i]]
        = addresses[order[i - 1]] + block_size (graph, order[i - 1]);
  double score = 0;
  for (size_t i = 0; i < graph->n_jumps; i++)
    {
      const struct layout_jump *jump = &graph->jumps[i];
      score += jump_score (graph, jump, addresses[jump->src],
                           addresses[jump->dest]);
    }
  return score;
}

/* Set SHIFTS to how far MERGE moves each piece.  */
static void
find_shifts (const struct layout *layout, const struct merge *merge,
             uint64_t shifts[N_PIECES])
{
  const struct chain *first = merge->first;
  uint64_t cut = merge->cut < arrlenu (first->blocks)
                     ? layout->places[first->blocks[merge->cut]].offset
                     : first->size;
  uint64_t sizes[N_PIECES] = { cut, first->size - cut, merge->other->size };
  uint64_t address = 0;
  for (int i = 0; i < N_PIECES; i++)
    {
      enum piece piece = merge->order[i];
      shifts[piece] = address - (piece == TAIL ? cut : 0);
      address += sizes[piece];
    }
}

static uint64_t
merged_address (const struct layout *layout, const struct merge *merge,
                const uint64_t shifts[N_PIECES], uint32_t block)
{
  const struct place *place = &layout->places[block];
  enum piece piece = place->chain != merge->first ? OTHER
                     : place->index < merge->cut  ? HEAD
                                                  : TAIL;
  return place->offset + shifts[piece];
}

static double
merged_score (const struct layout *layout, const struct merge *merge,
              const uint64_t shifts[N_PIECES], const struct layout_jump *jump)
{
  return jump_score (layout->graph, jump,
                     merged_address (layout, merge, shifts, jump->src),
                     merged_address (layout, merge, shifts, jump->dest));
}

/* The jumps between two chains.  */
struct links
{
  const struct link *begin, *end;
};

/* Replace *BEST by MERGE, whose chains have LINKS, if that gains more.  */
static void
consider (const struct layout *layout, struct merge merge, struct links links,
          struct merge *best)
{
  uint64_t shifts[N_PIECES];
  find_shifts (layout, &merge, shifts);
  const struct chain *entry = layout->places[0].chain;
  if ((entry == merge.first || entry == merge.other)
      && merged_address (layout, &merge, shifts, 0) != 0)
    return;
  if (merge.order != concatenation)
    {
      ARRAY_FOR_EACH (jump, merge.first->inner_jumps)
        merge.gain += merged_score (layout, &merge, shifts, *jump);
      merge.gain -= merge.first->score;
    }
  for (const struct link *link = links.begin; link < links.end; link++)
    merge.gain += merged_score (layout, &merge, shifts, link->jump);
  if (merge.gain > best->gain)
    *best = merge;
}

/* Return where to cut FIRST so that JUMP can fall into or out of OTHER, or 0
   if there is no such place.  */
static uint32_t
cut_for (const struct layout *layout, const struct chain *first,
         const struct chain *other, const struct layout_jump *jump)
{
  if (jump->kind == JUMP_ALWAYS_TAKEN)
    return 0;
  if (jump->dest == other->blocks[0])
    {
      uint32_t next = layout->places[jump->src].index + 1;
      return next < arrlenu (first->blocks) ? next : 0;
    }
  if (jump->src == arrlast (other->blocks))
    return layout->places[jump->dest].index;
  return 0;
}

static void
consider_merges (const struct layout *layout, struct chain *first,
                 struct chain *other, struct links links, struct merge *best)
{
  struct merge merge = { first,         other, arrlenu (first->blocks),
                         concatenation, 0,     layout->time };
  consider (layout, merge, links, best);
  if (arrlen (first->blocks) > params.max_cut_chain)
    return;
  for (const struct link *link = links.begin; link < links.end; link++)
    {
      merge.cut = cut_for (layout, first, other, link->jump);
      for (size_t i = 0; merge.cut && i < ARRAY_SIZE (splices); i++)
        {
          merge.order = splices[i];
          consider (layout, merge, links, best);
        }
    }
}

static double
density (const struct chain *chain)
{
  return chain->weight / (double)chain->size;
}

/* Rare blocks would dilute the cache lines of frequent ones.  */
static bool
may_merge (const struct chain *a, const struct chain *b)
{
  return arrlen (a->blocks) + arrlen (b->blocks) <= params.max_chain
         && MAX (density (a), density (b))
                <= MIN (density (a), density (b)) * params.max_density_ratio;
}

static int
compare_links (const void *left, const void *right)
{
  const struct link *a = left, *b = right;
  return a->neighbor != b->neighbor ? COMPARE (a->neighbor, b->neighbor)
                                    : COMPARE (a->jump, b->jump);
}

static void
sort_links (const struct layout *layout, struct chain *chain)
{
  ARRAY_FOR_EACH (link, chain->links)
    {
      struct chain *src = layout->places[link->jump->src].chain;
      link->neighbor
          = src != chain ? src : layout->places[link->jump->dest].chain;
    }
  ARRAY_SORT (chain->links, compare_links);
}

static void
update_winners (struct layout *layout, const struct chain *chain)
{
  struct chain **winners = layout->winners;
  size_t leaf = layout->graph->n_blocks + (chain - layout->chains);
  for (size_t i = leaf / 2; i > 0; i /= 2)
    winners[i] = winners[2 * i
                         + (winners[2 * i + 1]->best.gain
                            > winners[2 * i]->best.gain)];
}

/* Of two chains, the one that changed last has seen the other as it is.  So
   the best merge of all is always that of some chain.  */
static void
find_best_merge (struct layout *layout, struct chain *chain)
{
  sort_links (layout, chain);
  chain->best = (struct merge){ 0 };
  for (size_t begin = 0, end = 0; begin < arrlenu (chain->links); begin = end)
    {
      struct chain *neighbor = chain->links[begin].neighbor;
      while (end < arrlenu (chain->links)
             && chain->links[end].neighbor == neighbor)
        end++;
      if (!may_merge (chain, neighbor))
        continue;
      struct links links = { chain->links + begin, chain->links + end };
      consider_merges (layout, chain, neighbor, links, &chain->best);
      consider_merges (layout, neighbor, chain, links, &chain->best);
    }
  update_winners (layout, chain);
}

static void
append_block (struct layout *layout, struct chain *chain, uint32_t block)
{
  uint64_t size = block_size (layout->graph, block);
  layout->places[block]
      = (struct place){ chain, arrlenu (chain->blocks), chain->size };
  arrput (chain->blocks, block);
  chain->size += size;
  chain->weight += layout->graph->blocks[block].count * (double)size;
}

static void
add_inner_jump (const struct layout *layout, struct chain *chain,
                const struct layout_jump *jump)
{
  arrput (chain->inner_jumps, jump);
  chain->score
      += jump_score (layout->graph, jump, layout->places[jump->src].offset,
                     layout->places[jump->dest].offset);
}

static void
chain_deinit (struct chain *chain)
{
  arrfree (chain->blocks);
  arrfree (chain->inner_jumps);
  arrfree (chain->links);
}

/* Empty CHAIN, and return what it was.  */
static struct chain
take_chain (struct layout *layout, struct chain *chain)
{
  struct chain taken = *chain;
  *chain = (struct chain){ .time = layout->time };
  update_winners (layout, chain);
  return taken;
}

/* Give CHAIN the jumps of PART, whose blocks it has.  */
static void
adopt_jumps (const struct layout *layout, struct chain *chain,
             const struct chain *part, bool with_common)
{
  ARRAY_FOR_EACH (jump, part->inner_jumps)
    add_inner_jump (layout, chain, *jump);
  ARRAY_FOR_EACH (link, part->links)
    if (layout->places[link->jump->src].chain
        != layout->places[link->jump->dest].chain)
      arrput (chain->links, *link);
    else if (with_common)
      add_inner_jump (layout, chain, link->jump);
}

static void
apply (struct layout *layout, struct merge merge)
{
  layout->time++;
  SCOPED (chain) first = take_chain (layout, merge.first);
  SCOPED (chain) other = take_chain (layout, merge.other);
  const struct
  {
    const uint32_t *begin, *end;
  } pieces[N_PIECES]
      = { { first.blocks, first.blocks + merge.cut },
          { first.blocks + merge.cut, first.blocks + arrlen (first.blocks) },
          { other.blocks, other.blocks + arrlen (other.blocks) } };
  for (int i = 0; i < N_PIECES; i++)
    for (const uint32_t *block = pieces[merge.order[i]].begin;
         block < pieces[merge.order[i]].end; block++)
      append_block (layout, merge.first, *block);
  adopt_jumps (layout, merge.first, &first, true);
  adopt_jumps (layout, merge.first, &other, false);
  find_best_merge (layout, merge.first);
}

static void
merge_chains (struct layout *layout)
{
  for (size_t i = 0; i < layout->graph->n_blocks; i++)
    find_best_merge (layout, &layout->chains[i]);
  while (layout->winners[1]->best.first)
    {
      struct chain *chain = layout->winners[1];
      const struct merge *best = &chain->best;
      if (MAX (best->first->time, best->other->time) > best->time)
        find_best_merge (layout, chain);
      else
        apply (layout, *best);
    }
}

static void
layout_init (struct layout *layout, const struct layout_graph *graph)
{
  *layout
      = (struct layout){ graph, XCNEWVEC (struct chain, graph->n_blocks),
                         XCNEWVEC (struct place, graph->n_blocks),
                         XCNEWVEC (struct chain *, 2 * graph->n_blocks), 0 };
  for (uint32_t i = 0; i < graph->n_blocks; i++)
    {
      append_block (layout, &layout->chains[i], i);
      layout->winners[i] = layout->winners[graph->n_blocks + i]
          = &layout->chains[i];
    }
  for (size_t i = 0; i < graph->n_jumps; i++)
    {
      struct link link = { &graph->jumps[i], NULL };
      if (link.jump->src == link.jump->dest || link.jump->count <= 0)
        continue;
      arrput (layout->chains[link.jump->src].links, link);
      arrput (layout->chains[link.jump->dest].links, link);
    }
}

static void
layout_deinit (struct layout *layout)
{
  for (size_t i = 0; i < layout->graph->n_blocks; i++)
    chain_deinit (&layout->chains[i]);
  free (layout->chains);
  free (layout->places);
  free (layout->winners);
}

/* The entry comes first, and then the densest.  */
static int
compare_chains (const void *left, const void *right)
{
  const struct chain *a = left, *b = right;
  if (a->blocks[0] == 0 || b->blocks[0] == 0 || density (a) == density (b))
    return COMPARE (a->blocks[0], b->blocks[0]);
  return COMPARE (density (b), density (a));
}

static void
concatenate_chains (const struct layout *layout, uint32_t *order)
{
  AUTO_ARRAY struct chain *chains = NULL;
  for (size_t i = 0; i < layout->graph->n_blocks; i++)
    if (layout->chains[i].blocks)
      arrput (chains, layout->chains[i]);
  ARRAY_SORT (chains, compare_chains);
  ARRAY_FOR_EACH (chain, chains)
    ARRAY_FOR_EACH (block, chain->blocks)
      *order++ = *block;
}

void
ext_tsp_order (const struct layout_graph *graph, uint32_t *order)
{
  for (uint32_t i = 0; i < graph->n_blocks; i++)
    order[i] = i;
  SCOPED (layout) layout;
  layout_init (&layout, graph);
  merge_chains (&layout);
  AUTO_FREE uint32_t *merged = XCNEWVEC (uint32_t, graph->n_blocks);
  concatenate_chains (&layout, merged);
  if (ext_tsp_score (graph, merged) >= ext_tsp_score (graph, order))
    memcpy (order, merged, graph->n_blocks * sizeof *order);
}
