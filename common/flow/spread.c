/* Spreading flow by the guesses through code that nothing bounds.
   SPDX-License-Identifier: GPL-3.0-or-later

   Such code behaves as a Markov chain, whose states can be eliminated without
   changing what it does as a whole.  Arcs are joined into routes, in series
   and in parallel, until little but the measured code is left.  That core is
   balanced, and the flow of each route is then handed back to its parts.  */

#include <math.h>
#include <sys/param.h>

#include "common/flow/flow.h"
#include "common/flow/network.h"

/* A node with more routes than this stays in the core, which bounds the work
   for each node.  */
#define MAX_DEGREE 16

/* Keeps the guess of a long route from reaching 0.  */
#define MIN_GUESS 1e-30

struct markov_route
{
  /* An original arc, or one that stands for the parts below.  */
  struct arc arc;
  enum
  {
    ROUTE_ORIGINAL,
    /* FIRST, then LOOP (if any) RATIO times, then SECOND.  */
    ROUTE_SERIES,
    /* FIRST with probability RATIO, and otherwise SECOND.  */
    ROUTE_PARALLEL
  } kind;
  uint32_t first, second, loop;
  double ratio;
  /* Whether it is in the network as reduced so far.  */
  bool live;
  /* The next routes out of its source and into its destination.  */
  uint32_t next[2];
};

struct junction
{
  /* The routes out and in.  Dead ones are unlinked as they are met.  */
  uint32_t first[2];
  bool bounded, queued;
};

struct reduction
{
  struct markov_route *routes; /* An stb array: parts come before the whole. */
  struct junction *junctions;
  uint32_t *queue; /* An stb array of nodes that may be worth eliminating.  */
};

/* The first few live routes at one side of a node.  */
struct fan
{
  uint32_t routes[MAX_DEGREE + 1];
  size_t n;
};

static bool
is_unbounded (const struct arc *arc)
{
  return arc->lower == 0 && arc->upper == UNBOUNDED && arc->ideal == NO_IDEAL;
}

static void
list_routes (struct reduction *reduction, uint32_t node,
             enum direction direction, struct fan *fan)
{
  uint32_t *link = &reduction->junctions[node].first[direction];
  for (fan->n = 0; *link != NO_INDEX && fan->n <= MAX_DEGREE;)
    {
      struct markov_route *route = &reduction->routes[*link];
      if (route->live)
        {
          fan->routes[fan->n++] = *link;
          link = &route->next[direction];
        }
      else
        *link = route->next[direction];
    }
}

/* Return a live, unbounded route with the ends of ARC, or NO_INDEX.  */
static uint32_t
find_twin (struct reduction *reduction, const struct arc *arc)
{
  for (enum direction way = FORWARD; way <= BACKWARD; way++)
    {
      struct fan fan;
      list_routes (reduction, arc_target (arc, opposite (way)), way, &fan);
      for (size_t i = 0; i < fan.n; i++)
        {
          const struct arc *other = &reduction->routes[fan.routes[i]].arc;
          if (other->src == arc->src && other->dest == arc->dest
              && is_unbounded (other))
            return fan.routes[i];
        }
      if (fan.n <= MAX_DEGREE)
        break;
    }
  return NO_INDEX;
}

static void
link_route (struct reduction *reduction, uint32_t index)
{
  struct markov_route *route = &reduction->routes[index];
  route->live = true;
  for (enum direction way = FORWARD; way <= BACKWARD; way++)
    {
      uint32_t node = arc_target (&route->arc, opposite (way));
      struct junction *junction = &reduction->junctions[node];
      route->next[way] = junction->first[way];
      junction->first[way] = index;
      junction->bounded |= !is_unbounded (&route->arc);
      if (!junction->bounded && !junction->queued)
        {
          junction->queued = true;
          arrput (reduction->queue, node);
        }
    }
}

/* Put route INDEX in the network, joined to its twin if it has one.  */
static void
insert_route (struct reduction *reduction, uint32_t index)
{
  struct arc arc = reduction->routes[index].arc;
  uint32_t twin = is_unbounded (&arc) ? find_twin (reduction, &arc) : NO_INDEX;
  if (twin != NO_INDEX)
    {
      struct markov_route both = { arc, ROUTE_PARALLEL, .first = index, twin };
      both.arc.flow += reduction->routes[twin].arc.flow;
      both.arc.guess += reduction->routes[twin].arc.guess;
      both.ratio = arc.guess / both.arc.guess;
      reduction->routes[twin].live = false;
      index = arrlenu (reduction->routes);
      arrput (reduction->routes, both);
    }
  link_route (reduction, index);
}

/* Remove from FAN a route that ends where it starts, and return it.  */
static uint32_t
take_loop (const struct reduction *reduction, struct fan *fan)
{
  for (size_t i = 0; i < fan->n; i++)
    {
      uint32_t index = fan->routes[i];
      const struct arc *arc = &reduction->routes[index].arc;
      if (arc->src == arc->dest)
        {
          fan->routes[i] = fan->routes[--fan->n];
          return index;
        }
    }
  return NO_INDEX;
}

/* Replace each pair of a route IN and a route OUT with one, which also covers
   LOOP.  One of the fans has a single route.  */
static void
join_in_series (struct reduction *reduction, const struct fan *in,
                uint32_t loop, const struct fan *out)
{
  double leaving = 0, repeats = 0;
  for (size_t j = 0; j < out->n; j++)
    leaving += reduction->routes[out->routes[j]].arc.guess;
  if (loop != NO_INDEX)
    {
      repeats = reduction->routes[loop].arc.guess / leaving;
      reduction->routes[loop].live = false;
    }
  for (size_t i = 0; i < in->n; i++)
    for (size_t j = 0; j < out->n; j++)
      {
        struct markov_route *first = &reduction->routes[in->routes[i]];
        struct markov_route *second = &reduction->routes[out->routes[j]];
        first->live = second->live = false;
        struct markov_route both
            = { first->arc,     ROUTE_SERIES, in->routes[i],
                out->routes[j], loop,         .ratio = repeats };
        both.arc.dest = second->arc.dest;
        both.arc.flow = MIN (first->arc.flow, second->arc.flow);
        both.arc.guess
            = fmax (first->arc.guess * second->arc.guess / leaving, MIN_GUESS);
        arrput (reduction->routes, both);
        insert_route (reduction, arrlenu (reduction->routes) - 1);
      }
}

/* Eliminate NODE, unless that would add to the number of routes.  */
static void
try_to_eliminate (struct reduction *reduction, uint32_t node)
{
  if (reduction->junctions[node].bounded)
    return;
  struct fan in, out;
  list_routes (reduction, node, BACKWARD, &in);
  list_routes (reduction, node, FORWARD, &out);
  if (MAX (in.n, out.n) > MAX_DEGREE)
    return;
  uint32_t loop = take_loop (reduction, &in);
  take_loop (reduction, &out);
  /* A second loop can be left from when the node had too many routes.  */
  if (MIN (in.n, out.n) == 1 && take_loop (reduction, &in) == NO_INDEX)
    join_in_series (reduction, &in, loop, &out);
}

/* Start with a route for each arc.  Those that can lead to no flow stay out,
   so that their siblings share their guesses.  */
static void
reduction_init (struct reduction *reduction, const struct network *network)
{
  *reduction = (struct reduction){
    .junctions = XNEWVEC (struct junction, network->n_nodes),
  };
  for (uint32_t node = 0; node < network->n_nodes; node++)
    reduction->junctions[node]
        = (struct junction){ .first = { NO_INDEX, NO_INDEX } };

  SCOPED (adjacency) adjacency;
  adjacency_init (&adjacency, network);
  AUTO_FREE bool *leads_to_flow = XCNEWVEC (bool, network->n_nodes);
  arrsetcap (reduction->routes, 2 * arrlenu (network->arcs));
  ARRAY_FOR_EACH (arc, network->arcs)
    {
      arrput (reduction->routes, ((struct markov_route){ .arc = *arc }));
      if (arc->flow > 0)
        adjacency_flood (&adjacency, arc->src, BACKWARD, leads_to_flow);
    }
  for (uint32_t a = 0; a < arrlenu (network->arcs); a++)
    if (network->arcs[a].upper > 0 && leads_to_flow[network->arcs[a].dest])
      insert_route (reduction, a);
}

static void
reduction_deinit (struct reduction *reduction)
{
  arrfree (reduction->routes);
  free (reduction->junctions);
  arrfree (reduction->queue);
}

/* Balance the live routes, and empty the others.  */
static void
balance_core (struct reduction *reduction, uint32_t n_nodes)
{
  AUTO_FREE double *guesses = XCNEWVEC (double, n_nodes);
  SCOPED (network) core = { .n_nodes = n_nodes };
  ARRAY_FOR_EACH (route, reduction->routes)
    if (route->live)
      {
        arrput (core.arcs, route->arc);
        guesses[route->arc.src] += route->arc.guess;
      }
  ARRAY_FOR_EACH (arc, core.arcs)
    if (arc->guess > 0)
      arc->guess /= guesses[arc->src];
  network_balance (&core);
  size_t n = 0;
  ARRAY_FOR_EACH (route, reduction->routes)
    route->arc.flow = route->live ? core.arcs[n++].flow : 0;
}

/* FLOW times RATIO, but at most LIMIT, and at least 0.  */
static int64_t
scale (int64_t flow, double ratio, int64_t limit)
{
  int64_t product = llround (fmin ((double)flow * ratio, (double)limit));
  return MAX (0, MIN (product, limit));
}

/* Add the flow of ROUTE to its parts among ROUTES.  */
static void
hand_down (struct markov_route *routes, const struct markov_route *route)
{
  int64_t flow = route->arc.flow;
  int64_t *first = &routes[route->first].arc.flow;
  int64_t *second = &routes[route->second].arc.flow;
  if (route->kind == ROUTE_PARALLEL)
    {
      *first = scale (flow, route->ratio, flow);
      *second = flow - *first;
      return;
    }
  *first += flow;
  *second += flow;
  if (route->loop != NO_INDEX)
    {
      int64_t *loop = &routes[route->loop].arc.flow;
      *loop += scale (flow, route->ratio,
                      (int64_t)FLOW_MAX_COUNT - MAX (*first, *second) - *loop);
    }
}

void
network_spread (struct network *network)
{
  SCOPED (reduction) reduction;
  reduction_init (&reduction, network);
  for (size_t i = 0; i < arrlenu (reduction.queue); i++)
    {
      reduction.junctions[reduction.queue[i]].queued = false;
      try_to_eliminate (&reduction, reduction.queue[i]);
    }
  balance_core (&reduction, network->n_nodes);

  size_t n_arcs = arrlenu (network->arcs);
  for (size_t r = arrlenu (reduction.routes); r-- > n_arcs;)
    hand_down (reduction.routes, &reduction.routes[r]);
  for (size_t a = 0; a < n_arcs; a++)
    network->arcs[a].flow = reduction.routes[a].arc.flow;
}
