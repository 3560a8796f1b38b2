/* The rows of the line table that belong to one function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_ROWS_H
#define AFDO_BINARY_ROWS_H

#include "converter/binary/units.h"

/* Read the table of UNIT, unless that is done, or else set its failure.  */
void read_line_table (struct binary *binary, struct dwarf_unit *unit);

/* Fill in the rows of MAP for SYMBOL of UNIT.  */
void read_rows (struct source_map *map, struct binary *binary,
                struct dwarf_unit *unit, const struct symbol *symbol);

/* Whether those rows are mixed with the rows of identical functions, which the
   linker folded into SYMBOL.  */
bool rows_are_folded (const struct dwarf_unit *unit,
                      const struct symbol *symbol);

#endif
