/* The counts of one machine function, by source position.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CORRELATE_SOURCE_POINTS_H
#define AFDO_CORRELATE_SOURCE_POINTS_H

#include "converter/binary/source-map.h"
#include "converter/estimate/execution.h"

/* Whether SYMBOL is the tail that partial inlining split off a function.  */
bool symbol_is_split_tail (const struct symbol *symbol);

/* Add the counts of FUNCTION, which MAP describes, to PROFILE.  The stb array
   SPLIT names the functions of BINARY that were split for partial inlining.
   The compiler will see those whole, so their pieces are put together.  */
void add_source_points (struct profile *profile, struct binary *binary,
                        const struct executed_function *function,
                        const struct source_map *map,
                        const struct identity *split);

#endif
