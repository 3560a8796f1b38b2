/* The compilation units of a binary, read as they are needed.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_UNITS_H
#define AFDO_BINARY_UNITS_H

#include "converter/binary/entries.h"

/* A function whose code, or part of it, starts at ADDRESS.  */
struct unit_function
{
  uint64_t address;
  Dwarf_Die entry;
};

struct dwarf_unit
{
  Dwarf_Die top;  /* It has the line table: the skeleton, if there is one.  */
  Dwarf_Die root; /* It has the functions.  */
  bool is_open;
  bool is_missing;   /* It is split, and its other part was not found.  */
  const char *name;  /* Its main source file; null for one made by LTO.  */
  uint32_t compiler; /* As in struct source_map.  */

  const char *failure; /* Why it or its line table cannot be read, or null.  */

  /* The line table.  */
  bool has_lines;
  Dwarf_Lines *lines;
  size_t n_lines;
  bool has_markers;
  struct
  {
    const char *raw, *full;
  } last_file; /* Rows mostly share a name.  */

  /* The stb arrays of functions: with code, by address, and without.  */
  enum
  {
    FUNCTIONS_UNREAD,
    FUNCTIONS_OUTER,
    FUNCTIONS_ALL
  } functions_read;
  struct unit_function *functions;
  Dwarf_Die *codeless;
  const char *functions_failure; /* Why some may be missing, or null.  */
};

/* Set the units of BINARY, once its debug files are open.  */
struct error *unit_index_new (struct binary *binary);
void unit_index_free (struct unit_index *index);

/* Return the unit that holds the code of SYMBOL, or null.  */
struct dwarf_unit *unit_of_symbol (struct binary *binary,
                                   const struct symbol *symbol);

/* Return why unit_of_symbol gives null for SYMBOL.  */
struct map_failure why_no_unit (struct binary *binary,
                                const struct symbol *symbol);

/* Return the entry for SYMBOL of UNIT, or null.  It may have no code.  */
Dwarf_Die *entry_of_symbol (struct binary *binary, struct dwarf_unit *unit,
                            const struct symbol *symbol);

/* Return the full name of the file that the unit ROOT calls NAME.  */
const char *unit_file_name (struct binary *binary, Dwarf_Die *root,
                            const char *name);

/* Return the main source file of the unit ROOT; null if it has none.  */
const char *unit_source_name (struct binary *binary, Dwarf_Die *root);

#endif
