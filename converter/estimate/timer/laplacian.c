/* Electrical networks: the linear algebra of least squares on a graph.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* A node is eliminated by joining its neighbours to each other: the star-mesh
   transform.  That never subtracts conductances, so it stays accurate when
   they differ by many orders of magnitude.  In a control-flow graph there is
   nearly always a node with few neighbours to take next.  */

#include "converter/estimate/timer/laplacian.h"

#include "common/util/base.h"

#define NOT_RANKED UINT32_MAX

/* Elimination may visit this many pairs of neighbours.  */
#define WORK_PER_WIRE 256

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
eliminate (struct network *network, struct node *nodes, uint32_t node)
{
  size_t first = arrlenu (network->neighbours);
  network->ranks[node] = arrlenu (network->first_link);
  arrput (network->first_link, first);
  ARRAY_FOR_EACH (other, nodes[node].adjacent)
    if (network->ranks[*other] == NOT_RANKED)
      {
        nodes[*other].degree--;
        for (size_t i = first; i < arrlenu (network->neighbours); i++)
          join (nodes, network->neighbours[i], *other);
        arrput (network->neighbours, *other);
      }
}

/* Eliminate all NODES, those with few neighbours first.  Return false if that
   takes more than BUDGET.  */
static bool
eliminate_all (struct network *network, struct node *nodes, double budget)
{
  AUTO_ARRAY uint32_t *left = NULL;
  for (uint32_t node = 0; node < arrlenu (network->ranks); node++)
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
            eliminate (network, nodes, *node);
        }
      if (kept > arrlenu (left) * 7 / 8)
        limit += 1 + limit / 4;
      arrsetlen (left, kept);
    }
  arrput (network->first_link, arrlenu (network->neighbours));
  return true;
}

static int
compare_ranks (const void *left, const void *right)
{
  return COMPARE (*(const uint32_t *)left, *(const uint32_t *)right);
}

/* Return the link to NODE, which is LINK or a later one of the same node.  */
static uint32_t
link_to (const struct network *network, uint32_t link, uint32_t node)
{
  while (network->neighbours[link] != node)
    link++;
  return link;
}

static void
renumber (struct network *network, const struct wire *wires)
{
  ARRAY_FOR_EACH (neighbour, network->neighbours)
    *neighbour = network->ranks[*neighbour];
  const uint32_t *first = network->first_link;
  for (size_t node = 0; node < arrlenu (network->ranks); node++)
    if (first[node + 1] - first[node] > 1)
      qsort (&network->neighbours[first[node]], first[node + 1] - first[node],
             sizeof (uint32_t), compare_ranks);

  ARRAY_FOR_EACH (wire, wires)
    {
      uint32_t a = network->ranks[wire->from], b = network->ranks[wire->to];
      arrput (network->link_of_wire, a < b ? link_to (network, first[a], b)
                                           : link_to (network, first[b], a));
    }
}

bool
network_init (struct network *network, uint32_t n_nodes,
              const struct wire *wires)
{
  *network = (struct network){ 0 };
  AUTO_FREE struct node *nodes = XCNEWVEC (struct node, n_nodes);
  for (uint32_t node = 0; node < n_nodes; node++)
    arrput (network->ranks, NOT_RANKED);
  ARRAY_FOR_EACH (wire, wires)
    join (nodes, wire->from, wire->to);

  bool solvable
      = eliminate_all (network, nodes, WORK_PER_WIRE * (double)arrlen (wires));
  if (solvable)
    renumber (network, wires);
  for (uint32_t node = 0; node < n_nodes; node++)
    arrfree (nodes[node].adjacent);
  return solvable;
}

void
network_deinit (struct network *network)
{
  arrfree (network->ranks);
  arrfree (network->first_link);
  arrfree (network->neighbours);
  arrfree (network->link_of_wire);
}

/* Replace the links of NODE by links among its neighbours, and pass its
   current on to them.  Each of its WEIGHTS turns from a conductance into a
   share of their sum, and its value into its potential above theirs.  */
static void
reduce (const struct network *network, double *weights, double *values,
        uint32_t node)
{
  uint32_t first = network->first_link[node];
  uint32_t end = network->first_link[node + 1];
  double total = 0;
  for (uint32_t i = first; i < end; i++)
    total += weights[i];
  double resistance = total > 0 ? 1 / total : 0;

  for (uint32_t i = first; i < end; i++)
    {
      uint32_t neighbour = network->neighbours[i];
      weights[i] *= resistance;
      values[neighbour] += weights[i] * values[node];
      uint32_t mesh = network->first_link[neighbour];
      for (uint32_t k = i + 1; k < end; k++)
        {
          mesh = link_to (network, mesh, network->neighbours[k]);
          weights[mesh] += weights[i] * weights[k];
        }
    }
  values[node] *= resistance;
}

void
network_solve (const struct network *network, const double *conductances,
               double *nodes)
{
  uint32_t n_nodes = arrlenu (network->ranks);
  const uint32_t *first = network->first_link;
  AUTO_FREE double *weights = XCNEWVEC (double, arrlenu (network->neighbours));
  AUTO_FREE double *values = XCNEWVEC (double, n_nodes);
  for (size_t i = 0; i < arrlenu (network->link_of_wire); i++)
    weights[network->link_of_wire[i]] += conductances[i];
  for (uint32_t node = 0; node < n_nodes; node++)
    values[network->ranks[node]] = nodes[node];

  for (uint32_t node = 0; node < n_nodes; node++)
    reduce (network, weights, values, node);
  for (uint32_t node = n_nodes; node-- > 0;)
    for (uint32_t i = first[node]; i < first[node + 1]; i++)
      values[node] += weights[i] * values[network->neighbours[i]];

  for (uint32_t node = 0; node < n_nodes; node++)
    nodes[node] = values[network->ranks[node]];
}
