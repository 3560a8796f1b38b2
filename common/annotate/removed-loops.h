/* Find the loops that the recorded binary did without.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ANNOTATE_REMOVED_LOOPS_H
#define AFDO_ANNOTATE_REMOVED_LOOPS_H

#include "common/annotate/measure.h"

/* Make lower bounds of the MEASUREMENTS within such loops.  DOMINANCE is that
   of MATCH's body.  */
void bound_removed_loops (struct measurements *measurements,
                          const struct match *match,
                          const struct dominance *dominance);

#endif
