/* The rows of the line table that belong to one function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ROWS_H
#define AFDO_ROWS_H

#include "converter/binary/units.h"

/* Fill in the rows of MAP, which has its scopes, for SYMBOL of UNIT.  */
void read_rows (struct source_map *map, struct binary *binary,
                struct unit *unit, const struct symbol *symbol);

#endif
