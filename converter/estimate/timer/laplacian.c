/* Solving the Laplacian system of a graph, as for an electrical network.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* A node is eliminated by joining its neighbours to each other: the star-mesh
   transform.  That never subtracts conductances, so it stays accurate when
   they differ by many orders of magnitude.  In a control-flow graph there is
   nearly always a node with few neighbours to take next.  */

#include "converter/estimate/timer/laplacian.h"

#include "common/util/base.h"

#define NOT_RANKED UINT32_MAX

/* Elimination may visit this many pairs of neighbours.  */
#define WORK_PER_ARC 256

/* A node while the order is being chosen.  */
struct node
{
  uint32_t *adjacent; /* An stb array; eliminated nodes linger in it.  */
  uint32_t degree;
};

static void
join (struct node *nodes, uint32_t a, uint32_t b)
{
  bool a_is_shorter = arrlen (nodes[a].adjacent) < arrlen (nodes[b].adjacent);
  ARRAY_FOR_EACH (other, nodes[a_is_shorter ? a : b].adjacent)
    if (*other == (a_is_shorter ? b : a))
      return;
  arrput (nodes[a].adjacent, b);
  arrput (nodes[b].adjacent, a);
  nodes[a].degree++;
  nodes[b].degree++;
}

static void
eliminate (struct laplacian *laplacian, struct node *nodes, uint32_t node)
{
  size_t first = arrlenu (laplacian->neighbours);
  laplacian->ranks[node] = arrlenu (laplacian->first_link);
  arrput (laplacian->first_link, first);
  ARRAY_FOR_EACH (other, nodes[node].adjacent)
    if (laplacian->ranks[*other] == NOT_RANKED)
      {
        nodes[*other].degree--;
        for (size_t i = first; i < arrlenu (laplacian->neighbours); i++)
          join (nodes, laplacian->neighbours[i], *other);
        arrput (laplacian->neighbours, *other);
      }
}

/* Eliminate all NODES, those with few neighbours first.  Return false if that
   takes more than BUDGET.  */
static bool
eliminate_all (struct laplacian *laplacian, struct node *nodes, double budget)
{
  AUTO_ARRAY uint32_t *left = NULL;
  for (uint32_t node = 0; node < arrlenu (laplacian->ranks); node++)
    arrput (left, node);

  for (uint32_t limit = 2; arrlen (left) > 0;)
    {
      size_t kept = 0;
      ARRAY_FOR_EACH (node, left)
        {
          double degree = nodes[*node].degree;
          if (degree > limit)
            left[kept++] = *node;
          else if ((budget -= degree * degree) < 0)
            return false;
          else
            eliminate (laplacian, nodes, *node);
        }
      if (kept > arrlenu (left) * 7 / 8)
        limit += 1 + limit / 4;
      arrsetlen (left, kept);
    }
  arrput (laplacian->first_link, arrlenu (laplacian->neighbours));
  return true;
}

/* Return the link to NODE, which is LINK or a later one of the same node.  */
static uint32_t
link_to (const struct laplacian *laplacian, uint32_t link, uint32_t node)
{
  while (laplacian->neighbours[link] != node)
    link++;
  return link;
}

static void
renumber (struct laplacian *laplacian, const struct arc_ends *arcs)
{
  ARRAY_FOR_EACH (neighbour, laplacian->neighbours)
    *neighbour = laplacian->ranks[*neighbour];
  const uint32_t *first = laplacian->first_link;
  for (size_t node = 0; node < arrlenu (laplacian->ranks); node++)
    if (first[node + 1] - first[node] > 1)
      qsort (&laplacian->neighbours[first[node]],
             first[node + 1] - first[node], sizeof (uint32_t), compare_uint32);

  ARRAY_FOR_EACH (arc, arcs)
    {
      uint32_t a = laplacian->ranks[arc->from], b = laplacian->ranks[arc->to];
      arrput (laplacian->link_of_arc, a < b
                                          ? link_to (laplacian, first[a], b)
                                          : link_to (laplacian, first[b], a));
    }
}

bool
laplacian_init (struct laplacian *laplacian, uint32_t n_nodes,
                const struct arc_ends *arcs)
{
  *laplacian = (struct laplacian){ 0 };
  AUTO_FREE struct node *nodes = XCNEWVEC (struct node, n_nodes);
  for (uint32_t node = 0; node < n_nodes; node++)
    arrput (laplacian->ranks, NOT_RANKED);
  ARRAY_FOR_EACH (arc, arcs)
    join (nodes, arc->from, arc->to);

  bool solvable
      = eliminate_all (laplacian, nodes, WORK_PER_ARC * (double)arrlen (arcs));
  if (solvable)
    renumber (laplacian, arcs);
  for (uint32_t node = 0; node < n_nodes; node++)
    arrfree (nodes[node].adjacent);
  return solvable;
}

void
laplacian_deinit (struct laplacian *laplacian)
{
  arrfree (laplacian->ranks);
  arrfree (laplacian->first_link);
  arrfree (laplacian->neighbours);
  arrfree (laplacian->link_of_arc);
}

/* Replace the links of NODE by links among its neighbours, and pass its
   current on to them.  Each of its WEIGHTS turns from a conductance into a
   share of their sum, and its value into its potential above theirs.  */
static void
reduce (const struct laplacian *laplacian, double *weights, double *values,
        uint32_t node)
{
  uint32_t first = laplacian->first_link[node];
  uint32_t end = laplacian->first_link[node + 1];
  double total = 0;
  for (uint32_t i = first; i < end; i++)
    total += weights[i];
  double resistance = total > 0 ? 1 / total : 0;

  for (uint32_t i = first; i < end; i++)
    {
      uint32_t neighbour = laplacian->neighbours[i];
      weights[i] *= resistance;
      values[neighbour] += weights[i] * values[node];
      uint32_t mesh = laplacian->first_link[neighbour];
      for (uint32_t k = i + 1; k < end; k++)
        {
          mesh = link_to (laplacian, mesh, laplacian->neighbours[k]);
          weights[mesh] += weights[i] * weights[k];
        }
    }
  values[node] *= resistance;
}

/* Return the conductance of each link.  The caller frees the result.  */
static double *
link_weights (const struct laplacian *laplacian, const double *conductances)
{
  double *weights = XCNEWVEC (double, arrlenu (laplacian->neighbours));
  for (size_t i = 0; i < arrlenu (laplacian->link_of_arc); i++)
    weights[laplacian->link_of_arc[i]] += conductances[i];
  return weights;
}

void
laplacian_solve (const struct laplacian *laplacian, const double *conductances,
                 double *nodes)
{
  uint32_t n_nodes = arrlenu (laplacian->ranks);
  const uint32_t *first = laplacian->first_link;
  AUTO_FREE double *weights = link_weights (laplacian, conductances);
  AUTO_FREE double *values = XCNEWVEC (double, n_nodes);
  for (uint32_t node = 0; node < n_nodes; node++)
    values[laplacian->ranks[node]] = nodes[node];

  for (uint32_t node = 0; node < n_nodes; node++)
    reduce (laplacian, weights, values, node);
  for (uint32_t node = n_nodes; node-- > 0;)
    for (uint32_t i = first[node]; i < first[node + 1]; i++)
      values[node] += weights[i] * values[laplacian->neighbours[i]];

  for (uint32_t node = 0; node < n_nodes; node++)
    nodes[node] = values[laplacian->ranks[node]];
}

/* Set the resistance ACROSS each link of NODE from those among its neighbours.
   STAR is that from the node to all of them together.  */
static void
restore (const struct laplacian *laplacian, const double *weights,
         double *across, uint32_t node, double star)
{
  uint32_t first = laplacian->first_link[node];
  uint32_t end = laplacian->first_link[node + 1];
  double among = 0;
  for (uint32_t i = first; i < end; i++)
    {
      uint32_t mesh = laplacian->first_link[laplacian->neighbours[i]];
      for (uint32_t k = i + 1; k < end; k++)
        {
          mesh = link_to (laplacian, mesh, laplacian->neighbours[k]);
          across[i] += weights[k] * across[mesh];
          across[k] += weights[i] * across[mesh];
          among += weights[i] * weights[k] * across[mesh];
        }
    }
  for (uint32_t i = first; i < end; i++)
    across[i] += star - among;
}

void
laplacian_resistances (const struct laplacian *laplacian,
                       const double *conductances, double *resistances)
{
  uint32_t n_nodes = arrlenu (laplacian->ranks);
  AUTO_FREE double *weights = link_weights (laplacian, conductances);
  AUTO_FREE double *stars = XCNEWVEC (double, n_nodes);
  for (uint32_t node = 0; node < n_nodes; node++)
    {
      stars[node] = 1;
      reduce (laplacian, weights, stars, node);
    }
  AUTO_FREE double *across
      = XCNEWVEC (double, arrlenu (laplacian->neighbours));
  for (uint32_t node = n_nodes; node-- > 0;)
    restore (laplacian, weights, across, node, stars[node]);
  for (size_t i = 0; i < arrlenu (laplacian->link_of_arc); i++)
    resistances[i] = across[laplacian->link_of_arc[i]];
}
