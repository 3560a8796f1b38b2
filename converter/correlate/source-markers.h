/* The statement markers of a function, each with its scope and count.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CORRELATE_SOURCE_MARKERS_H
#define AFDO_CORRELATE_SOURCE_MARKERS_H

#include "converter/binary/source-map.h"
#include "converter/estimate/execution.h"

/* With -g, GCC writes a line-table row where each statement and each inlined
   call begins.  The optimiser moves instructions freely, but leaves these
   markers on the paths that the source gave them, and copies them with their
   blocks.  So they say how often a statement ran even if no instruction of it
   is left.  */
struct marker
{
  const struct source_row *row;
  uint32_t scope, block;
  bool is_entry;     /* Of an inlined scope.  */
  uint32_t checksum; /* Nonzero for a probe, whose number is the line.  */
  struct counts counts;
  bool is_before_label; /* Jumps to its block do not pass it.  */
  /* Whether its block also stands for other statements, and their counts.  */
  bool is_merged;
  struct counts foreign;
};

/* Return the markers of CODE, which MAP describes, as an stb array.  They are
   in address order, and have no counts.  */
struct marker *find_markers (const struct machine_function *code,
                             const struct source_map *map);

/* Give MARKERS their counts in FUNCTION.  */
void count_markers (struct marker *markers,
                    const struct executed_function *function,
                    const struct source_map *map);

/* GCC gives no definition line for a lambda or another function that it made
   itself.  Give each such scope of MAP the place where its code begins.  */
void place_artificial_scopes (const struct machine_function *code,
                              struct source_map *map);

#endif
