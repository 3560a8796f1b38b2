/* How often each source position of one machine function ran.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CORRELATE_SOURCE_COUNTS_H
#define AFDO_CORRELATE_SOURCE_COUNTS_H

#include "converter/correlate/source-markers.h"

/* A part of the count of one point.  */
struct source_count
{
  uint32_t scope;
  struct position at;
  enum point_kind kind;
  uint32_t likeness; /* For code: equal for copies of one instruction.  */
  struct counts counts;
};

/* Return the position that a place in SCOPE of MAP has in a profile.  */
struct position source_position (const struct source_map *map, uint32_t scope,
                                 const struct source_row *place);

/* Set *SCOPE and *AT for INSTRUCTION.  Return false if it has no position.  */
bool locate_instruction (const struct source_map *map,
                         const struct instruction *instruction,
                         uint32_t *scope, struct position *at);

/* Count the stb array MARKERS of FUNCTION, which MAP describes in BINARY.
   Return the counts of its code, statements and tests, as an stb array with
   one element for each point, in the order of scopes and then of points.  */
struct source_count *count_positions (struct binary *binary,
                                      const struct executed_function *function,
                                      const struct source_map *map,
                                      struct marker *markers);

#endif
