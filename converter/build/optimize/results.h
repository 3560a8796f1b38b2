/* Judging the build with the profile, and saying what came of it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_OPTIMIZE_RESULTS_H
#define AFDO_BUILD_OPTIMIZE_RESULTS_H

#include "converter/build/optimize/job.h"

/* Find how much of the profile the second build used.  */
struct error *check_match (struct job *job);

/* Time the builds against each other, and print the results.  Set *IS_SLOWER
   if the second surely is.  */
struct error *judge (struct job *job, bool *is_slower);

#endif
