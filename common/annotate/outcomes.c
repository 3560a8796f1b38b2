/* Measure edges by the outcomes of recorded jumps.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/measurements.h"

#include "common/profile/outcome.h"
#include "common/util/base.h"
#include "common/util/params.h"

#include <math.h>

/* An outcome of the body, in the terms of the profile.  */
struct outcome_query
{
  uint32_t frame; /* A leader.  */
  struct position at;
  uint32_t outcome, edge;
};

/* The count of some edges together.  */
struct edge_count
{
  uint32_t frame;
  uint32_t *edges; /* An stb array.  */
  double count;
};

static int
compare_subjects (const struct outcome_query *a, const struct outcome_query *b)
{
  if (a->frame != b->frame)
    return COMPARE (a->frame, b->frame);
  int order = position_compare (&a->at, &b->at);
  return order ? order : COMPARE (a->outcome, b->outcome);
}

static int
compare_queries (const void *left, const void *right)
{
  const struct outcome_query *a = left, *b = right;
  int order = compare_subjects (a, b);
  return order ? order : COMPARE (a->edge, b->edge);
}

/* Whether the recorded binary really made the statement CALL.  One that it
   inlined may have left no trace.  */
static bool
was_called (const struct match *match, const struct body_statement *call)
{
  struct recorded_call found;
  return match_find_call (match, call, &found) && !found.inlined;
}

/* Whether the operand of OUTCOME comes through a call that the recorded binary
   had inlined.  The jump may then test what that was computed from, in either
   sense.  */
static bool
sees_through_call (const struct match *match,
                   const struct body_outcome *outcome)
{
  if (outcome->origin == ORIGIN_PARAMETER)
    return match->source->instance != match->source->function;
  return outcome->origin != ORIGIN_OWN
         && !was_called (match, &match->body->statements[outcome->origin]);
}

/* Return the queries of MATCH as a sorted stb array.  */
static struct outcome_query *
make_queries (const struct match *match)
{
  const struct body *body = match->body;
  struct outcome_query *queries = NULL;
  for (const struct body_outcome *item = body->outcomes;
       item < body->outcomes + body->n_outcomes; item++)
    {
      const struct body_statement *test = &body->statements[item->test];
      struct outcome_query query = { match->frames[test->frame].leader,
                                     test->at, item->outcome, item->edge };
      if (match_is_stale (match, test->frame)
          || !match_position (match, test->frame, &query.at))
        continue;
      query.at.discriminator = 0;
      if (sees_through_call (match, item))
        query.edge = NO_EDGE;
      arrput (queries, query);
    }
  ARRAY_SORT (queries, compare_queries);
  return queries;
}

/* Return the count for QUERY, or -1.  The profile lists no outcome that never
   came about, but may list the opposite.  */
static double
answer_query (const struct match *match, const struct outcome_query *query)
{
  const struct value_count *values
      = match->frames[query->frame].instance->values;
  size_t n = arrlenu (values);
  double count = -1;
  for (size_t i = PARTITION_POINT (
           k, n, position_compare (&values[k].at, &query->at) < 0);
       i < n && values[i].at.line == query->at.line
       && values[i].at.column == query->at.column;
       i++)
    if (values[i].kind == VALUE_OUTCOME && values[i].value == query->outcome)
      count = fmax (count, 0)
              + catalog_executions (match->catalog, &values[i].counts);
    else if (values[i].kind == VALUE_OUTCOME
             && values[i].value == opposite_outcome (query->outcome))
      count = fmax (count, 0);
  return count;
}

/* Return what the outcomes of MATCH say, as an stb array.  Tests with one
   position and condition share a count.  Each operand of "a && b" adds to that
   of the same edge.  */
static struct edge_count *
count_edges (const struct match *match)
{
  AUTO_ARRAY struct outcome_query *queries = make_queries (match);
  AUTO_FREE size_t *own_ends = XCNEWVEC (size_t, match->body->n_edges);
  struct edge_count *counts = NULL;
  for (size_t first = 0, end = 0; first < arrlenu (queries); first = end)
    {
      struct edge_count item = { queries[first].frame, NULL,
                                 answer_query (match, &queries[first]) };
      for (; end < arrlenu (queries)
             && compare_subjects (&queries[first], &queries[end]) == 0;
           end++)
        if (!item.edges || arrlast (item.edges) != queries[end].edge)
          arrput (item.edges, queries[end].edge);
      bool is_usable = item.count >= 0 && arrlast (item.edges) != NO_EDGE;
      size_t *own_end = is_usable && arrlen (item.edges) == 1
                            ? &own_ends[item.edges[0]]
                            : NULL;
      if (own_end && *own_end)
        counts[*own_end - 1].count += item.count;
      else if (is_usable)
        {
          arrput (counts, item);
          if (own_end)
            *own_end = arrlenu (counts);
          continue;
        }
      arrfree (item.edges);
    }
  return counts;
}

/* Return, for each block, the most that MEASUREMENTS give it, or -1.  */
static double *
largest_counts (const struct measurements *measurements,
                const struct body *body)
{
  double *largest = XNEWVEC (double, body->n_blocks);
  for (size_t i = 0; i < body->n_blocks; i++)
    largest[i] = -1;
  ARRAY_FOR_EACH (item, measurements->items)
    for (uint32_t i = 0; item->per_block == NO_BLOCK && i < item->n_members;
         i++)
      {
        const struct member *member
            = &measurements->members[item->first_member + i];
        if (!member->is_edge)
          largest[member->index] = fmax (largest[member->index], item->count);
      }
  return largest;
}

/* Return, for each block, whether one of the stb array COUNTS of its edges is
   far above all that was measured where that leads.  The optimiser then made
   the jump test something else.  */
static bool *
find_misread_tests (const struct edge_count *counts,
                    const struct measurements *measurements,
                    const struct body *body)
{
  AUTO_FREE double *largest = largest_counts (measurements, body);
  bool *is_misread = XCNEWVEC (bool, body->n_blocks);
  ARRAY_FOR_EACH (item, counts)
    {
      const struct body_edge *edge = &body->edges[item->edges[0]];
      if (arrlen (item->edges) == 1 && largest[edge->dest] >= 0
          && item->count > params.max_outcome_excess * largest[edge->dest])
        is_misread[edge->src] = true;
    }
  return is_misread;
}

/* Whether EDGE stays in a loop that its test can leave.  One recorded run of
   it may stand for several, where that loop was unrolled or vectorized.  */
static bool
continues_loop (const struct dominance *dominance,
                const struct body_edge *edge)
{
  const struct dominance_node *test = &dominance->blocks[edge->src];
  if (test->loop == NO_BLOCK)
    return false;
  ARRAY_FOR_EACH (other, test->successors)
    if (*other != edge->dest && !is_in_loop (dominance, *other, test->loop))
      return true;
  return false;
}

void
measure_outcomes (struct measurements *measurements, const struct match *match,
                  const struct dominance *dominance,
                  const uint32_t *entry_blocks)
{
  AUTO_ARRAY struct edge_count *counts = count_edges (match);
  AUTO_FREE bool *is_misread
      = find_misread_tests (counts, measurements, match->body);
  ARRAY_FOR_EACH (count, counts)
    {
      AUTO_ARRAY uint32_t *edges = count->edges;
      const struct body_edge *first = &match->body->edges[edges[0]];
      if (is_misread[first->src])
        continue;
      struct measurement item
          = { .count = count->count,
              .trust = { params.outcome_trust, params.outcome_trust_above },
              .guard = NO_BLOCK,
              .first_member = arrlenu (measurements->members),
              .n_members = arrlenu (edges) };
      if (count->count > 0 && continues_loop (dominance, first))
        item.trust.above = 0;
      relate_to_base (&item, match, count->frame, entry_blocks);
      ARRAY_FOR_EACH (edge, edges)
        arrput (measurements->members, ((struct member){ true, *edge, 1 }));
      arrput (measurements->items, item);
    }
}
