/* How a profile's weight is spread over its counts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PROFILE_HISTOGRAM_H
#define AFDO_PROFILE_HISTOGRAM_H

#include "common/profile/profile.h"

#include <stddef.h>

struct histogram
{
  uint64_t *counts; /* Of the code points, largest first.  */
  uint64_t total;
  uint64_t max_count;
  uint64_t n_probes;
};

/* Gather PROFILE's counts, in real executions.  */
void histogram_init (struct histogram *histogram,
                     const struct profile *profile);
void histogram_deinit (struct histogram *histogram);

/* Take counts from the largest down, equal ones together, until they make up
   MILLIONTHS of the total.  Return the last one taken, or 0, and set *TAKEN
   to their number.  */
uint64_t histogram_cutoff (const struct histogram *histogram,
                           uint32_t millionths, size_t *taken);

/* Facts about the whole program, in real executions.  */
struct profile_summary
{
  uint64_t max_count; /* The largest count of any code point.  */
  uint64_t total;     /* The sum of the counts of all code points.  */
  /* The lowest count among the hottest code points that make up 99% and 99.9%
     of TOTAL.  */
  uint64_t count_at_99, count_at_99_9;
  uint64_t n_probes;
};

void histogram_summarize (const struct histogram *histogram,
                          struct profile_summary *summary);
void profile_summarize (const struct profile *profile,
                        struct profile_summary *summary);

#endif
