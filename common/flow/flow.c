/* Control-flow graphs as networks, and the stages of inference.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each block is an arc from its top node to its bottom node, and each edge an
   arc from a bottom to a top.  One more node stands for the callers, and
   closes the circulation.  The arcs of blocks come first, then those of
   edges.  */

#include "common/flow/flow.h"

#include <math.h>
#include <sys/param.h>

#include "common/flow/network.h"

#define CALLERS 0

/* Keeps the sum of a block's guesses finite.  */
#define MAX_GUESS 1e100

static uint32_t
top_of (uint32_t block)
{
  return 2 * block + 1;
}

static uint32_t
bottom_of (uint32_t block)
{
  return 2 * block + 2;
}

static double
usable_guess (const struct flow_edge *edge)
{
  return edge->guess > 0 ? fmin (edge->guess, MAX_GUESS) : 0;
}

/* Add the arcs of GRAPH's edges, and those from its exits to the callers.  */
static void
add_edges (struct network *network, const struct flow_graph *graph)
{
  struct successors
  {
    double guess;
    size_t n;
  };
  AUTO_FREE struct successors *totals
      = XCNEWVEC (struct successors, graph->n_blocks);
  for (size_t e = 0; e < graph->n_edges; e++)
    {
      totals[graph->edges[e].src].guess += usable_guess (&graph->edges[e]);
      totals[graph->edges[e].src].n++;
    }
  for (size_t e = 0; e < graph->n_edges; e++)
    {
      const struct flow_edge *edge = &graph->edges[e];
      const struct successors *total = &totals[edge->src];
      network_add_arc (network, bottom_of (edge->src), top_of (edge->dest),
                       total->guess > 0 ? usable_guess (edge) / total->guess
                                        : 1 / (double)total->n);
    }
  for (uint32_t block = 0; block < graph->n_blocks; block++)
    if (totals[block].n == 0)
      network_add_arc (network, bottom_of (block), CALLERS, 1);
}

/* Let flow out of each endless loop, at its last block.  */
static void
open_endless_loops (struct network *network, size_t n_blocks)
{
  SCOPED (adjacency) adjacency;
  adjacency_init (&adjacency, network);
  AUTO_FREE bool *can_leave = XCNEWVEC (bool, network->n_nodes);
  adjacency_flood (&adjacency, CALLERS, BACKWARD, can_leave);

  /* No suspect leads to an earlier one.  One that leads to no later one either
     is in an endless loop, rather than on the way to one.  */
  AUTO_FREE bool *seen
      = xmemdup (can_leave, network->n_nodes, network->n_nodes);
  AUTO_ARRAY uint32_t *suspects = NULL;
  for (uint32_t block = n_blocks; block-- > 0;)
    if (!seen[bottom_of (block)])
      {
        arrput (suspects, bottom_of (block));
        adjacency_flood (&adjacency, bottom_of (block), BACKWARD, seen);
      }
  while (arrlen (suspects) > 0)
    {
      uint32_t node = arrpop (suspects);
      if (!can_leave[node])
        network_add_arc (network, node, CALLERS, 0);
      adjacency_flood (&adjacency, node, BACKWARD, can_leave);
    }
}

static void
network_init (struct network *network, const struct flow_graph *graph)
{
  *network = (struct network){ .n_nodes = top_of (graph->n_blocks) };
  arrsetcap (network->arcs, 2 * graph->n_blocks + graph->n_edges + 1);
  for (uint32_t block = 0; block < graph->n_blocks; block++)
    network_add_arc (network, top_of (block), bottom_of (block), 1);
  add_edges (network, graph);
  if (graph->n_blocks > 0)
    network_add_arc (network, CALLERS, top_of (0), 1);
  open_endless_loops (network, graph->n_blocks);
}

/* Return GRAPH's cost terms as an stb array.  */
static struct penalty *
term_penalties (const struct flow_graph *graph)
{
  struct penalty *penalties = NULL;
  for (size_t i = 0; i < graph->n_terms; i++)
    {
      const struct flow_cost_term *term = &graph->terms[i];
      struct penalty penalty = {
        .arc
        = term->index + (term->subject == FLOW_EDGE ? graph->n_blocks : 0),
        .flow = (int64_t)MIN (term->count, FLOW_MAX_COUNT),
        .below = MIN (term->cost_below, FLOW_MAX_COST),
        .above = MIN (term->cost_above, FLOW_MAX_COST),
      };
      arrput (penalties, penalty);
    }
  return penalties;
}

static void
store_counts (struct flow_graph *graph, const struct network *network)
{
  for (size_t block = 0; block < graph->n_blocks; block++)
    graph->block_counts[block] = network->arcs[block].flow;
  for (size_t e = 0; e < graph->n_edges; e++)
    graph->edges[e].count = network->arcs[graph->n_blocks + e].flow;
}

void
flow_solve (struct flow_graph *graph)
{
  SCOPED (network) network;
  network_init (&network, graph);
  AUTO_ARRAY struct penalty *penalties = term_penalties (graph);
  network_minimize_penalties (&network, penalties);
  store_counts (graph, &network);
}

/* Narrow NETWORK to the flows of least PENALTIES, and note the ideals.  */
static void
fit_measurements (struct network *network, const struct penalty *penalties)
{
  SCOPED (costs) costs;
  costs_init (&costs, network, penalties);
  for (uint32_t a = 0; a < arrlenu (network->arcs); a++)
    network->arcs[a].ideal = costs_ideal (&costs, a);
  network_minimize (network, &costs);
}

/* Hold the arcs whose guess is 0 at the least flow that the bounds allow.  */
static void
drain_unguessed_arcs (struct network *network)
{
  AUTO_ARRAY struct penalty *penalties = NULL;
  bool any_to_drain = false;
  for (uint32_t a = 0; a < arrlenu (network->arcs); a++)
    if (network->arcs[a].guess == 0)
      {
        arrput (penalties, ((struct penalty){ a, .above = 1 }));
        any_to_drain |= arc_room (&network->arcs[a], BACKWARD) > 0;
      }
  if (any_to_drain)
    network_minimize_penalties (network, penalties);
  ARRAY_FOR_EACH (penalty, penalties)
    {
      struct arc *arc = &network->arcs[penalty->arc];
      arc->lower = arc->upper = arc->flow;
    }
}

void
flow_infer (struct flow_graph *graph)
{
  SCOPED (network) network;
  network_init (&network, graph);
  AUTO_ARRAY struct penalty *penalties = term_penalties (graph);
  network_reset_bounds (&network, CALLERS);
  fit_measurements (&network, penalties);
  drain_unguessed_arcs (&network);
  network_spread (&network);
  network_join_islands (&network, CALLERS, penalties);
  store_counts (graph, &network);
}
