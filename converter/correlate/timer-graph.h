/* One function's samples, as evidence about the flow through it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_TIMER_GRAPH_H
#define AFDO_TIMER_GRAPH_H

#include "converter/correlate/circulation.h"
#include "converter/correlate/timer-model.h"

/* Flows are in samples for each cycle of cost.  The arrays are stb arrays.  */
struct timer_graph
{
  const struct machine_function *code;
  /* Arc N is block N.  The others lead from a block to a block, to the outside
     or to a dispatcher, and back.  */
  struct circulation flows;
  uint32_t entry_arc;
  bool precise;
  struct graph_block *blocks;
  struct passage *passages;
  struct reading *readings;
  uint32_t *arc_of_edge;
};

/* For each class of cost, the samples that were seen and those that the flows
   predict, both weighted by how far they can be trusted.  */
struct cost_balance
{
  double seen[N_COST_CLASSES], predicted[N_COST_CLASSES];
};

/* SAMPLES has a count for each instruction of CODE, or is null for none.  They
   landed after the instruction that took the time, unless they are
   PRECISE.  */
void timer_graph_init (struct timer_graph *graph,
                       const struct machine_function *code,
                       const double *samples, bool precise,
                       const struct timer_model *model);
void timer_graph_deinit (struct timer_graph *graph);

/* Add what the samples and the guesses say to the derivatives of the arcs, and
   add to BALANCE.  */
void timer_graph_weigh (struct timer_graph *graph,
                        const struct timer_model *model,
                        struct cost_balance *balance);

/* Return the arc that counts the call or jump at instruction number INDEX.  */
uint32_t timer_graph_call_arc (const struct timer_graph *graph,
                               uint32_t index);

/* Return the flow along edge number EDGE of the code.  */
double timer_graph_edge_flow (const struct timer_graph *graph, uint32_t edge);

#endif
