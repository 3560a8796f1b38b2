/* Connecting loops that have counts but no way in.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/flow/network.h"

/* How much more a measurement weighs than leaving an arc as it was.  */
#define PENALTY_WEIGHT 16

/* The kinds of arc by which to reach a node, best first.  */
enum access
{
  ACCESS_USED,
  ACCESS_GUESSED,
  ACCESS_NEVER_GUESSED,
  N_ACCESSES
};

static enum access
access_of (const struct arc *arc)
{
  if (arc->flow > 0)
    return ACCESS_USED;
  return arc->guess > 0 ? ACCESS_GUESSED : ACCESS_NEVER_GUESSED;
}

/* Search from ROOT, always by the best kind of arc that is left, and set
   WAY_IN to the arc that reached each node.  */
static void
find_ways_in (const struct network *network, uint32_t root, uint32_t *way_in)
{
  SCOPED (adjacency) adjacency;
  adjacency_init (&adjacency, network);
  size_t n_arcs = arrlenu (network->arcs);
  AUTO_FREE uint32_t *queues = XNEWVEC (uint32_t, N_ACCESSES * n_arcs);
  size_t head[N_ACCESSES], tail[N_ACCESSES];
  for (enum access access = 0; access < N_ACCESSES; access++)
    head[access] = tail[access] = access * n_arcs;
  for (uint32_t node = 0; node < network->n_nodes; node++)
    way_in[node] = NO_INDEX;

  for (uint32_t node = root, a;; way_in[node] = a)
    {
      for (a = adjacency.first[FORWARD][node]; a != NO_INDEX;
           a = adjacency.next[FORWARD][a])
        queues[tail[access_of (&network->arcs[a])]++] = a;
      do
        {
          enum access access = 0;
          while (head[access] == tail[access])
            if (++access == N_ACCESSES)
              return;
          a = queues[head[access]++];
          node = network->arcs[a].dest;
        }
      while (node == root || way_in[node] != NO_INDEX);
    }
}

/* Return a penalty for each empty arc that needs flow, as an stb array.  */
static struct penalty *
find_bridges (const struct network *network, uint32_t root)
{
  AUTO_FREE uint32_t *way_in = XNEWVEC (uint32_t, network->n_nodes);
  find_ways_in (network, root, way_in);
  struct penalty *bridges = NULL;
  ARRAY_FOR_EACH (arc, network->arcs)
    for (uint32_t node = arc->src; arc->flow > 0 && way_in[node] != NO_INDEX;)
      {
        uint32_t a = way_in[node];
        way_in[node] = NO_INDEX;
        if (network->arcs[a].flow == 0)
          arrput (bridges, ((struct penalty){ a, .flow = 1, .below = 1 }));
        node = network->arcs[a].src;
      }
  return bridges;
}

/* Return PENALTIES with smaller ones for any change to NETWORK's flow.  */
static struct penalty *
penalize_change (const struct network *network,
                 const struct penalty *penalties)
{
  struct penalty *all = NULL;
  ARRAY_FOR_EACH (penalty, penalties)
    arrput (all, ((struct penalty){ penalty->arc, penalty->flow,
                                    PENALTY_WEIGHT * penalty->below,
                                    PENALTY_WEIGHT * penalty->above }));
  for (uint32_t a = 0; a < arrlenu (network->arcs); a++)
    {
      const struct arc *arc = &network->arcs[a];
      int64_t above = arc->guess > 0 ? 1 : PENALTY_WEIGHT;
      arrput (all, ((struct penalty){ a, arc->flow, 1, above }));
    }
  return all;
}

void
network_join_islands (struct network *network, uint32_t root,
                      const struct penalty *penalties)
{
  AUTO_ARRAY struct penalty *bridges = find_bridges (network, root);
  if (!bridges)
    return;
  AUTO_ARRAY struct penalty *changes = penalize_change (network, penalties);

  /* No arc may run dry, or it could leave a new island.  */
  network_reset_bounds (network, root);
  ARRAY_FOR_EACH (arc, network->arcs)
    arc->lower = arc->flow > 0;
  network_minimize_penalties (network, bridges);
  network_minimize_penalties (network, changes);
}
