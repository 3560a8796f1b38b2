/* Which source function an entry of the debug information describes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_IDENTITY_H
#define AFDO_BINARY_IDENTITY_H

#include "converter/binary/units.h"

/* Whether the symbol NAME is that of the function ENTRY.  */
bool entry_is_named (struct binary *binary, Dwarf_Die *entry,
                     const char *name);

/* Set the name and unit of *ID for the function ENTRY.  SYMBOL is its code, or
   null if it is inlined.  DEFAULT_UNIT stands in where ENTRY is shared between
   units.  */
void identify_entry (struct binary *binary, Dwarf_Die *entry,
                     const struct symbol *symbol, const char *default_unit,
                     struct identity *id);

/* Likewise for SYMBOL of UNIT, with or without an ENTRY.  */
void identify_symbol (struct binary *binary, const struct dwarf_unit *unit,
                      Dwarf_Die *entry, const struct symbol *symbol,
                      struct identity *id);

#endif
