/* How often an inlined call was entered, where no marker tells.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CORRELATE_SOURCE_ENTRIES_H
#define AFDO_CORRELATE_SOURCE_ENTRIES_H

#include "converter/binary/source-map.h"
#include "converter/estimate/function-table.h"

/* Return the entries of each scope of MAP, by its code in FUNCTION, in an
   array that the caller frees.  */
struct counts *estimate_entries (const struct executed_function *function,
                                 const struct source_map *map);

#endif
