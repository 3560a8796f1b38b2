/* Arithmetic on the counts of a body.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/infer.h"

#include "common/util/base.h"

#include <math.h>

struct tally
tally_zero (const struct body *body)
{
  struct tally tally
      = { XCNEWVEC (double, body->n_blocks), XCNEWVEC (double, body->n_edges),
          XNEWVEC (double, body->n_blocks) };
  for (size_t i = 0; i < body->n_blocks; i++)
    tally.measured[i] = -1;
  return tally;
}

void
tally_release (struct tally *tally)
{
  free (tally->blocks);
  free (tally->edges);
  free (tally->measured);
}

void
tally_absorb (struct tally *to, struct tally *from, const struct body *body)
{
  for (size_t i = 0; i < body->n_blocks; i++)
    {
      to->blocks[i] += from->blocks[i];
      if (from->measured[i] >= 0)
        to->measured[i] = fmax (to->measured[i], 0) + from->measured[i];
    }
  for (size_t i = 0; i < body->n_edges; i++)
    to->edges[i] += from->edges[i];
  tally_release (from);
}

void
tally_scale (struct tally *tally, const struct body *body, double factor)
{
  for (size_t i = 0; i < body->n_blocks; i++)
    tally->blocks[i] *= factor;
  for (size_t i = 0; i < body->n_edges; i++)
    tally->edges[i] *= factor;
}

double
tally_largest (const struct tally *tally, const struct body *body)
{
  double largest = 0;
  for (size_t i = 0; i < body->n_blocks; i++)
    largest = fmax (largest, tally->blocks[i]);
  return largest;
}

void
ask_for_count (struct measurements *wanted, struct member member, double count,
               struct trust trust)
{
  struct measurement item = { .count = count,
                              .trust = trust,
                              .per_block = NO_BLOCK,
                              .guard = NO_BLOCK,
                              .first_member = arrlenu (wanted->members),
                              .n_members = 1 };
  arrput (wanted->items, item);
  arrput (wanted->members, member);
}
