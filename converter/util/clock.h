/* Times, for measuring and for comparing.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_CLOCK_H
#define AFDO_UTIL_CLOCK_H

#include <time.h>

static inline double
timespec_seconds (struct timespec time)
{
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static inline double
monotonic_seconds (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return timespec_seconds (now);
}

#endif
