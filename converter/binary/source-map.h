/* Where in the source the code of one function came from.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_SOURCE_MAP_H
#define AFDO_BINARY_SOURCE_MAP_H

#include "common/profile/position.h"
#include "converter/binary/binary.h"

/* All arrays here are stb arrays.  Strings live as long as the binary, and
   equal file names are equal pointers.  File names are absolute where the
   debug information allows, with no "." or ".." in them.  Discriminators are
   as the compiler wrote them, with GCC 16's extra bits.  */

struct address_range
{
  uint64_t start, end; /* END is excluded.  */
};

/* The function itself, or a call inlined into it.  */
struct source_scope
{
  struct identity id;
  uint32_t column; /* Of the definition, or 0.  */
  uint32_t parent; /* A lower index; 0 for scope 0, the function.  */
  const char *call_file;
  uint32_t call_line, call_column, call_discriminator;
  uint64_t entry_address; /* 0 if unknown.  */
  /* Empty ranges are kept: they place the statement markers of a call whose
     instructions are elsewhere.  */
  struct address_range *ranges;
  /* Where its labels and its variables are defined, in order.  */
  uint32_t *label_lines, *variable_lines;
};

/* A row of the line table.  */
struct source_row
{
  uint64_t address;
  const char *file;
  uint32_t line, column, discriminator;
  bool is_statement;
};

/* From ADDRESS up to the next span, SCOPE is the innermost one.  */
struct source_span
{
  uint64_t address;
  uint32_t scope;
};

struct source_map
{
  struct source_scope *scopes; /* Parents first.  */
  struct source_span *spans;   /* By address.  */
  /* By address.  Those of one address are in the table's order, and the last
     of them describes the instructions from there on.  */
  struct source_row *rows;
  const char *unit;  /* The main source file of its unit; null after LTO.  */
  uint32_t compiler; /* The major version of GCC; 0 for other producers.  */
  /* Rows that are statements come from GCC's statement markers.  That is so
     in optimised code built with -g, but not with -g1.  */
  bool has_markers;
};

/* Describe SYMBOL and its cold part.  Return false if it has no readable debug
   information.  The cost follows the size of its unit, not of BINARY.  */
bool source_map_init (struct source_map *map, struct binary *binary,
                      const struct symbol *symbol);
void source_map_deinit (struct source_map *map);

/* Why a function has no source map.  */
struct map_failure
{
  enum drop_reason reason; /* DROP_NONE if it has one.  */
  const char *message;     /* Null if the reason says all.  */
};

/* This costs nothing more once source_map_init has been tried on SYMBOL.  */
struct map_failure source_map_failure (struct binary *binary,
                                       const struct symbol *symbol);

/* Return the index of the innermost scope that covers ADDRESS.  */
uint32_t source_map_scope_at (const struct source_map *map, uint64_t address);

/* Return the row that describes the instruction at ADDRESS, or null.  */
const struct source_row *source_map_row_at (const struct source_map *map,
                                            uint64_t address);

/* Set the name and unit of *ID for SYMBOL, as source_map_init would for scope
   0, but more cheaply.  Return false if SYMBOL lies in no unit, or is known to
   have no map.  */
bool symbol_identity (struct binary *binary, const struct symbol *symbol,
                      struct identity *id);

/* Likewise, cheaply enough for every symbol of a large binary.  In a unit that
   no source map has come from, a clone's linkage is judged by its name.  */
bool symbol_likely_identity (struct binary *binary,
                             const struct symbol *symbol, struct identity *id);

/* Whether the debug information says that GCC compiled SYMBOL, as it does not
   for assembly.  */
bool symbol_is_from_gcc (struct binary *binary, const struct symbol *symbol);

/* Whether a unit that the code of SYMBOL came from uses a vector type, as
   intrinsics do.  If none does, its vector instructions are the compiler's
   own.  True if that is unknown.  */
bool source_has_vector_types (struct binary *binary,
                              const struct symbol *symbol);

#endif
