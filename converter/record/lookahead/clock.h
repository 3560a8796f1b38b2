/* Times, in nanoseconds.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_CLOCK_H
#define AFDO_RECORD_LOOKAHEAD_CLOCK_H

#include <stdint.h>
#include <time.h>

#define MICROSECOND INT64_C (1000)
#define MILLISECOND INT64_C (1000000)
#define SECOND INT64_C (1000000000)

static inline int64_t
clock_read (clockid_t clock)
{
  struct timespec time = { 0 };
  clock_gettime (clock, &time);
  return time.tv_sec * SECOND + time.tv_nsec;
}

static inline int64_t
clock_now (void)
{
  return clock_read (CLOCK_MONOTONIC);
}

/* Add TIME to the running *MEAN, which follows a change in about 16 steps.  */
static inline void
clock_smooth (int64_t *mean, int64_t time)
{
  *mean += (time - *mean) / 16;
}

/* Return the time from now to DEADLINE, or none if that has passed.  */
static inline struct timespec
time_until (int64_t deadline)
{
  int64_t left = deadline - clock_now ();
  return (left > 0 ? (struct timespec){ left / SECOND, left % SECOND }
                   : (struct timespec){ 0 });
}

#endif
