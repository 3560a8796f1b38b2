/* Make counts consistent again after the compiler has transformed the code.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FLOW_FIXUP_H
#define AFDO_FLOW_FIXUP_H

#include "common/flow/flow.h"

#include <stdbool.h>

/* The count of a block that has none.  */
#define UNKNOWN_COUNT UINT64_MAX

/* For both of these, GRAPH holds the compiler's counts of its blocks, and as
   guesses its probabilities.  Its edges are in order of source.  */

/* Whether some block has a count although only zeros lead to it, or has none
   although flow reaches it.  */
bool flow_has_false_zero (const struct flow_graph *graph);

/* Set the nearest counts that conserve flow.  The probabilities after a block
   of unknown count decide only what the other counts leave open.  */
void flow_fixup (struct flow_graph *graph);

#endif
