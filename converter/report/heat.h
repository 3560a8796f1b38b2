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

struct excerpt_options
{
  const char **directories; /* Where else to look for source files.  */
  uint32_t context;         /* Lines to show around each one that ran.  */
};

struct excerpt_row
{
  int32_t number;
  bool after_gap;
  const char *text;        /* Empty if the file has no such line.  */
  const struct line *line; /* Null if nothing is known of it.  */
};

/* The part of a source file that is worth showing.  */
struct excerpt
{
  struct excerpt_row *rows;
  char **lines;        /* Of the file, with tabs expanded.  */
  const char *problem; /* Why some text is missing, or null.  */
};

void excerpt_init (struct excerpt *excerpt, const struct heat_file *file,
                   const struct excerpt_options *options);
void excerpt_deinit (struct excerpt *excerpt);

#endif
