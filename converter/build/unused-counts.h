/* Find the part of a profile whose code a build did not compile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_UNUSED_COUNTS_H
#define AFDO_BUILD_UNUSED_COUNTS_H

#include "common/profile/profile.h"
#include "converter/report/matching.h"

struct unused_counts
{
  double share;        /* Of the profile's counts, from 0 to 1.  */
  const char *hottest; /* The source of its hottest function, or null.  */
};

/* Add up the source files of PROFILE that have no function in MATCHING.  */
struct unused_counts find_unused_counts (const struct profile *profile,
                                         const struct matching *matching);

#endif
