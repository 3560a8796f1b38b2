/* What the samples and the layout of a function say about its flows.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_TIMER_EVIDENCE_H
#define AFDO_ESTIMATE_TIMER_EVIDENCE_H

#include "converter/estimate/timer/graph.h"

/* For each class of cost, the samples that were seen and those that the flows
   predict, both weighted by how far they can be trusted.  */
struct cost_balance
{
  double seen[N_COST_CLASSES], predicted[N_COST_CLASSES];
};

/* Add what the samples and the guesses say to the derivatives of the arcs, and
   add to BALANCE.  */
void weigh_timer_evidence (struct timer_graph *graph,
                           const struct timer_model *model,
                           struct cost_balance *balance);

/* Add to the curvatures of the arcs what the evidence would give with any
   number of samples, if they were all as predicted.  */
void weigh_timer_certainty (struct timer_graph *graph,
                            const struct timer_model *model);

/* Processors differ in where their samples land.  Move each cost of MODEL from
   its INITIAL value to what BALANCE found, keeping their overall level.  */
void calibrate_costs (struct timer_model *model,
                      const struct timer_model *initial,
                      const struct cost_balance *balance);

#endif
