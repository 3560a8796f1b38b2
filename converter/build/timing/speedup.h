/* A speed-up, its interval and its verdict, from paired runs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_TIMING_SPEEDUP_H
#define AFDO_BUILD_TIMING_SPEEDUP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum verdict
{
  VERDICT_UNCLEAR,
  VERDICT_FASTER,
  VERDICT_SLOWER
};

extern const char *const verdict_names[];

/* A's time over B's.  However often the interval is looked at while rounds are
   added, the chance that it ever misses the true median is at most 1 in 40.
   While there are too few rounds, it runs from 0 to infinity.  */
struct speedup
{
  size_t rounds;
  double median, low, high;
  enum verdict verdict; /* B's.  */
  bool is_negligible;   /* Whichever is faster, it is by very little.  */
};

/* Add RATIO to the sorted stb array *RATIOS.  */
void ratios_add (double **ratios, double ratio);

/* Sum up the sorted stb array RATIOS, which is not empty.  */
struct speedup speedup_of (const double *ratios);

/* Print the line "speed-up:".  QUANTITY is what was measured.  */
void speedup_print (const struct speedup *speedup, const char *quantity,
                    FILE *stream);

/* Print the line "verdict:", with a sentence on SUBJECT, a name for B.  */
void speedup_print_verdict (const struct speedup *speedup, const char *subject,
                            FILE *stream);

#endif
