/* The full names of the source files that debug information mentions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_FILE_NAMES_H
#define AFDO_BINARY_FILE_NAMES_H

#include "converter/binary/entries.h"

/* Return the full name of the file that the unit ROOT calls NAME.  */
const char *unit_file_name (struct binary *binary, Dwarf_Die *root,
                            const char *name);

/* Return the main source file of the unit ROOT; null if it has none.  */
const char *unit_source_name (struct binary *binary, Dwarf_Die *root);

#endif
