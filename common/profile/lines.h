/* A profile's counts by source line, for the forms that know no columns.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PROFILE_LINES_H
#define AFDO_PROFILE_LINES_H

#include "common/profile/profile.h"

/* The kind of evidence in PROFILE that has the smallest scale.  */
enum evidence profile_finest_evidence (const struct profile *profile);

/* Return COUNTS as one number.  With one kind of evidence that is the count
   itself; with several, all are brought to the finest of their scales.  */
uint64_t profile_plain_count (const struct profile *profile,
                              const struct counts *counts);

struct line_target
{
  const char *name;
  uint64_t count;
  bool is_guessed; /* In part at least.  */
};

/* All counts here are plain counts.  */
struct line
{
  struct position at; /* The column is 0.  */
  uint64_t count, margin;
  /* What COUNT is that of; any call counts as a test.  */
  enum point_kind basis;
  struct line_target *targets; /* By name; only those that were called.  */
};

/* Lines in order of position.  */
struct lines
{
  struct line *items;
};

/* Fold POINTS, an array of PROFILE, into one line for each line offset, or
   for each offset and discriminator if BY_DISCRIMINATOR.  Probes are left
   out.  */
void lines_init (struct lines *lines, const struct profile *profile,
                 const struct point *points, bool by_discriminator);

/* Likewise for the points of INSTANCE, with each of its inlined calls as a
   call that ran as often as that was entered.  */
void lines_init_with_calls (struct lines *lines, const struct profile *profile,
                            const struct instance *instance,
                            bool by_discriminator);

/* Code that has no statement, test or call may have been moved, or merged with
   like code.  Where such a line of LINES would have run more often than the
   statement before it, lower it to that, or if the gap is wide drop it.  */
void lines_cap_moved_code (struct lines *lines);

void lines_deinit (struct lines *lines);

/* Whether POINT is folded into the line AT when discriminators are kept.  */
bool point_is_on_line (const struct point *point, struct position at);

/* The sum of the lines of INSTANCE and of all that is inlined in it.  */
uint64_t lines_total (const struct profile *profile,
                      const struct instance *instance);

/* Order line targets by falling count, then by name.  */
int line_target_compare_counts (const void *left, const void *right);

#endif
