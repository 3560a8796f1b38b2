/* Find the blocks whose code the recorded binary had merged with another's.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ANNOTATE_MERGED_BLOCKS_H
#define AFDO_ANNOTATE_MERGED_BLOCKS_H

#include "common/annotate/measure.h"

/* Make each such block of MATCH's body a member of the other's
   MEASUREMENTS.  */
void share_with_merged_blocks (struct measurements *measurements,
                               const struct match *match);

#endif
