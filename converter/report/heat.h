/* A profile's counts laid over its source files.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_HEAT_H
#define AFDO_HEAT_H

#include "common/lines.h"

/* All arrays here are stb arrays, and all counts are real executions.  */

#define N_HEAT_LEVELS 5

struct heat_file
{
  const char *path;
  uint64_t weight;
  /* Each is added up over its inlined copies.  Its position holds its number,
     and its most called target comes first.  */
  struct lines lines;
};

struct heat
{
  struct heat_file *files; /* Those with samples, heaviest first.  */
  uint64_t weight, max_count;
  struct profile sums; /* Owns the names.  */
};

/* Gather the lines of PROFILE, or if FUNCTION is not null only those of the
   functions so called.  Those whose source is unknown are left out.  */
void heat_init (struct heat *heat, const struct profile *profile,
                const char *function);
void heat_deinit (struct heat *heat);

/* How hot COUNT is: 0 if it is 0, and one level more for each factor of 10
   that it is closer to the largest.  */
unsigned heat_level (const struct heat *heat, uint64_t count);

#endif
