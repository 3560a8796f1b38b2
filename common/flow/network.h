/* A circulation with convex costs: what the parts of the flow solver share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FLOW_NETWORK_H
#define AFDO_FLOW_NETWORK_H

#include "common/util/base.h"

/* The upper bound of an arc that has none.  Two flows can still be added.  */
#define UNBOUNDED (INT64_C (1) << 61)
#define NO_INDEX UINT32_MAX
#define NO_IDEAL (-1)

struct arc
{
  uint32_t src, dest;
  int64_t flow, lower, upper;
  /* The guessed share of the flow out of SRC.  */
  double guess;
  /* The flow that this arc's own measurements favour, or NO_IDEAL.  */
  int64_t ideal;
};

/* Flow is conserved at every node and lies within the bounds of every arc,
   before and after each function below.  */
struct network
{
  uint32_t n_nodes;
  struct arc *arcs; /* An stb array.  */
};

/* Add an empty arc without bounds.  */
void network_add_arc (struct network *network, uint32_t src, uint32_t dest,
                      double guess);
void network_deinit (struct network *network);

/* Bound to 0 the arcs that ROOT cannot reach, which must be empty, and lift
   the bounds of the others.  */
void network_reset_bounds (struct network *network, uint32_t root);

/* The arcs at each node, as lists linked through arc indices.  */
enum direction
{
  FORWARD,
  BACKWARD
};

struct adjacency
{
  const struct network *network;
  uint32_t *first[2], *next[2];
};

void adjacency_init (struct adjacency *adjacency,
                     const struct network *network);
void adjacency_deinit (struct adjacency *adjacency);

/* Set MARKED for START and for every node that can be reached from it in
   DIRECTION, over arcs that are not bounded to 0 and nodes not yet marked.  */
void adjacency_flood (const struct adjacency *adjacency, uint32_t start,
                      enum direction direction, bool *marked);

/* The node to which ARC leads when followed in DIRECTION.  */
static inline uint32_t
arc_target (const struct arc *arc, enum direction direction)
{
  return direction == FORWARD ? arc->dest : arc->src;
}

/* How much more can be sent along ARC in DIRECTION.  */
static inline int64_t
arc_room (const struct arc *arc, enum direction direction)
{
  return direction == FORWARD ? arc->upper - arc->flow
                              : arc->flow - arc->lower;
}

static inline enum direction
opposite (enum direction direction)
{
  return direction == FORWARD ? BACKWARD : FORWARD;
}

/* What a unit sent in DIRECTION adds to an arc's flow.  */
static inline int
sign_of (enum direction direction)
{
  return direction == FORWARD ? 1 : -1;
}

/* A cost for each unit by which the flow of ARC is below or above FLOW.  */
struct penalty
{
  uint32_t arc;
  int64_t flow, below, above;
};

/* The sum of an arc's penalties rises by SLOPE for each unit from START to
   the start of the next piece.  */
struct piece
{
  int64_t start, slope;
};

/* Arc A has the pieces from FIRST[A] on, in order of rising slope.  They span
   its bounds, and one more, just before FIRST[A + 1], marks their end.  */
struct costs
{
  struct piece *pieces;
  uint32_t *first;
};

/* Add up the stb array PENALTIES.  */
void costs_init (struct costs *costs, const struct network *network,
                 const struct penalty *penalties);
void costs_deinit (struct costs *costs);

/* The middle of the flows at which ARC costs least, or NO_IDEAL if its costs
   only bound it from one side.  */
int64_t costs_ideal (const struct costs *costs, uint32_t arc);

/* Make the flow of NETWORK one of least COSTS, and narrow the bounds so that
   they allow all such flows and no other.  */
void network_minimize (struct network *network, const struct costs *costs);
void network_minimize_penalties (struct network *network,
                                 const struct penalty *penalties);

/* Move the flow of NETWORK within its bounds: first towards the ideals, then
   towards the guesses.  An arc whose guess is 0 must have no room to move.
   network_balance converges slowly where loops and branches are all unbounded;
   network_spread works out those parts directly, and balances the rest.  */
void network_spread (struct network *network);
void network_balance (struct network *network);

/* Reroute the least flow that connects every arc with flow to ROOT, at the
   least sum of the stb array PENALTIES.  This replaces the bounds.  */
void network_join_islands (struct network *network, uint32_t root,
                           const struct penalty *penalties);

#endif
