/* A profile's counts laid over its source files.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_HEAT_H
#define AFDO_REPORT_HEAT_H

#include "common/profile/lines.h"

/* All arrays here are stb arrays, and all counts are real executions.  */

#define N_HEAT_LEVELS 5

/* The histogram of one position, over all its inlined copies.  */
struct heat_value
{
  int32_t line;
  enum value_kind kind;
  uint64_t count; /* The executions seen; of a branch or move, those missed. */
  const char *text;
};

struct heat_file
{
  const char *path;
  uint64_t weight;
  /* Each is added up over its inlined copies.  Its position holds its number,
     and its most called target comes first.  */
  struct lines lines;
  struct heat_value *values; /* Without branches that are well predicted.  */
};

/* A sampled function whose lines are not what they were.  */
struct edited_function
{
  const char *path, *name;
};

struct heat
{
  struct heat_file *files;        /* Those with samples, heaviest first.  */
  struct edited_function *edited; /* These are left out of FILES.  */
  uint64_t weight, max_count;
  struct profile sums; /* Owns the names.  */
  struct map definition_lines;
};

/* Gather the lines of PROFILE, or if FUNCTION is not null only those of the
   functions so called.  Those whose source is unknown are left out.  Lines are
   numbered as in today's source; see locate_source for DIRECTORIES.  */
void heat_init (struct heat *heat, const struct profile *profile,
                const char *function, const char *const *directories);
void heat_deinit (struct heat *heat);

/* Return the line where ID is defined now, or 0 if it was left out.  */
uint32_t heat_definition_line (const struct heat *heat,
                               const struct identity *id);

/* Say which functions were left out of one file, from number *NEXT of those
   that were edited on, and step over them.  The caller frees the result.  */
char *heat_describe_edits (const struct heat *heat, size_t *next);

/* How hot COUNT is: 0 if it is 0, and one level more for each factor of 10
   that it is closer to the largest.  */
unsigned heat_level (const struct heat *heat, uint64_t count);

#endif
