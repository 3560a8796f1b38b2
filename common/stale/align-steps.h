/* The steps by which two versions of a function are aligned.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_STALE_ALIGN_STEPS_H
#define AFDO_STALE_ALIGN_STEPS_H

#include "common/stale/outline.h"

/* segments.c cuts each version into the pieces that are compared.  */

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

/* chain.c pairs the segments.  */

/* A recorded segment and a present one, by their indices.  */
struct link
{
  uint32_t recorded, present;
};

struct chain
{
  struct link *links; /* An stb array.  */
  int64_t score;
};

/* Set *CHAIN to the links between the stb arrays RECORDED and PRESENT that
   have the most similarity, less a cost for each place where lines must have
   been added or removed, and mark their segments.  Only long runs of links are
   out of order.  Time is linear for large functions, at the price of missing
   edits of hundreds of statements.  */
void chain_init (struct chain *chain, struct segment *recorded,
                 struct segment *present);
void chain_deinit (struct chain *chain);

/* moves.c pairs the locations within those.  */

/* From a present location to a recorded one.  */
struct move
{
  struct location from; /* First, so that location_compare orders moves.  */
  struct location to;
};

/* Return the moves that LINKS imply, as a sorted stb array.  */
struct move *find_moves (const struct versions *versions,
                         const struct link *links);

/* Whether MOVES explain clearly more of the locations than leaving them in
   place.  The optimiser drops markers and merges like statements, which makes
   segments of unchanged source seem to have moved.  */
bool moves_are_needed (const struct move *moves,
                       const struct outline *recorded,
                       const struct outline *present);

/* anchors.c goes by the names of callees.  Both outlines must have columns. */

/* Whether a call has moved or was added, however well the rest still fits.
   What an optimiser does to unchanged code does not count.  */
bool anchors_show_edit (const struct outline *recorded,
                        const struct outline *present);

/* Correct the sorted stb array *MOVES, so that it pairs the two calls of each
   function that both sides call just once.  */
void follow_anchors (struct move **moves, const struct outline *recorded,
                     const struct outline *present);

#endif
