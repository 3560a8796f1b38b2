/* Make counts consistent again after the compiler has transformed the code.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FLOW_FIXUP_H
#define AFDO_FLOW_FIXUP_H

#include "common/flow/flow.h"

#include <stdbool.h>

/* The count of a block that has none.  */
#define UNKNOWN_COUNT UINT64_MAX

/* GRAPH holds the compiler's counts of its blocks, and as guesses its
   probabilities.  Its edges are in order of source.  If a zero among those
   cannot be true, set the nearest counts that conserve flow and return
   true.  */
bool flow_fixup (struct flow_graph *graph);

#endif
