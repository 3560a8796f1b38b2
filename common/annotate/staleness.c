/* Lean towards the compiler's guess where a function has changed.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/steps.h"

#include "common/util/base.h"
#include "common/util/params.h"

#include <math.h>

/* What is known of a block only ever goes down this list.  */
enum age
{
  AGE_UNKNOWN,
  AGE_NEW,
  AGE_OLD
};

/* Update AGES, which has one for each block, by what MATCH has.  */
static void
date_blocks (enum age *ages, const struct match *match)
{
  const struct body *body = match->body;
  for (size_t i = 0; i < body->n_statements; i++)
    {
      const struct body_statement *statement = &body->statements[i];
      const struct frame_match *frame = &match->frames[statement->frame];
      struct position at = statement->at;
      if (frame->kind != MATCH_EXACT || statement->kind == STATEMENT_EDGE
          || statement->kind == STATEMENT_ENTRY
          || statement->kind == STATEMENT_PROBE)
        continue;
      if (ages[statement->place] != AGE_OLD)
        ages[statement->place] = match_position (match, statement->frame, &at)
                                     ? AGE_OLD
                                     : AGE_NEW;
    }
}

/* Return for each new block HOT_COUNT, or its guessed share of the flow before
   it if that is less, and 0 for the others.  The caller frees the result.  */
static double *
find_least_counts (const struct body_counts *counts,
                   const struct match *matches, double hot_count)
{
  const struct body *body = matches->body;
  AUTO_FREE enum age *ages = XCNEWVEC (enum age, body->n_blocks);
  ARRAY_FOR_EACH (match, matches)
    date_blocks (ages, match);

  double *least = XCNEWVEC (double, body->n_blocks);
  for (const struct body_edge *edge = body->edges;
       edge < body->edges + body->n_edges; edge++)
    {
      double before = fmax (counts->blocks[edge->src], least[edge->src]);
      if (ages[edge->dest] == AGE_NEW)
        least[edge->dest] = fmax (
            least[edge->dest],
            fmin (before * edge->guess, params.new_code_heat * hot_count));
    }
  return least;
}

/* Return the mean staleness of MATCHES, by weight.  */
static double
mean_staleness (const struct match *matches)
{
  double sum = 0, weight = 0;
  ARRAY_FOR_EACH (match, matches)
    if (match_is_usable (match))
      {
        sum += match->source->weight * match->frames[0].alignment.staleness;
        weight += match->source->weight;
      }
  return weight > 0 ? sum / weight : 0;
}

void
allow_for_edits (struct body_counts *counts, const struct match *matches,
                 double per_sample, double hot_count)
{
  /* Replace the stale share of the flow by GCC's guess.  */
  double staleness = mean_staleness (matches),
         busiest = busiest_count (counts);
  body_counts_scale (counts, 1 - staleness);
  add_guessed_flow (counts,
                    staleness * busiest / busiest_guess (counts->body));

  /* The counts around new code are from before it was written, so they fit
     best if it never runs.  */
  AUTO_FREE double *least = find_least_counts (counts, matches, hot_count);
  raise_blocks (counts, least, per_sample);
}
