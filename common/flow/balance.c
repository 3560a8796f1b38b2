/* Choosing among equally cheap flows, one cycle at a time.
   SPDX-License-Identifier: GPL-3.0-or-later

   The flow sought is the least surprising one.  An arc that takes F of the
   OUT units that leave its source adds F log (F / (GUESS * OUT)), the relative
   entropy of the branches against their guesses.  An arc with an ideal also
   adds F - IDEAL log F, heavily weighted, as if IDEAL were a Poisson count; so
   measurements that disagree meet at their mean.

   The sum is convex.  Each cycle in turn is moved to its own best point, and
   its stiffest arc leaves the tree, so that cycles share only arcs that are
   easy to move.  */

#include <math.h>
#include <sys/param.h>

#include "common/flow/flow.h"
#include "common/flow/tree.h"
#include "common/util/params.h"

/* A move is negligible below this share of every flow that it changes.  */
#define TOLERANCE 1e-3

/* A cycle is at its best point when its slope is smaller than this.  */
#define FLAT_SLOPE 1e-5

/* Limits on the work.  The flow is valid wherever they stop it.  */
#define MAX_SWEEPS 40
#define MAX_NEWTON_STEPS 60
#define STEPS_PER_ARC 20
#define SPARE_STEPS 1000000

/* A sweep that moves nothing may still have changed the tree for the next.  */
#define QUIET_SWEEPS 2

struct outflow
{
  /* The flow out of a node by arcs with a guess.  */
  double total;
  /* What a unit sent round the current cycle adds to it.  */
  int change;
};

struct balance
{
  struct tree tree;
  const struct arc *arcs;
  struct outflow *outflows;
  int64_t steps_left;
};

/* The first two derivatives of the surprise.  */
struct gradient
{
  double slope, curvature;
};

/* The parts of those that belong to ARC, at FLOW.  Every node counts one more
   unit than it has, split by the guesses, which keeps logarithms finite.  */

static double
arc_curvature (const struct arc *arc, double flow)
{
  double curvature = 1 / (flow + arc->guess);
  if (arc->ideal != NO_IDEAL)
    curvature += params.flow_ideal_weight * ((double)arc->ideal + 1)
                 / (flow + 1) / (flow + 1);
  return curvature;
}

static double
arc_slope (const struct arc *arc, double flow, double outflow)
{
  double slope
      = arc->guess < 1 ? log ((flow / arc->guess + 1) / (outflow + 1)) : 0;
  if (arc->ideal != NO_IDEAL)
    slope
        += params.flow_ideal_weight * (flow - (double)arc->ideal) / (flow + 1);
  return slope;
}

/* The gradient along the cycle, were AMOUNT sent round it.  */
static struct gradient
cycle_gradient (const struct balance *balance, double amount)
{
  struct gradient gradient = { 0, 0 };
  for (uint32_t i = 0; i < balance->tree.length; i++)
    {
      struct tree_step step = balance->tree.cycle[i];
      const struct arc *arc = &balance->arcs[step.arc];
      const struct outflow *out = &balance->outflows[arc->src];
      int sign = sign_of (step.direction);
      double flow = fmax ((double)arc->flow + sign * amount, 0);
      double outflow = fmax (out->total + out->change * amount, flow);
      gradient.slope += sign * arc_slope (arc, flow, outflow);
      gradient.curvature
          += arc_curvature (arc, flow) - sign * out->change / (outflow + 1);
    }
  return gradient;
}

/* Return how much, up to ROOM, is best sent round the cycle in DIRECTION.
   GRADIENT is that at 0.  This is Newton's method.  Where it would overshoot,
   try all of ROOM, and after that bisect.  */
static int64_t
best_amount (const struct balance *balance, struct gradient gradient,
             enum direction direction, int64_t room)
{
  int sign = sign_of (direction);
  double low = 0, high = (double)room, amount = 0;
  bool high_is_too_far = false;
  for (int i = 0; i < MAX_NEWTON_STEPS && high - low > 0.5
                  && fabs (gradient.slope) > FLAT_SLOPE;
       i++)
    {
      amount -= sign * gradient.slope / gradient.curvature;
      if (!(amount > low && amount < high))
        amount = high_is_too_far ? (low + high) / 2 : high;
      gradient = cycle_gradient (balance, sign * amount);
      if (sign * gradient.slope < 0)
        low = amount;
      else
        {
          high = amount;
          high_is_too_far = true;
        }
    }
  return llround (amount);
}

/* The position of the step with least room, when the cycle is followed in
   DIRECTION.  Set *ROOM to that.  */
static uint32_t
find_bottleneck (const struct balance *balance, enum direction direction,
                 int64_t *room)
{
  uint32_t position = balance->tree.closing;
  *room = UNBOUNDED;
  for (uint32_t i = 0; i < balance->tree.length; i++)
    {
      struct tree_step step = balance->tree.cycle[i];
      int64_t own
          = arc_room (&balance->arcs[step.arc],
                      step.direction == direction ? FORWARD : BACKWARD);
      if (own < *room)
        {
          *room = own;
          position = i;
        }
    }
  return position;
}

/* The position of the stiffest step.  Set *LEAST_FLOW to the cycle's.  */
static uint32_t
find_stiffest (const struct balance *balance, int64_t *least_flow)
{
  uint32_t position = balance->tree.closing;
  double most = 0;
  *least_flow = UNBOUNDED;
  for (uint32_t i = 0; i < balance->tree.length; i++)
    {
      const struct arc *arc = &balance->arcs[balance->tree.cycle[i].arc];
      double curvature = arc_curvature (arc, (double)arc->flow);
      if (curvature > most)
        {
          most = curvature;
          position = i;
        }
      *least_flow = MIN (*least_flow, arc->flow);
    }
  return position;
}

static struct outflow *
outflow_at (struct balance *balance, uint32_t position)
{
  uint32_t arc = balance->tree.cycle[position].arc;
  return &balance->outflows[balance->arcs[arc].src];
}

/* Move the tree's cycle to its best point.  Return true if that was far.  */
static bool
balance_cycle (struct balance *balance)
{
  struct tree *tree = &balance->tree;
  for (uint32_t i = 0; i < tree->length; i++)
    outflow_at (balance, i)->change += sign_of (tree->cycle[i].direction);

  struct gradient gradient = cycle_gradient (balance, 0);
  enum direction direction = gradient.slope < 0 ? FORWARD : BACKWARD;
  int64_t room, least_flow;
  uint32_t bottleneck = find_bottleneck (balance, direction, &room);
  int64_t amount = best_amount (balance, gradient, direction,
                                MIN (room, (int64_t)FLOW_MAX_COUNT));

  int64_t sent = sign_of (direction) * amount;
  tree_send (tree, sent);
  for (uint32_t i = 0; i < tree->length; i++)
    {
      struct outflow *out = outflow_at (balance, i);
      *out = (struct outflow){ out->total + out->change * (double)sent, 0 };
    }
  uint32_t stiffest = find_stiffest (balance, &least_flow);
  tree_exchange (tree, amount == room ? bottleneck : stiffest);
  return (double)amount > TOLERANCE * (double)least_flow;
}

/* Balance the cycle of each of the N STEPS.  Return true if any moved far.  */
static bool
sweep (struct balance *balance, struct tree_step *steps, size_t n)
{
  struct tree *tree = &balance->tree;
  bool moved = false;
  tree_shuffle (tree, steps, n);
  for (size_t i = 0; i < n && balance->steps_left > 0; i++)
    if (!tree->has_arc[steps[i].arc])
      {
        tree_find_cycle (tree, steps[i], tree->root);
        balance->steps_left -= tree->length;
        if (tree->cycle[0].arc == NO_INDEX)
          {
            /* The arc joins two parts of the tree, and closes no cycle.  */
            tree_exchange (tree, 0);
            moved = true;
          }
        else
          moved |= balance_cycle (balance);
      }
  return moved;
}

void
network_balance (struct network *network)
{
  AUTO_FREE struct outflow *outflows
      = XCNEWVEC (struct outflow, network->n_nodes);
  AUTO_ARRAY struct tree_step *movable = NULL;
  for (uint32_t a = 0; a < arrlenu (network->arcs); a++)
    {
      const struct arc *arc = &network->arcs[a];
      if (arc->guess > 0)
        outflows[arc->src].total += (double)arc->flow;
      if (arc->lower < arc->upper)
        arrput (movable, ((struct tree_step){ a, FORWARD }));
    }

  struct balance balance = {
    .arcs = network->arcs,
    .outflows = outflows,
    .steps_left = STEPS_PER_ARC * arrlen (network->arcs) + SPARE_STEPS,
  };
  tree_init (&balance.tree, network);
  for (int i = 0, quiet = 0; i < MAX_SWEEPS && quiet < QUIET_SWEEPS; i++)
    quiet = sweep (&balance, movable, arrlenu (movable)) ? 0 : quiet + 1;
  tree_deinit (&balance.tree);
}
