/* Reading the entries of debug information through libdw.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_ENTRIES_H
#define AFDO_BINARY_ENTRIES_H

#include "converter/binary/internal.h"
#include "converter/binary/source-map.h"

/* Like a cursor, a binary keeps the first failure of these functions, which
   then give what they would for something absent.  So a reader does a whole
   job, and calls take_dwarf_failure once.  */

/* The longest chain of origins and specifications that is followed.  */
#define MAX_ORIGINS 16

/* Note that libdw has just failed to read the PART of ENTRY.  */
void note_dwarf_failure (struct binary *binary, Dwarf_Die *entry,
                         const char *part);

/* Return the message for the first failure since the last call, or null.  */
const char *take_dwarf_failure (struct binary *binary);

/* Fill in and return *FOUND, if ENTRY itself has the attribute NAME.  */
Dwarf_Attribute *own_attribute (struct binary *binary, Dwarf_Die *entry,
                                unsigned name, Dwarf_Attribute *found);

/* Likewise if ENTRY or one of its origins has it.  */
Dwarf_Attribute *inherited_attribute (struct binary *binary, Dwarf_Die *entry,
                                      unsigned name, Dwarf_Attribute *found);

/* Return the string attribute NAME of ENTRY or of its origins, or null.  */
const char *string_attribute (struct binary *binary, Dwarf_Die *entry,
                              unsigned name);

/* Return the value of ATTRIBUTE of ENTRY; 0 if ATTRIBUTE is null.  */
uint32_t attribute_number (struct binary *binary, Dwarf_Die *entry,
                           Dwarf_Attribute *attribute);

/* Move *ENTRY to what its attribute NAME refers to, if it has that.  */
bool follow_reference (struct binary *binary, Dwarf_Die *entry, unsigned name);

/* Set *CHILD to the first child of PARENT, which lies DEPTH levels down.  */
bool first_child (struct binary *binary, Dwarf_Die *parent, int depth,
                  Dwarf_Die *child);
bool next_sibling (struct binary *binary, Dwarf_Die *entry);

/* Return the address ranges of ENTRY, even empty ones, as an stb array.  */
struct address_range *entry_ranges (struct binary *binary, Dwarf_Die *entry);

#endif
