/* How far the estimated flows of a function may be off.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/timer/margins.h"

#include "common/util/base.h"
#include "common/util/params.h"
#include "converter/estimate/timer/evidence.h"

#include <math.h>

/* The most that the logarithm of a flow is taken to be off by.  */
#define MAX_LOG_ERROR 6

/* Errors are factors, whose logarithms have the spread that the curvatures of
   the evidence give.  */
double *
timer_graph_margins (struct timer_graph *graph,
                     const struct timer_model *model)
{
  weigh_timer_certainty (graph, model);
  double *margins = circulation_variances (&graph->flows);
  double busiest = 0;
  ARRAY_FOR_EACH (arc, graph->flows.arcs)
    {
      double *margin = &margins[arc - graph->flows.arcs];
      double log_error = params.margin_deviations * sqrt (*margin) / arc->flow;
      *margin = arc->flow * expm1 (fmin (log_error, MAX_LOG_ERROR));
      busiest = fmax (busiest, arc->flow);
    }
  for (size_t i = 0; i < arrlenu (graph->flows.arcs); i++)
    margins[i] = fmin (margins[i], params.max_margin_factor * busiest);
  return margins;
}
