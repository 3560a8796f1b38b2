/* How many iterations of the source one of a machine loop does.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CORRELATE_VECTOR_FACTOR_H
#define AFDO_CORRELATE_VECTOR_FACTOR_H

#include "converter/correlate/source-graph.h"

/* An innermost loop.  The arrays are stb arrays.  */
struct machine_loop
{
  uint32_t header;
  uint32_t *blocks, *instructions;
  bool has_narrower_copy; /* Of some vector code, as in an epilogue.  */
};

/* What finding the factors of one function's loops takes.  */
struct factor_finder
{
  struct binary *binary;
  const struct source_graph *graph;
  /* Whether the source has vectors of its own; found when first needed.  */
  bool knows_types, has_vector_types;
};

/* Return the vectorisation factor that GCC 16 and later write down for
   INSTRUCTION, or else 1.  */
uint32_t stated_factor (const struct source_map *map,
                        const struct instruction *instruction);

/* Return the vectorisation factor of LOOP, or if that cannot be known a lower
   bound, such as 1.  */
uint32_t find_vector_factor (struct factor_finder *finder,
                             const struct machine_loop *loop);

#endif
