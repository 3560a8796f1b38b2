/* Finding a source file, and choosing the lines of it to show.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_EXCERPT_H
#define AFDO_REPORT_EXCERPT_H

#include "converter/report/heat.h"

/* All arrays here are stb arrays.  */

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
  char *values;            /* Its notable histograms, or null.  */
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
