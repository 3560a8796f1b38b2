/* Statements that share their block with others like them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CORRELATE_MERGED_TAILS_H
#define AFDO_CORRELATE_MERGED_TAILS_H

#include "converter/correlate/source-graph.h"

/* Of the counts that the markers of GRAPH have in FUNCTION, move to FOREIGN
   those that came by a way that the source does not have.  */
void separate_merged_tails (const struct executed_function *function,
                            const struct source_graph *graph);

#endif
