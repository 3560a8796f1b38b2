/* The network simplex method, for convex piecewise-linear costs.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each round prices all arcs once, and then pivots on many of them.  The
   prices go stale meanwhile, so each cycle is priced again as it is walked.
   A pivot crosses as many kinks of the costs as it gains by.

   The tree stays strongly feasible: every step up has room in its current
   piece.  That rules out endless pivots that move nothing.  */

#include "common/flow/tree.h"

/* A round tries cycles of this height first, then ever higher ones.  */
#define FIRST_HEIGHT 16
#define HEIGHT_GROWTH 4

/* How far a round may walk at each height, as a multiple of the nodes.  */
#define STEPS_PER_NODE 8

/* Step POSITION of the cycle reaches the end of a piece after DISTANCE.  */
struct kink
{
  int64_t distance;
  uint32_t position;
};

struct simplex
{
  struct tree tree;
  const struct costs *costs;
  struct arc *arcs;
  /* For each arc, a piece that includes its flow.  */
  const struct piece **pieces;
  /* For each node, the cost of sending a unit to the root.  */
  int64_t *prices;
  bool *priced;
  /* Scratch space.  */
  uint32_t *path;
  struct kink *heap;
  struct tree_step *candidates;
};

/* Move to the next piece in the direction of STEP, if there is one.  */
static bool
advance_piece (struct simplex *simplex, struct tree_step step)
{
  const struct piece **piece = &simplex->pieces[step.arc];
  const struct arc *arc = &simplex->arcs[step.arc];
  if (step.direction == FORWARD ? (*piece)[1].start == arc->upper
                                : (*piece)[0].start == arc->lower)
    return false;
  *piece += sign_of (step.direction);
  return true;
}

static int64_t
room_in_piece (const struct simplex *simplex, struct tree_step step)
{
  const struct piece *piece = simplex->pieces[step.arc];
  int64_t flow = simplex->arcs[step.arc].flow;
  return step.direction == FORWARD ? piece[1].start - flow
                                   : flow - piece[0].start;
}

/* Select the piece that a unit sent along STEP would enter, if any.  */
static bool
face_piece (struct simplex *simplex, struct tree_step step)
{
  return room_in_piece (simplex, step) > 0 || advance_piece (simplex, step);
}

static int64_t
step_cost (const struct simplex *simplex, struct tree_step step)
{
  if (step.arc == NO_INDEX)
    return 0;
  return sign_of (step.direction) * simplex->pieces[step.arc]->slope;
}

static void
simplex_init (struct simplex *simplex, struct network *network,
              const struct costs *costs)
{
  size_t n_arcs = arrlenu (network->arcs), n_nodes = network->n_nodes + 1;
  *simplex = (struct simplex){
    .costs = costs,
    .arcs = network->arcs,
    .pieces = XNEWVEC (const struct piece *, n_arcs),
    .prices = XCNEWVEC (int64_t, n_nodes),
    .priced = XNEWVEC (bool, n_nodes),
    .path = XNEWVEC (uint32_t, n_nodes),
    .heap = XNEWVEC (struct kink, n_nodes),
    .candidates = XNEWVEC (struct tree_step, n_arcs),
  };
  for (size_t a = 0; a < n_arcs; a++)
    {
      const struct piece *piece = &costs->pieces[costs->first[a]];
      while (piece->start < network->arcs[a].flow
             && piece[1].start < network->arcs[a].flow)
        piece++;
      simplex->pieces[a] = piece;
    }
  tree_init (&simplex->tree, network);
  for (uint32_t node = 0; node < network->n_nodes; node++)
    if (simplex->tree.nodes[node].up.arc != NO_INDEX)
      face_piece (simplex, simplex->tree.nodes[node].up);
}

static void
simplex_deinit (struct simplex *simplex)
{
  tree_deinit (&simplex->tree);
  free (simplex->pieces);
  free (simplex->prices);
  free (simplex->priced);
  free (simplex->path);
  free (simplex->heap);
  free (simplex->candidates);
}

static void
price_nodes (struct simplex *simplex)
{
  const struct tree *tree = &simplex->tree;
  memset (simplex->priced, false, tree->root);
  simplex->priced[tree->root] = true;
  for (uint32_t start = 0; start < tree->root; start++)
    {
      size_t length = 0;
      uint32_t node = start;
      for (; !simplex->priced[node]; node = tree->nodes[node].parent)
        simplex->path[length++] = node;
      int64_t price = simplex->prices[node];
      while (length > 0)
        {
          node = simplex->path[--length];
          price += step_cost (simplex, tree->nodes[node].up);
          simplex->prices[node] = price;
          simplex->priced[node] = true;
        }
    }
}

/* The slope at which it would neither gain nor lose to use ARC.  */
static int64_t
fair_slope (const struct simplex *simplex, const struct arc *arc)
{
  return simplex->prices[arc->src] - simplex->prices[arc->dest];
}

/* List the steps that close a cycle of negative cost; return their number.  */
static size_t
find_candidates (struct simplex *simplex)
{
  price_nodes (simplex);
  size_t n = 0;
  for (uint32_t a = 0; a < arrlenu (simplex->arcs); a++)
    {
      const struct arc *arc = &simplex->arcs[a];
      if (simplex->tree.has_arc[a] || arc->lower == arc->upper)
        continue;
      int64_t fair = fair_slope (simplex, arc);
      struct tree_step step
          = { a, simplex->pieces[a]->slope < fair ? FORWARD : BACKWARD };
      if (face_piece (simplex, step)
          && step_cost (simplex, step) < sign_of (step.direction) * fair)
        simplex->candidates[n++] = step;
    }
  return n;
}

/* Of kinks at one distance, the last on the cycle must count as the nearest
   for the tree to stay strongly feasible.  */
static bool
is_nearer (struct kink a, struct kink b)
{
  return a.distance != b.distance ? a.distance < b.distance
                                  : a.position > b.position;
}

static void
sift_down (struct kink *heap, size_t n, size_t i)
{
  struct kink kink = heap[i];
  for (size_t child; (child = 2 * i + 1) < n; i = child)
    {
      if (child + 1 < n && is_nearer (heap[child + 1], heap[child]))
        child++;
      if (!is_nearer (heap[child], kink))
        break;
      heap[i] = heap[child];
    }
  heap[i] = kink;
}

static struct kink
next_kink (const struct simplex *simplex, uint32_t position)
{
  struct tree_step step = simplex->tree.cycle[position];
  /* Nothing can go down from the root, and anything can go up to it.  */
  if (step.arc == NO_INDEX)
    return (struct kink){ position == 0 ? 0 : UNBOUNDED, position };
  return (struct kink){ room_in_piece (simplex, step), position };
}

/* Return the kink at which the cycle, whose first unit has the negative COST,
   stops gaining.  Advance the pieces past all nearer ones.  */
static struct kink
find_last_kink (struct simplex *simplex, int64_t cost)
{
  struct kink *heap = simplex->heap;
  uint32_t length = simplex->tree.length;
  for (uint32_t i = 0; i < length; i++)
    heap[i] = next_kink (simplex, i);
  for (uint32_t i = length / 2; i-- > 0;)
    sift_down (heap, length, i);
  for (;;)
    {
      struct tree_step step = simplex->tree.cycle[heap[0].position];
      cost -= step_cost (simplex, step);
      if (step.arc == NO_INDEX || !advance_piece (simplex, step))
        return heap[0];
      cost += step_cost (simplex, step);
      if (cost >= 0)
        return heap[0];
      heap[0] = next_kink (simplex, heap[0].position);
      sift_down (heap, length, 0);
    }
}

/* Send flow round the tree's cycle, if that lowers the cost.  */
static void
pivot (struct simplex *simplex)
{
  struct tree *tree = &simplex->tree;
  int64_t cost = 0;
  for (uint32_t i = 0; i < tree->length; i++)
    cost += step_cost (simplex, tree->cycle[i]);
  if (cost >= 0)
    return;
  struct kink kink = find_last_kink (simplex, cost);
  tree_send (tree, kink.distance);
  tree_exchange (tree, kink.position);
}

/* Pivot on the N candidates.  Short cycles go first: they are cheap, and long
   ones move far only once the branches along them have settled.  */
static void
pivot_on_candidates (struct simplex *simplex, size_t n)
{
  struct tree *tree = &simplex->tree;
  struct tree_step *candidates = simplex->candidates;
  tree_shuffle (tree, candidates, n);
  for (uint32_t height = FIRST_HEIGHT; n > 0; height *= HEIGHT_GROWTH)
    {
      int64_t budget = (int64_t)STEPS_PER_NODE * tree->root;
      size_t n_left = 0;
      for (size_t i = 0; i < n && budget > 0; i++)
        if (tree_find_cycle (tree, candidates[i], height))
          {
            budget -= tree->length;
            pivot (simplex);
          }
        else
          {
            budget -= height;
            candidates[n_left++] = candidates[i];
          }
      n = n_left;
    }
}

/* By complementary slackness, a flow is optimal just if each arc stays on its
   piece of fair slope, or at its kink if it has no such piece.  */
static void
narrow_bounds (const struct simplex *simplex)
{
  const struct costs *costs = simplex->costs;
  for (uint32_t a = 0; a < arrlenu (simplex->arcs); a++)
    {
      struct arc *arc = &simplex->arcs[a];
      arc->lower = arc->upper = arc->flow;
      for (uint32_t p = costs->first[a]; p + 1 < costs->first[a + 1]; p++)
        if (costs->pieces[p].slope == fair_slope (simplex, arc))
          {
            arc->lower = costs->pieces[p].start;
            arc->upper = costs->pieces[p + 1].start;
          }
    }
}

void
network_minimize (struct network *network, const struct costs *costs)
{
  SCOPED (simplex) simplex;
  simplex_init (&simplex, network, costs);
  for (size_t n; (n = find_candidates (&simplex)) > 0;)
    pivot_on_candidates (&simplex, n);
  narrow_bounds (&simplex);
}

void
network_minimize_penalties (struct network *network,
                            const struct penalty *penalties)
{
  SCOPED (costs) costs;
  costs_init (&costs, network, penalties);
  network_minimize (network, &costs);
}
