/* Keep counts that may be far off from deciding what is costly if wrong.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/margins.h"

#include "common/annotate/measurements.h"
#include "common/util/base.h"
#include "common/util/params.h"

#include <math.h>

/* Return how many times its count BLOCK may have run: 1 if that is sure or
   was not measured.  */
static double
margin_factor (const struct body_counts *counts, uint32_t block)
{
  return 1 + counts->margins[block] / fmax (counts->measured[block], 1);
}

void
warm_unsure_blocks (struct body_counts *counts, double per_sample,
                    double hot_count)
{
  const struct body *body = counts->body;
  AUTO_FREE double *least = XCNEWVEC (double, body->n_blocks);
  for (const struct body_edge *edge = body->edges;
       edge < body->edges + body->n_edges; edge++)
    {
      uint32_t block = edge->dest;
      if (margin_factor (counts, block) > params.max_sure_factor
          && counts->measured[block] + counts->margins[block] >= hot_count)
        least[block] = fmax (least[block],
                             fmin (counts->blocks[edge->src] * edge->guess,
                                   params.new_code_heat * hot_count));
    }
  raise_blocks (counts, least, per_sample);
}

/* Return the margin factor of BLOCK, or else of the nearest measured block
   that dominates it.  */
static double
factor_above (const struct body_counts *counts,
              const struct dominance *dominance, uint32_t block)
{
  while (block != NO_BLOCK && counts->measured[block] <= 0)
    block = dominance->blocks[block].dominator;
  return block == NO_BLOCK ? 1 : margin_factor (counts, block);
}

/* Whether the loop of HEADER seems long enough to unroll, but may not be.  Its
   body nearly always has more samples than the code that leads to it.  */
static bool
may_be_short (const struct body_counts *counts,
              const struct dominance *dominance, uint32_t header,
              double entries)
{
  double trips = counts->blocks[header] / entries;
  double factor
      = factor_above (counts, dominance, dominance->blocks[header].dominator);
  return factor > params.max_sure_factor && trips >= params.min_unrolled_trips
         && trips / factor < params.min_unrolled_trips;
}

bool *
find_unsure_loops (const struct body_counts *counts)
{
  const struct body *body = counts->body;
  bool *is_unsure = XCNEWVEC (bool, body->n_blocks);
  bool has_margins = false;
  for (size_t i = 0; i < body->n_blocks; i++)
    has_margins |= counts->margins[i] > 0;
  if (!has_margins)
    return is_unsure;

  SCOPED (dominance) dominance;
  body_dominance_init (&dominance, body);
  AUTO_FREE double *entries = XCNEWVEC (double, body->n_blocks);
  for (size_t i = 0; i < body->n_edges; i++)
    if (!dominates (&dominance, body->edges[i].dest, body->edges[i].src))
      entries[body->edges[i].dest] += counts->edges[i];
  /* The compiler has its own evidence for these.  */
  for (size_t i = 0; i < body->n_loops; i++)
    entries[body->loops[i].header] = 0;

  for (uint32_t block = 0; block < body->n_blocks; block++)
    is_unsure[block]
        = dominance.blocks[block].loop == block && entries[block] > 0
          && may_be_short (counts, &dominance, block, entries[block]);
  return is_unsure;
}
