/* Changing in a line table what libdw would refuse or misread.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_LINE_FIXUP_H
#define AFDO_BINARY_LINE_FIXUP_H

#include "converter/binary/internal.h"

/* Fix up the table of the unit TOP, unless that is done.  Call this before
   asking libdw even for its file names, which reads the rows too.  */
void fix_up_line_table (struct binary *binary, Dwarf_Die *top);

#endif
