/* The pieces by which two versions of a function are compared.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_STALE_SEGMENTS_H
#define AFDO_STALE_SEGMENTS_H

#include "common/stale/outline.h"

/* How much of the source's layout is taken to have lasted.  */
enum layout
{
  LAYOUT_KEPT,
  LAYOUT_REFLOWED, /* Only the spacing within statements.  */
  LAYOUT_LOST,     /* Only their order.  */
  N_LAYOUTS
};

/* The locations up to the next statement marker or, if the layout was kept,
   the end of the line.  */
struct segment
{
  const struct location *begin, *end;
  int32_t line;      /* That of BEGIN, or else the segment's index.  */
  uint32_t column;   /* That of BEGIN; 0 if columns cannot be compared.  */
  bool is_statement; /* BEGIN is a marker.  */
  bool is_linked;
  bool has_test;
  uint64_t callees;
  /* A bit for the distance from BEGIN of each later location on its line, and
     their number.  Indentation does not change these.  */
  uint64_t pattern;
  int pattern_size;
};

/* Return how much speaks for A and B being one statement.  It is 0 or less if
   they are not.  */
int segment_similarity (const struct segment *a, const struct segment *b);

/* The segments of both sides, as stb arrays.  */
struct versions
{
  struct segment *recorded, *present;
  bool has_columns, has_markers;
};

/* LAYOUT must be LAYOUT_KEPT unless both outlines have markers.  */
void versions_init (struct versions *versions, const struct outline *recorded,
                    const struct outline *present, enum layout layout);
void versions_deinit (struct versions *versions);

/* Return the similarity of the stb array SEGMENTS to itself.  */
double self_similarity (const struct segment *segments);

#endif
