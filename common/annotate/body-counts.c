/* Arithmetic on the counts of a body.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/body-counts.h"

#include "common/util/base.h"

#include <math.h>

struct body_counts
body_counts_zero (const struct body *body)
{
  struct body_counts counts = { body,
                                XCNEWVEC (double, body->n_blocks),
                                XCNEWVEC (double, body->n_edges),
                                XNEWVEC (double, body->n_blocks),
                                XCNEWVEC (double, body->n_blocks),
                                0 };
  for (size_t i = 0; i < body->n_blocks; i++)
    counts.measured[i] = -1;
  return counts;
}

void
body_counts_deinit (struct body_counts *counts)
{
  free (counts->blocks);
  free (counts->edges);
  free (counts->measured);
  free (counts->margins);
  *counts = (struct body_counts){ 0 };
}

void
body_counts_add (struct body_counts *to, const struct body_counts *from)
{
  for (size_t i = 0; i < to->body->n_blocks; i++)
    {
      to->blocks[i] += from->blocks[i];
      to->margins[i] += from->margins[i];
      if (from->measured[i] >= 0)
        to->measured[i] = fmax (to->measured[i], 0) + from->measured[i];
    }
  for (size_t i = 0; i < to->body->n_edges; i++)
    to->edges[i] += from->edges[i];
}

void
body_counts_scale (struct body_counts *counts, double factor)
{
  for (size_t i = 0; i < counts->body->n_blocks; i++)
    counts->blocks[i] *= factor;
  for (size_t i = 0; i < counts->body->n_edges; i++)
    counts->edges[i] *= factor;
  counts->guessed_entries *= factor;
}

void
add_guessed_flow (struct body_counts *counts, double entries)
{
  const struct body *body = counts->body;
  for (size_t i = 0; i < body->n_blocks; i++)
    counts->blocks[i] += entries * body->guesses[i];
  for (size_t i = 0; i < body->n_edges; i++)
    {
      const struct body_edge *edge = &body->edges[i];
      counts->edges[i] += entries * body->guesses[edge->src] * edge->guess;
    }
}

bool
is_mostly_guessed (const struct body_counts *counts, uint32_t block)
{
  return counts->blocks[block]
         < 2 * counts->guessed_entries * counts->body->guesses[block];
}

uint32_t
busiest_block (const struct body_counts *counts)
{
  uint32_t busiest = 0;
  for (uint32_t i = 1; i < counts->body->n_blocks; i++)
    if (counts->blocks[i] > counts->blocks[busiest])
      busiest = i;
  return busiest;
}

double
busiest_count (const struct body_counts *counts)
{
  return counts->blocks ? counts->blocks[busiest_block (counts)] : 0;
}

double
entry_count (const struct body_counts *counts)
{
  return counts->blocks ? counts->blocks[0] : 0;
}
