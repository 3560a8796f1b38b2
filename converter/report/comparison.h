/* How far two profiles agree.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_COMPARISON_H
#define AFDO_REPORT_COMPARISON_H

#include "common/profile/profile.h"

#include <stdio.h>

struct compared_function
{
  const char *name;
  int32_t line;       /* The offset, if this is one of its lines.  */
  uint64_t weight[2]; /* In each profile.  */
  double share[2];    /* Of each profile's weight, from 0 to 1.  */
};

/* An overlap is the sum, over some parts, of the smaller of each part's two
   shares.  It runs from 0 to 1.  */
struct comparison
{
  double function_overlap;
  /* The parts are source lines, each added up over all its inlined copies.  */
  double line_overlap;
  /* If both have calling contexts, the parts are those and base profiles.  */
  bool has_contexts;
  double context_overlap;
  struct compared_function *functions, *lines; /* Stb arrays, by name.  */
  struct profile profiles[2], context_free[2];
};

/* Compare the profiles in the two files PATHS.  Functions are told apart by
   name alone, so that profiles of other builds and converters compare.  */
struct error *comparison_init (struct comparison *comparison,
                               const char *const *paths);
void comparison_deinit (struct comparison *comparison);

/* Return an array of the TOP of PARTS whose shares moved most.  */
struct compared_function *most_moved (const struct compared_function *parts,
                                      size_t top);

/* Print the overlaps, and the TOP functions whose shares moved most.  */
void comparison_print (FILE *stream, const struct comparison *comparison,
                       size_t top);
void comparison_print_json (FILE *stream, const struct comparison *comparison,
                            size_t top);

#endif
