/* Binding the flows of loops to their constant trips.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_TIMER_TRIPS_H
#define AFDO_ESTIMATE_TIMER_TRIPS_H

#include "converter/estimate/timer/graph.h"

/* Call this once GRAPH has all its arcs.  */
void bind_counted_loops (struct timer_graph *graph);

#endif
