/* Forget which way the changed tests of a function went.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/steps.h"

#include "common/util/base.h"
#include "common/util/params.h"

#include <math.h>

/* Return the edges of MATCH's body with the best probabilities that are known.
   The caller frees the result.  */
static struct body_edge *
choose_probabilities (const struct body_counts *counts,
                      const struct match *match,
                      const struct body_counts *trusted)
{
  const struct body *body = match->body;
  struct body_edge *edges
      = XDUPVEC (struct body_edge, body->edges, body->n_edges);
  for (size_t i = 0; i < body->n_edges; i++)
    {
      uint32_t src = edges[i].src;
      const struct body_counts *known
          = counts->blocks[src] > 0 && !match->changed_tests[src] ? counts
                                                                  : trusted;
      if (known->blocks[src] > 0)
        edges[i].guess = known->edges[i] / known->blocks[src];
    }
  return edges;
}

/* Add to FRESH the flow of the entries of COUNTS, by those probabilities.  */
static void
propagate (struct body_counts *fresh, const struct body_counts *counts,
           const struct match *match, const struct body_counts *trusted)
{
  AUTO_FREE struct body_edge *edges
      = choose_probabilities (counts, match, trusted);
  struct body body = *match->body;
  body.edges = edges;
  struct body_counts guided = *fresh;
  guided.body = &body;
  SCOPED (measurements) wanted = { 0 };
  ask_for_count (&wanted, (struct member){ false, 0, 1 }, counts->blocks[0],
                 (struct trust){ 1, 1 });
  /* As the count per sample, this leaves room for the trips of loops.  */
  infer_counts (&guided, &wanted, busiest_count (counts), 1);
}

/* Whether BLOCK ran, and ends in a test of which nothing is known now.  */
static bool
is_open_test (const struct body_counts *counts, const struct match *match,
              const struct body_counts *trusted, size_t block)
{
  return match->changed_tests[block] && counts->blocks[block] > 0
         && trusted->blocks[block] <= 0;
}

static double
invalid_share (const struct body_counts *counts,
               const struct body_counts *fresh, const struct match *match)
{
  double all = 0, invalid = 0;
  for (size_t i = 0; i < match->body->n_blocks; i++)
    {
      all += counts->blocks[i];
      invalid += match->changed_tests[i]
                     ? counts->blocks[i]
                     : fmax (counts->blocks[i] - fresh->blocks[i], 0);
    }
  return invalid / all;
}

/* A test that runs once, as in main, may now lead to another long loop.
   Return how many guessed runs of the function would keep that hot.  */
static double
entries_to_warm (const struct body_counts *counts,
                 const struct body_counts *fresh, const struct match *match,
                 const struct body_counts *trusted, double hot_count)
{
  const struct body *body = match->body;
  double entries = 0;
  for (size_t i = 0; i < body->n_blocks; i++)
    if (is_open_test (counts, match, trusted, i) && body->guesses[i] > 0
        && 2 * counts->blocks[i] >= counts->blocks[0])
      entries = fmax (entries,
                      (params.changed_test_heat * hot_count - fresh->blocks[i]
                       - params.changed_test_kept_share * counts->blocks[i])
                          / body->guesses[i]);
  return fmin (entries, params.changed_test_kept_share * busiest_count (counts)
                            / busiest_guess (body));
}

double
reroute_flow (struct body_counts *counts, const struct match *match,
              const struct body_counts *trusted, double hot_count)
{
  const struct body *body = match->body;
  if (busiest_count (counts) <= 0)
    return 0;
  SCOPED (body_counts) fresh = body_counts_zero (body);
  propagate (&fresh, counts, match, trusted);
  double invalid = invalid_share (counts, &fresh, match);
  double entries = entries_to_warm (counts, &fresh, match, trusted, hot_count);
  /* Most edits of a test hardly change its outcome, and a guess would make a
     long loop short and cold.  So some of the recorded flow stays.  */
  double kept = 0;
  for (size_t i = 0; i < body->n_blocks; i++)
    if (is_open_test (counts, match, trusted, i))
      kept = params.changed_test_kept_share;

  body_counts_scale (counts, kept);
  body_counts_scale (&fresh, 1 - kept);
  body_counts_add (counts, &fresh);
  add_guessed_flow (counts, entries);
  return invalid;
}
