/* From counts of machine blocks to counts by source position.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CORRELATE_CORRELATE_H
#define AFDO_CORRELATE_CORRELATE_H

#include "converter/estimate/execution.h"

/* Fill the empty PROFILE from EXECUTION, and list in it the functions of
   BINARY that got no sample.  Functions without debug information are left
   out; execution_init has counted their samples as lost.  */
void correlate (const struct execution *execution, struct binary *binary,
                struct profile *profile);

#endif
