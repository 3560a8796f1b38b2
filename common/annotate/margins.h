/* Keep counts that may be far off from deciding what is costly if wrong.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ANNOTATE_MARGINS_H
#define AFDO_ANNOTATE_MARGINS_H

#include "common/annotate/body-counts.h"

/* Keep each block of COUNTS from falling below HOT_COUNT if its count is
   unsure, and may well be above that.  PER_SAMPLE is as for infer_counts.  */
void warm_unsure_blocks (struct body_counts *counts, double per_sample,
                         double hot_count);

/* Return for each block whether it heads a loop that seems long enough to
   unroll, but may well not be.  The caller frees the result.  */
bool *find_unsure_loops (const struct body_counts *counts);

#endif
