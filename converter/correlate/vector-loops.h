/* Counting vectorised loops by the iterations of their source.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CORRELATE_VECTOR_LOOPS_H
#define AFDO_CORRELATE_VECTOR_LOOPS_H

#include "converter/correlate/source-graph.h"

/* Multiply the counts of each marker of GRAPH by the iterations that it stands
   for.  Return that factor for each instruction, in an array that the caller
   frees.  A factor that cannot be known is too low rather than too high.  */
uint32_t *scale_vector_loops (struct binary *binary,
                              const struct source_graph *graph);

#endif
