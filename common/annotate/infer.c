/* Turn measurements into cost terms for the flow solver.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/measurements.h"

#include "common/flow/flow.h"
#include "common/util/base.h"
#include "common/util/params.h"

#include <math.h>

/* The solver's count for the largest measurement.  Loops may go far above.  */
#define SOLVER_RANGE 0x1p32
/* The cost of missing by one a count of trust 1.  */
#define UNIT_COST 0x1p16

struct inference
{
  const struct body *body;
  const struct measurements *measurements;
  double scale;      /* From executions to the solver's counts.  */
  double per_sample; /* In the solver's counts.  */
  struct flow_graph graph;
  struct flow_cost_term *terms;
  const uint32_t *n_preds; /* For each block.  */
};

/* Whether ITEM gives a count for each member without a solution to go by.  */
static bool
is_direct (const struct measurement *item)
{
  return item->count == 0
         || (item->n_members == 1 && item->per_block == NO_BLOCK
             && item->guard == NO_BLOCK);
}

/* A unit costs the same whatever the count, so the result is a weighted
   median.  The errors that matter are gross ones, not those of sampling.  */
static uint32_t
to_cost (double trust)
{
  return trust > 0
             ? (uint32_t)fmin (fmax (trust * UNIT_COST, 1), FLOW_MAX_COST)
             : 0;
}

static void
add_term (struct inference *inference, const struct member *member,
          double count, struct trust trust, double share)
{
  /* Optimisers merge like code into one copy, which then counts for all.  That
     copy is mostly where paths meet.  */
  if (!member->is_edge && inference->n_preds[member->index] > 1)
    trust.below *= params.join_trust_share;
  struct flow_cost_term term
      = { member->is_edge ? FLOW_EDGE : FLOW_BLOCK, member->index,
          (uint64_t)fmin (count + 0.5, FLOW_MAX_COUNT),
          to_cost (share * trust.below), to_cost (share * trust.above) };
  arrput (inference->terms, term);
}

/* Return the count of MEMBER in the last solution.  A trace of the guess keeps
   it from sticking at zero.  */
static double
solved_count (const struct inference *inference, const struct member *member)
{
  const struct body *body = inference->body;
  double trace = inference->per_sample * params.sharing_guess_samples;
  if (!member->is_edge)
    return (double)inference->graph.block_counts[member->index]
           + trace * body->guesses[member->index] + 1;
  const struct flow_edge *edge = &inference->graph.edges[member->index];
  return (double)edge->count + trace * body->guesses[edge->src] * edge->guess
         + 1;
}

/* Divide ITEM among its members in the proportions of the last solution.  */
static void
apportion (struct inference *inference, const struct measurement *item)
{
  const struct member *members
      = &inference->measurements->members[item->first_member];
  double solved = 0;
  for (uint32_t i = 0; i < item->n_members; i++)
    {
      double count = solved_count (inference, &members[i]);
      solved = item->is_peak ? fmax (solved, count)
                             : solved + count * members[i].times;
    }
  double wanted
      = item->count
        * (item->per_block == NO_BLOCK
               ? inference->scale
               : (double)inference->graph.block_counts[item->per_block]);
  if (item->guard != NO_BLOCK
      && wanted > params.max_guarded_share
                      * (double)inference->graph.block_counts[item->guard])
    return;
  for (uint32_t i = 0; i < item->n_members; i++)
    add_term (inference, &members[i],
              solved_count (inference, &members[i]) * wanted / solved,
              item->trust, 1.0 / item->n_members);
}

static void
solve (struct inference *inference)
{
  inference->graph.terms = inference->terms;
  inference->graph.n_terms = arrlenu (inference->terms);
  flow_infer (&inference->graph);
}

/* Solve with the direct measurements, then fit the others by turns.  */
static void
fit (struct inference *inference)
{
  const struct measurements *measurements = inference->measurements;
  bool all_direct = true;
  ARRAY_FOR_EACH (item, measurements->items)
    {
      all_direct &= is_direct (item);
      for (uint32_t i = 0; is_direct (item) && i < item->n_members; i++)
        {
          const struct member *member
              = &measurements->members[item->first_member + i];
          add_term (inference, member,
                    item->count * inference->scale / member->times,
                    item->trust, 1);
        }
    }
  solve (inference);

  size_t n_direct = arrlenu (inference->terms);
  for (int round = 0; !all_direct && round < params.sharing_rounds; round++)
    {
      arrsetlen (inference->terms, n_direct);
      ARRAY_FOR_EACH (item, measurements->items)
        if (!is_direct (item))
          apportion (inference, item);
      solve (inference);
    }
}

static void
note_measured (struct body_counts *counts,
               const struct measurements *measurements, double portion)
{
  const struct body *body = counts->body;
  AUTO_FREE const struct measurement **best
      = XCNEWVEC (const struct measurement *, body->n_blocks);
  ARRAY_FOR_EACH (item, measurements->items)
    {
      const struct member *member = &measurements->members[item->first_member];
      if (item->n_members == 1 && is_direct (item) && !member->is_edge
          && item->trust.above > 0
          && (!best[member->index]
              || item->trust.below > best[member->index]->trust.below))
        best[member->index] = item;
    }
  for (size_t i = 0; i < body->n_blocks; i++)
    if (best[i])
      {
        double share
            = portion / measurements->members[best[i]->first_member].times;
        counts->measured[i]
            = fmax (counts->measured[i], 0) + share * best[i]->count;
        counts->margins[i] += share * best[i]->margin;
      }
}

void
infer_counts (struct body_counts *counts,
              const struct measurements *measurements, double per_sample,
              double portion)
{
  const struct body *body = counts->body;
  double largest = per_sample;
  ARRAY_FOR_EACH (item, measurements->items)
    if (item->per_block == NO_BLOCK)
      largest = fmax (largest, item->count);

  AUTO_FREE uint64_t *blocks = XCNEWVEC (uint64_t, body->n_blocks);
  AUTO_FREE struct flow_edge *edges
      = XCNEWVEC (struct flow_edge, body->n_edges);
  for (size_t i = 0; i < body->n_edges; i++)
    edges[i] = (struct flow_edge){ body->edges[i].src, body->edges[i].dest,
                                   body->edges[i].guess, 0 };
  AUTO_FREE uint32_t *n_preds = XCNEWVEC (uint32_t, body->n_blocks);
  for (size_t i = 0; i < body->n_edges; i++)
    n_preds[body->edges[i].dest]++;
  double scale = SOLVER_RANGE / largest;
  struct inference inference = { .body = body,
                                 .measurements = measurements,
                                 .n_preds = n_preds,
                                 .scale = scale,
                                 .per_sample = per_sample * scale,
                                 .graph = { .n_blocks = body->n_blocks,
                                            .n_edges = body->n_edges,
                                            .block_counts = blocks,
                                            .edges = edges } };
  fit (&inference);
  arrfree (inference.terms);

  for (size_t i = 0; i < body->n_blocks; i++)
    counts->blocks[i] += portion * (double)blocks[i] / scale;
  for (size_t i = 0; i < body->n_edges; i++)
    counts->edges[i] += portion * (double)edges[i].count / scale;
  note_measured (counts, measurements, portion);
}

void
infer_again (struct body_counts *counts, const struct measurements *wanted,
             double per_sample)
{
  SCOPED (body_counts) fresh = body_counts_zero (counts->body);
  infer_counts (&fresh, wanted, per_sample, 1);
  memcpy (counts->blocks, fresh.blocks,
          counts->body->n_blocks * sizeof *counts->blocks);
  memcpy (counts->edges, fresh.edges,
          counts->body->n_edges * sizeof *counts->edges);
}

void
raise_blocks (struct body_counts *counts, const double *least,
              double per_sample)
{
  const struct body *body = counts->body;
  const struct trust old_count_trust = { 1, 1 },
                     least_count_trust = { 1000, 0 };
  SCOPED (measurements) wanted = { 0 };
  for (uint32_t i = 0; i < body->n_blocks; i++)
    if (least[i] > counts->blocks[i])
      ask_for_count (&wanted, (struct member){ false, i, 1 }, least[i],
                     least_count_trust);
  if (!wanted.items)
    return;
  for (uint32_t i = 0; i < body->n_edges; i++)
    ask_for_count (&wanted, (struct member){ true, i, 1 }, counts->edges[i],
                   old_count_trust);
  infer_again (counts, &wanted, per_sample);
}
