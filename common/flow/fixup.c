/* Make counts consistent again after the compiler has transformed the code.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/flow/fixup.h"

#include "common/util/base.h"
#include "common/util/params.h"

#include <math.h>

/* Passes lose counts more often than they invent them, and keep those of
   blocks better than the probabilities.  Callers depend on the entry's.  */
static const struct flow_cost_term block_term
    = { FLOW_BLOCK, .cost_below = 4, .cost_above = 2 };
static const struct flow_cost_term edge_term
    = { FLOW_EDGE, .cost_below = 2, .cost_above = 1 };
static const struct flow_cost_term entry_term
    = { FLOW_BLOCK, .cost_below = FLOW_MAX_COST, .cost_above = FLOW_MAX_COST };

/* A new false zero would be as bad as the old, so each count keeps a part.  */
#define KEEPING_COST 256

bool
flow_has_false_zero (const struct flow_graph *graph)
{
  const struct flow_edge *end = graph->edges + graph->n_edges;
  const uint64_t *counts = graph->block_counts;
  AUTO_FREE bool *reached = XCNEWVEC (bool, graph->n_blocks);
  AUTO_ARRAY uint32_t *pending = NULL;
  arrput (pending, 0);
  while (arrlen (pending) > 0)
    {
      uint32_t block = arrpop (pending);
      for (const struct flow_edge *edge
           = graph->edges
             + PARTITION_POINT (i, graph->n_edges,
                                graph->edges[i].src < block);
           edge < end && edge->src == block; edge++)
        if (counts[edge->dest] == 0)
          {
            if (counts[block] != UNKNOWN_COUNT
                && (double)counts[block] * edge->guess >= 1)
              return true;
          }
        else if (edge->guess > 0 && !reached[edge->dest])
          {
            reached[edge->dest] = true;
            arrput (pending, edge->dest);
          }
    }
  for (size_t i = 1; i < graph->n_blocks; i++)
    if (!reached[i] && counts[i] != 0 && counts[i] != UNKNOWN_COUNT)
      return true;
  return false;
}

static void
add_term (struct flow_cost_term **terms, struct flow_cost_term term,
          uint32_t index, uint64_t count)
{
  term.index = index;
  term.count = count;
  arrput (*terms, term);
  struct flow_cost_term kept
      = { term.subject, index,
          (count + params.fixup_kept_divisor - 1) / params.fixup_kept_divisor,
          KEEPING_COST, 0 };
  arrput (*terms, kept);
}

void
flow_fixup (struct flow_graph *graph)
{
  const uint64_t *counts = graph->block_counts;
  AUTO_ARRAY struct flow_cost_term *terms = NULL;
  for (uint32_t i = 0; i < graph->n_blocks; i++)
    if (counts[i] != UNKNOWN_COUNT)
      add_term (&terms, i == 0 ? entry_term : block_term, i, counts[i]);
  for (uint32_t i = 0; i < graph->n_edges; i++)
    {
      const struct flow_edge *edge = &graph->edges[i];
      uint64_t before = counts[edge->src];
      if (before != UNKNOWN_COUNT && before > 0)
        add_term (&terms, edge_term, i,
                  (uint64_t)ceil ((double)before * edge->guess));
    }
  struct flow_graph costed = *graph;
  costed.terms = terms;
  costed.n_terms = arrlenu (terms);
  flow_infer (&costed);
}
