/* The counts of machine functions, by source position.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CORRELATE_SOURCE_POINTS_H
#define AFDO_CORRELATE_SOURCE_POINTS_H

#include "converter/binary/source-map.h"
#include "converter/estimate/execution.h"

/* Whether SYMBOL is the tail that partial inlining split off a function.  */
bool symbol_is_split_tail (const struct symbol *symbol);

/* Add the counts of EXECUTION of BINARY to PROFILE.  The compiler will see
   whole the functions that were split, so their pieces are put together.  */
void add_source_points (struct profile *profile, struct binary *binary,
                        const struct execution *execution);

#endif
