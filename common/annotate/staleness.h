/* Counts for a function that is newer than its profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ANNOTATE_STALENESS_H
#define AFDO_ANNOTATE_STALENESS_H

#include "common/annotate/infer.h"

/* Mix the compiler's guess into TALLY, which was inferred from the stb array
   MATCHES, as far as they are in doubt, and keep code that none of them knows
   from falling below HOT_COUNT.  GRAIN is as for infer_counts.  */
void allow_for_edits (struct tally *tally, const struct match *matches,
                      double grain, double hot_count);

/* An edit that went unnoticed may send the flow of TALLY to blocks that got
   none.  Keep those of BODY hot that would be much slower if cold.  */
void warm_slow_code (struct tally *tally, const struct body *body,
                     double grain, double hot_count);

#endif
