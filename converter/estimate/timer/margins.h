/* How far the estimated flows of a function may be off.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_TIMER_MARGINS_H
#define AFDO_ESTIMATE_TIMER_MARGINS_H

#include "converter/estimate/timer/graph.h"

/* Return for each arc of GRAPH how much more flow it may have.  That leaves
   out the chance in the number of samples, which merging profiles reduces.
   The caller frees the result.  */
double *timer_graph_margins (struct timer_graph *graph,
                             const struct timer_model *model);

#endif
