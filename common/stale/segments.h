/* The pieces by which two versions of a function are compared.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_STALE_PASSAGES_H
#define AFDO_STALE_PASSAGES_H

#include "common/stale/outline.h"

/* How much of the source's layout is taken to have lasted.  */
enum layout
{
  LAYOUT_KEPT,
  LAYOUT_REFLOWED, /* Only the spacing within statements.  */
  LAYOUT_LOST,     /* Only their order.  */
  N_LAYOUTS
};

/* The spots up to the next statement marker or, if the layout was kept, the
   end of the line.  */
struct passage
{
  const struct spot *begin, *end;
  int32_t line;      /* That of BEGIN, or else the passage's index.  */
  uint32_t column;   /* That of BEGIN; 0 if columns cannot be compared.  */
  bool is_statement; /* BEGIN is a marker.  */
  bool is_linked;
  bool has_test;
  uint64_t callees;
  /* A bit for the distance from BEGIN of each later spot on its line, and
     their number.  Indentation does not change these.  */
  uint64_t pattern;
  int pattern_size;
};

/* Return how much speaks for A and B being one statement.  It is 0 or less if
   they are not.  */
int passage_similarity (const struct passage *a, const struct passage *b);

/* The passages of both sides, as stb arrays.  */
struct versions
{
  struct passage *recorded, *present;
  bool has_columns, has_markers;
};

/* LAYOUT must be LAYOUT_KEPT unless both outlines have markers.  */
void versions_init (struct versions *versions, const struct outline *recorded,
                    const struct outline *present, enum layout layout);
void versions_deinit (struct versions *versions);

/* Return the similarity of the stb array PASSAGES to itself.  */
double substance (const struct passage *passages);

#endif
