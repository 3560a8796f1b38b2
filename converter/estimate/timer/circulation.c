/* The most likely flow around a graph, approached step by step.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/timer/circulation.h"

#include "common/util/base.h"
#include "common/util/heap.h"

#include <math.h>

#define MIN_FLOW (NEGLIGIBLE_FLOW / 1000)
#define MAX_FLOW 1e15

/* The heap has whole keys: so many for each factor of e in a flow.  */
#define KEYS_PER_LOG 16

/* The most that one step multiplies or divides a flow by.  */
#define MAX_FACTOR 16.0

/* Even an arc of which nothing is known resists change a little.  That slows
   it, but does not move where it ends up.  */
#define REGULARIZATION 0.01

uint32_t
circulation_add (struct circulation *circulation, uint32_t from, uint32_t to,
                 double flow)
{
  struct timer_arc arc = { .flow = fmax (flow, MIN_FLOW), .repeats = 1 };
  struct arc_ends ends = { from, to };
  arrput (circulation->arcs, arc);
  arrput (circulation->ends, ends);
  return arrlenu (circulation->arcs) - 1;
}

void
circulation_prepare (struct circulation *circulation)
{
  circulation->solvable = laplacian_init (
      &circulation->laplacian, circulation->n_nodes, circulation->ends);
}

/* Return FLOW moved by CHANGE.  A fall is taken as a rise of the reciprocal,
   which agrees for small changes and never reaches zero.  */
static double
moved (double flow, double change)
{
  double factor = change < 0 ? flow / (flow - change) : 1 + change / flow;
  return clamp (flow * clamp (factor, 1 / MAX_FACTOR, MAX_FACTOR), MIN_FLOW,
                MAX_FLOW);
}

/* Return how freely ARC's conserved flow moves.  */
static double
conductance_of (const struct timer_arc *arc)
{
  double least_curvature = REGULARIZATION / (arc->flow * (arc->flow + 1));
  return arc->is_closed ? 0
                        : 1 / (arc->curvature + least_curvature)
                              / (arc->repeats * arc->repeats);
}

/* Left alone, each arc would move to the bottom of its parabola.  What that
   leaves over at the nodes is spread like a current, with each arc conducting
   as well as it is uncertain.  */
void
circulation_step (struct circulation *circulation)
{
  size_t n_arcs = arrlenu (circulation->arcs);
  AUTO_FREE double *conductances = XNEWVEC (double, n_arcs);
  AUTO_FREE double *nodes = XCNEWVEC (double, circulation->n_nodes);
  for (size_t i = 0; i < n_arcs; i++)
    {
      struct timer_arc *arc = &circulation->arcs[i];
      conductances[i] = conductance_of (arc);
      arc->slope *= arc->repeats;
      double wanted = arc->flow / arc->repeats - arc->slope * conductances[i];
      nodes[circulation->ends[i].from] -= wanted;
      nodes[circulation->ends[i].to] += wanted;
    }

  if (circulation->solvable)
    laplacian_solve (&circulation->laplacian, conductances, nodes);
  else
    memset (nodes, 0, circulation->n_nodes * sizeof *nodes);

  for (size_t i = 0; i < n_arcs; i++)
    {
      struct timer_arc *arc = &circulation->arcs[i];
      struct arc_ends ends = circulation->ends[i];
      double force = nodes[ends.from] - nodes[ends.to] - arc->slope;
      arc->flow = moved (arc->flow, force * conductances[i] * arc->repeats);
      arc->slope = arc->curvature = 0;
    }
}

/* An arc is known by itself, and through the rest of the graph, which must
   return its flow.  That makes two resistances in series.  */
double *
circulation_variances (struct circulation *circulation)
{
  size_t n_arcs = arrlenu (circulation->arcs);
  double *variances = XNEWVEC (double, n_arcs);
  AUTO_FREE double *resistances = XCNEWVEC (double, n_arcs);
  for (size_t i = 0; i < n_arcs; i++)
    variances[i] = conductance_of (&circulation->arcs[i]);
  if (circulation->solvable)
    laplacian_resistances (&circulation->laplacian, variances, resistances);
  for (size_t i = 0; i < n_arcs; i++)
    {
      struct timer_arc *arc = &circulation->arcs[i];
      variances[i] *= clamp (1 - variances[i] * resistances[i], 0, 1)
                      * arc->repeats * arc->repeats;
      arc->slope = arc->curvature = 0;
    }
  return variances;
}

/* The arcs of a circulation, as they are met going one way along them.  */
struct widest_paths
{
  uint32_t *first_arc; /* Of those that lead on from each node.  */
  uint32_t *next_arc;  /* That leads on from the same node.  */
  uint32_t *widest; /* How the widest path from node 0 reaches each node.  */
};

static uint32_t *
no_arcs (size_t count)
{
  uint32_t *arcs = XNEWVEC (uint32_t, count);
  for (size_t i = 0; i < count; i++)
    arcs[i] = NO_ARC;
  return arcs;
}

static void
widest_paths_init (struct widest_paths *paths,
                   const struct circulation *circulation, bool forward)
{
  const struct arc_ends *ends = circulation->ends;
  *paths = (struct widest_paths){ no_arcs (circulation->n_nodes),
                                  no_arcs (arrlenu (ends)),
                                  no_arcs (circulation->n_nodes) };
  for (uint32_t arc = 0; arc < arrlenu (ends); arc++)
    {
      uint32_t node = forward ? ends[arc].from : ends[arc].to;
      paths->next_arc[arc] = paths->first_arc[node];
      paths->first_arc[node] = arc;
    }

  SCOPED (heap) frontier = { 0 };
  for (uint32_t node = 0;;)
    {
      for (uint32_t arc = paths->first_arc[node]; arc != NO_ARC;
           arc = paths->next_arc[arc])
        heap_insert (
            &frontier,
            lround (-KEYS_PER_LOG * log (circulation->arcs[arc].flow)), arc);
      uint32_t best;
      do
        {
          if (!heap_extract_min (&frontier, &best))
            return;
          node = forward ? ends[best].to : ends[best].from;
        }
      while (node == 0 || paths->widest[node] != NO_ARC);
      paths->widest[node] = best;
    }
}

static void
widest_paths_deinit (struct widest_paths *paths)
{
  free (paths->first_arc);
  free (paths->next_arc);
  free (paths->widest);
}

void
circulation_prune (struct circulation *circulation, double share)
{
  struct timer_arc *arcs = circulation->arcs;
  SCOPED (widest_paths) forward, backward;
  widest_paths_init (&forward, circulation, true);
  widest_paths_init (&backward, circulation, false);
  AUTO_ARRAY uint32_t *to_open = NULL;
  ARRAY_FOR_EACH (arc, arcs)
    {
      arc->is_closed = true;
      if (arc->is_needed)
        arrput (to_open, arc - arcs);
    }

  while (arrlen (to_open) > 0)
    {
      uint32_t arc = arrpop (to_open);
      if (arc == NO_ARC || !arcs[arc].is_closed)
        continue;
      arcs[arc].is_closed = false;
      struct arc_ends ends = circulation->ends[arc];
      arrput (to_open, forward.widest[ends.from]);
      arrput (to_open, backward.widest[ends.to]);
      for (uint32_t next = forward.first_arc[ends.to];
           ends.to != 0 && next != NO_ARC; next = forward.next_arc[next])
        if (arcs[next].flow >= share * arcs[arc].flow)
          arrput (to_open, next);
    }

  ARRAY_FOR_EACH (arc, arcs)
    if (arc->is_closed)
      arc->flow = MIN_FLOW;
}

void
circulation_deinit (struct circulation *circulation)
{
  arrfree (circulation->arcs);
  arrfree (circulation->ends);
  laplacian_deinit (&circulation->laplacian);
}
