/* The most likely flow around a graph, approached step by step.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_TIMER_CIRCULATION_H
#define AFDO_ESTIMATE_TIMER_CIRCULATION_H

#include "converter/estimate/timer/laplacian.h"

#include <stddef.h>

#define NO_ARC UINT32_MAX

/* Closed arcs have less than this.  */
#define NEGLIGIBLE_FLOW 1e-6

struct timer_arc
{
  double flow; /* Always positive.  */
  /* FLOW divided by this is conserved.  It is above 1 within a loop whose
     trips are known, which is then a path that counts so many times.  */
  double repeats;
  /* The first two derivatives, at FLOW, of how unlikely the flow is: of its
     negative log-likelihood.  Each step needs them anew.  */
  double slope, curvature;
  bool is_needed; /* Something shows that it has flow.  */
  bool is_closed; /* It is taken to have none; FLOW is negligible.  */
};

/* A zeroed circulation is empty.  The arrays are stb arrays.  */
struct circulation
{
  uint32_t n_nodes;
  struct timer_arc *arcs;
  struct arc_ends *ends; /* One for each arc.  */
  struct laplacian laplacian;
  bool solvable;
};

static inline double
clamp (double value, double low, double high)
{
  return value > high ? high : value > low ? value : low;
}

/* Add an arc between two different nodes, and return its index.  */
uint32_t circulation_add (struct circulation *circulation, uint32_t from,
                          uint32_t to, double flow);

/* Call this once, after the last arc is added.  */
void circulation_prepare (struct circulation *circulation);

/* Take a step of Newton's method towards the likeliest flows that are
   conserved at each node, and clear the derivatives.  In a graph too dense
   for that, each arc goes its own way.  */
void circulation_step (struct circulation *circulation);

/* Return for each arc the variance of its flow, if the curvatures tell how
   well each is known by itself, and clear the derivatives.  The caller frees
   the result.  */
double *circulation_variances (struct circulation *circulation);

void circulation_deinit (struct circulation *circulation);

/* Close all arcs but the needed ones, the widest paths to and from them, and
   the arcs that take at least SHARE of what leaves an open one.  Paths start
   and end at node 0.  */
void circulation_prune (struct circulation *circulation, double share);

#endif
