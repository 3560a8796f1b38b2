/* Reading the source map of a function from its debug information.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/source-map.h"

#include "common/profile/profile.h"
#include "converter/binary/identity.h"
#include "converter/binary/rows.h"

#include <dwarf.h>

/* DW_AT_GNU_discriminator, which the dwarf.h of elfutils lacks.  */
#define AT_GNU_DISCRIMINATOR 0x2136

/* In the mapped_symbols of a binary, a function that has been tried has one of
   these, or else the message of a failure.  */
static const char has_map[] = "", has_no_rows[] = "no rows";

struct map_reader
{
  struct binary *binary;
  struct dwarf_unit *unit;
  struct source_map *map;
};

/* Return the file that ATTRIBUTE of ENTRY numbers, or null.  */
static const char *
file_of (const struct map_reader *reader, Dwarf_Die *entry,
         Dwarf_Attribute *attribute)
{
  if (!attribute)
    return NULL;
  /* The numbers of a split unit are those of its skeleton.  */
  Dwarf_Die top = reader->unit->top;
  if (attribute->cu != reader->unit->root.cu
      && dwarf_cu_die (attribute->cu, &top, NULL, NULL, NULL, NULL, NULL,
                       NULL))
    fix_up_line_table (reader->binary, &top);
  uint32_t number = attribute_number (reader->binary, entry, attribute);
  Dwarf_Files *files;
  const char *name = dwarf_getsrcfiles (&top, &files, NULL) == 0
                         ? dwarf_filesrc (files, number, NULL, NULL)
                         : NULL;
  if (!name)
    note_dwarf_failure (reader->binary, entry, "source file");
  /* That is what libdw calls file 0 before DWARF 5, which means none.  */
  if (name && strcmp (name, "???") == 0)
    return NULL;
  return unit_file_name (reader->binary, &top, name);
}

static uint32_t
own_number (struct binary *binary, Dwarf_Die *entry, unsigned name)
{
  Dwarf_Attribute found;
  return attribute_number (binary, entry,
                           own_attribute (binary, entry, name, &found));
}

static uint32_t
inherited_number (struct binary *binary, Dwarf_Die *entry, unsigned name)
{
  Dwarf_Attribute found;
  return attribute_number (binary, entry,
                           inherited_attribute (binary, entry, name, &found));
}

static void
read_definition (const struct map_reader *reader, Dwarf_Die *entry,
                 struct source_scope *scope)
{
  Dwarf_Attribute found;
  scope->id.source = file_of (
      reader, entry,
      inherited_attribute (reader->binary, entry, DW_AT_decl_file, &found));
  scope->id.line = inherited_number (reader->binary, entry, DW_AT_decl_line);
  scope->column = inherited_number (reader->binary, entry, DW_AT_decl_column);
}

/* Add the inlined call ENTRY to the scope PARENT, and return its index.  */
static uint32_t
add_inlined_scope (const struct map_reader *reader, Dwarf_Die *entry,
                   uint32_t parent)
{
  Dwarf_Attribute found;
  struct source_scope scope = { .parent = parent };
  const char *parent_unit = reader->map->scopes[parent].id.unit;
  identify_entry (reader->binary, entry, NULL,
                  parent_unit ? parent_unit : reader->unit->name, &scope.id);
  read_definition (reader, entry, &scope);
  scope.call_file = file_of (
      reader, entry,
      own_attribute (reader->binary, entry, DW_AT_call_file, &found));
  scope.call_line = own_number (reader->binary, entry, DW_AT_call_line);
  scope.call_column = own_number (reader->binary, entry, DW_AT_call_column);
  scope.call_discriminator
      = own_number (reader->binary, entry, AT_GNU_DISCRIMINATOR);
  /* Where this is no address, the ranges stand in for it.  */
  if (dwarf_formaddr (dwarf_attr (entry, DW_AT_entry_pc, &found),
                      &scope.entry_address)
      != 0)
    scope.entry_address = 0;
  scope.ranges = entry_ranges (reader->binary, entry);
  arrput (reader->map->scopes, scope);
  return arrlenu (reader->map->scopes) - 1;
}

/* Add the calls inlined under the entry PARENT to SCOPE, which lies within
   N_CALLS others.  Calls too deep for a profile count as part of theirs.  */
static void
read_inlined_scopes (const struct map_reader *reader, Dwarf_Die *parent,
                     uint32_t scope, int n_calls, int depth)
{
  Dwarf_Die entry;
  if (n_calls + 2 >= PROFILE_MAX_DEPTH
      || !first_child (reader->binary, parent, depth, &entry))
    return;
  do
    {
      int tag = dwarf_tag (&entry);
      if (tag == DW_TAG_inlined_subroutine)
        read_inlined_scopes (reader, &entry,
                             add_inlined_scope (reader, &entry, scope),
                             n_calls + 1, depth + 1);
      else if (tag == DW_TAG_lexical_block)
        read_inlined_scopes (reader, &entry, scope, n_calls, depth + 1);
      else if (tag == DW_TAG_label)
        arrput (reader->map->scopes[scope].label_lines,
                inherited_number (reader->binary, &entry, DW_AT_decl_line));
      else if (tag == DW_TAG_variable)
        arrput (reader->map->scopes[scope].variable_lines,
                inherited_number (reader->binary, &entry, DW_AT_decl_line));
    }
  while (next_sibling (reader->binary, &entry));
}

static void
add_outer_scope (const struct map_reader *reader, Dwarf_Die *entry,
                 const struct symbol *symbol)
{
  struct source_scope scope = { .entry_address = symbol->address };
  identify_symbol (reader->binary, reader->unit, entry, symbol, &scope.id);
  if (entry)
    read_definition (reader, entry, &scope);
  const struct symbol *parts[] = { symbol, symbol->cold_part };
  for (size_t i = 0; i < ARRAY_SIZE (parts) && parts[i]; i++)
    {
      struct address_range range
          = { parts[i]->address, parts[i]->address + parts[i]->size };
      arrput (scope.ranges, range);
    }
  arrput (reader->map->scopes, scope);
}

/* Cut the code at the ends of all ranges, and paint each scope over its
   parents.  Of the spans that start at one address, the last counts.  */
static void
find_spans (struct source_map *map)
{
  ARRAY_FOR_EACH (scope, map->scopes)
    ARRAY_FOR_EACH (range, scope->ranges)
      {
        arrput (map->spans, (struct source_span){ .address = range->start });
        arrput (map->spans, (struct source_span){ .address = range->end });
      }
  ARRAY_SORT (map->spans, compare_addresses);
  ARRAY_FOR_EACH (scope, map->scopes)
    ARRAY_FOR_EACH (range, scope->ranges)
      for (struct source_span *span = LAST_UP_TO (map->spans, range->start);
           span->address < range->end; span++)
        span->scope = scope - map->scopes;
}

/* Return the line of the last of DEFINITIONS that starts by ROW, or 0.  */
static uint32_t
last_definition (const struct source_scope *definitions,
                 const struct source_row *row)
{
  uint32_t line = 0;
  ARRAY_FOR_EACH (scope, definitions)
    if (scope->id.source == row->file && scope->id.line <= row->line
        && scope->id.line > line)
      line = scope->id.line;
  return line;
}

/* Drop the rows that lie in the text of another function of the unit.  */
static void
drop_foreign_rows (const struct map_reader *reader)
{
  AUTO_ARRAY struct source_scope *all = NULL;
  ARRAY_FOR_EACH (function, reader->unit->functions)
    read_definition (reader, &function->entry, arraddnptr (all, 1));
  ARRAY_FOR_EACH (entry, reader->unit->codeless)
    read_definition (reader, entry, arraddnptr (all, 1));

  struct source_map *map = reader->map;
  AUTO_ARRAY struct source_row *rows = map->rows;
  map->rows = NULL;
  ARRAY_FOR_EACH (row, rows)
    if (last_definition (all, row) <= last_definition (map->scopes, row))
      arrput (map->rows, *row);
}

/* Fill in the map of READER for SYMBOL.  Return the message of a failure, or
   null.  */
static const char *
read_map (struct map_reader *reader, const struct symbol *symbol)
{
  struct binary *binary = reader->binary;
  struct source_map *map = reader->map;
  read_line_table (binary, reader->unit);
  if (reader->unit->failure)
    return reader->unit->failure;
  map->unit = reader->unit->name;
  map->compiler = reader->unit->compiler;
  Dwarf_Die *entry = entry_of_symbol (binary, reader->unit, symbol);
  add_outer_scope (reader, entry, symbol);
  if (entry)
    read_inlined_scopes (reader, entry, 0, 0, 0);
  ARRAY_FOR_EACH (scope, map->scopes)
    {
      ARRAY_SORT (scope->label_lines, compare_uint32);
      ARRAY_SORT (scope->variable_lines, compare_uint32);
    }
  find_spans (map);
  read_rows (map, binary, reader->unit, symbol);
  if (entry && rows_are_folded (reader->unit, symbol))
    drop_foreign_rows (reader);
  if (!entry && map->rows)
    {
      map->scopes->id.source = map->rows->file;
      map->scopes->id.line = map->rows->line;
    }
  return take_dwarf_failure (binary);
}

bool
source_map_init (struct source_map *map, struct binary *binary,
                 const struct symbol *symbol)
{
  *map = (struct source_map){ 0 };
  symbol = symbol_function (symbol);
  struct map_reader reader = { binary, unit_of_symbol (binary, symbol), map };
  if (!reader.unit)
    return false;
  const char *outcome = read_map (&reader, symbol);
  if (!outcome)
    outcome = map->rows ? has_map : has_no_rows;
  *map_slot_pointer (&binary->mapped_symbols, symbol) = (void *)outcome;
  if (outcome != has_map)
    source_map_deinit (map);
  return outcome == has_map;
}

struct map_failure
source_map_failure (struct binary *binary, const struct symbol *symbol)
{
  symbol = symbol_function (symbol);
  SCOPED (source_map) map = { 0 };
  if (!map_find_pointer (&binary->mapped_symbols, symbol))
    source_map_init (&map, binary, symbol);
  const char *outcome = map_find_pointer (&binary->mapped_symbols, symbol);
  if (!outcome)
    return why_no_unit (binary, symbol);
  if (outcome == has_map)
    return (struct map_failure){ DROP_NONE, NULL };
  if (outcome == has_no_rows)
    return (struct map_failure){ DROP_NO_DEBUG_INFO, NULL };
  return (struct map_failure){ DROP_BAD_DEBUG_INFO, outcome };
}

/* Whether the symbol table has the linkage that the source gave to SYMBOL of
   UNIT.  LTO changes it both ways, and linkers may change it.  */
static bool
keeps_linkage (const struct binary *binary, const struct dwarf_unit *unit,
               const struct symbol *symbol)
{
  return unit->name && (!symbol->local || binary->files_mean_static);
}

bool
symbol_identity (struct binary *binary, const struct symbol *symbol,
                 struct identity *id)
{
  symbol = symbol_function (symbol);
  struct dwarf_unit *unit = unit_of_symbol (binary, symbol);
  const char *outcome = map_find_pointer (&binary->mapped_symbols, symbol);
  if (!unit || unit->failure || (outcome && outcome != has_map))
    return false;
  /* Even the clones of a public function are local.  */
  bool is_plain = keeps_linkage (binary, unit, symbol) && !symbol->aliases
                  && !strchr (symbol->name, '.');
  Dwarf_Die *entry = is_plain ? NULL : entry_of_symbol (binary, unit, symbol);
  identify_symbol (binary, unit, entry, symbol, id);
  return !take_dwarf_failure (binary);
}

bool
symbol_is_from_gcc (struct binary *binary, const struct symbol *symbol)
{
  const struct dwarf_unit *unit
      = unit_of_symbol (binary, symbol_function (symbol));
  return unit && unit->compiler;
}

/* Whether NAME is that of a C++ clone that shows no internal linkage.  */
static bool
is_public_clone (const char *name)
{
  return starts_with (name, "_Z") && strchr (name, '.')
         && !starts_with (name, "_ZL") && !strstr (name, "_GLOBAL__N_");
}

bool
symbol_likely_identity (struct binary *binary, const struct symbol *symbol,
                        struct identity *id)
{
  struct dwarf_unit *unit = unit_of_symbol (binary, symbol);
  if (!unit || unit->failure || unit->has_lines
      || !keeps_linkage (binary, unit, symbol))
    return symbol_identity (binary, symbol, id);
  identify_symbol (binary, unit, NULL, symbol, id);
  if (is_public_clone (symbol->name))
    id->unit = NULL;
  return true;
}
