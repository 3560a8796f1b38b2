/* Forget which way the changed tests of a function went.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/reroute.h"

#include "common/util/base.h"

#include <math.h>

/* Most edits of a test hardly change its outcome, and a guess would make a
   long loop short and cold.  So this much of the recorded flow stays.  */
#define KEPT_SHARE 0.125

/* Return the edges of MATCH's body with the best probabilities that are known.
   The caller frees the result.  */
static struct body_edge *
choose_probabilities (const struct tally *tally, const struct match *match,
                      const struct tally *trusted)
{
  const struct body *body = match->body;
  struct body_edge *edges
      = XDUPVEC (struct body_edge, body->edges, body->n_edges);
  for (size_t i = 0; i < body->n_edges; i++)
    {
      uint32_t src = edges[i].src;
      const struct tally *known
          = tally->blocks[src] > 0 && !match->changed_tests[src] ? tally
                                                                 : trusted;
      if (known->blocks[src] > 0)
        edges[i].guess = known->edges[i] / known->blocks[src];
    }
  return edges;
}

/* Add to FRESH the flow from the entries of TALLY, by those probabilities.  */
static void
propagate (struct tally *fresh, const struct tally *tally,
           const struct match *match, const struct tally *trusted)
{
  AUTO_FREE struct body_edge *edges
      = choose_probabilities (tally, match, trusted);
  struct body body = *match->body;
  body.edges = edges;
  SCOPED (measurements) wanted = { 0 };
  ask_for_count (&wanted, (struct member){ false, 0, 1 }, tally->blocks[0],
                 (struct trust){ 1, 1 });
  /* As the grain, this leaves room for the trips of loops.  */
  infer_counts (fresh, &body, &wanted, tally_largest (tally, &body), 1);
}

/* Whether BLOCK ran, and ends in a test of which nothing is known now.  */
static bool
is_open_test (const struct tally *tally, const struct match *match,
              const struct tally *trusted, size_t block)
{
  return match->changed_tests[block] && tally->blocks[block] > 0
         && trusted->blocks[block] <= 0;
}

static double
invalid_share (const struct tally *tally, const struct tally *fresh,
               const struct match *match)
{
  double all = 0, invalid = 0;
  for (size_t i = 0; i < match->body->n_blocks; i++)
    {
      all += tally->blocks[i];
      invalid += match->changed_tests[i]
                     ? tally->blocks[i]
                     : fmax (tally->blocks[i] - fresh->blocks[i], 0);
    }
  return invalid / all;
}

/* A test that runs once, as in main, may now lead to another long loop.
   Return how many guessed runs of the function would keep that hot.  */
static double
entries_to_warm (const struct tally *tally, const struct tally *fresh,
                 const struct match *match, const struct tally *trusted,
                 double hot_count)
{
  const struct body *body = match->body;
  double entries = 0;
  for (size_t i = 0; i < body->n_blocks; i++)
    if (is_open_test (tally, match, trusted, i) && body->guesses[i] > 0
        && 2 * tally->blocks[i] >= tally->blocks[0])
      entries = fmax (entries, (TEST_HEAT * hot_count - fresh->blocks[i]
                                - KEPT_SHARE * tally->blocks[i])
                                   / body->guesses[i]);
  return fmin (entries, KEPT_SHARE * tally_largest (tally, body)
                            / busiest_guess (body));
}

double
reroute_flow (struct tally *tally, const struct match *match,
              const struct tally *trusted, double hot_count)
{
  const struct body *body = match->body;
  if (tally_largest (tally, body) <= 0)
    return 0;
  struct tally fresh = tally_zero (body);
  propagate (&fresh, tally, match, trusted);
  double invalid = invalid_share (tally, &fresh, match);
  double entries = entries_to_warm (tally, &fresh, match, trusted, hot_count);
  double kept = 0;
  for (size_t i = 0; i < body->n_blocks; i++)
    if (is_open_test (tally, match, trusted, i))
      kept = KEPT_SHARE;

  tally_scale (tally, body, kept);
  tally_scale (&fresh, body, 1 - kept);
  tally_absorb (tally, &fresh, body);
  add_guessed_flow (tally, body, entries);
  return invalid;
}
