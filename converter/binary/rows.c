/* The rows of the line table that belong to one function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/rows.h"

#include <dwarf.h>

/* Fill in *ROW, but for its file, from line number INDEX of UNIT.  Return
   false if that only ends a sequence.  For a line that exists, these calls
   cannot fail.  */
static bool
read_row (const struct dwarf_unit *unit, size_t index, struct source_row *row)
{
  Dwarf_Line *line = dwarf_onesrcline (unit->lines, index);
  int number, column;
  bool ends_sequence;
  dwarf_lineaddr (line, &row->address);
  dwarf_lineno (line, &number);
  dwarf_linecol (line, &column);
  dwarf_linediscriminator (line, &row->discriminator);
  dwarf_linebeginstatement (line, &row->is_statement);
  dwarf_lineendsequence (line, &ends_sequence);
  row->line = number;
  row->column = column;
  return !ends_sequence;
}

static bool
starts_symbol (const struct binary *binary, uint64_t address)
{
  const struct symbol *symbol = binary_symbol_at (binary, address);
  return symbol && symbol->address == address;
}

/* Whether ROW, which follows PREVIOUS, shows that there are statement markers.
   Without those, GCC writes a row that is no statement only to change the
   discriminator, or to go on in a function's cold part.  */
static bool
shows_markers (const struct binary *binary, const struct source_row *row,
               const struct source_row *previous)
{
  return !row->is_statement
         && (row->line != previous->line || row->column != previous->column)
         && !starts_symbol (binary, row->address);
}

static bool
has_markers (const struct binary *binary, const struct dwarf_unit *unit)
{
  struct source_row row, previous = { 0 };
  for (size_t i = 0; i < unit->n_lines; i++)
    if (read_row (unit, i, &row))
      {
        if (shows_markers (binary, &row, &previous))
          return true;
        previous = row;
      }
  return false;
}

void
read_line_table (struct binary *binary, struct dwarf_unit *unit)
{
  if (unit->has_lines || unit->failure)
    return;
  unit->has_lines = true;
  if (!dwarf_hasattr (&unit->top, DW_AT_stmt_list))
    return;
  fix_up_line_table (binary, &unit->top);
  if (dwarf_getsrclines (&unit->top, &unit->lines, &unit->n_lines) != 0)
    {
      AUTO_FREE char *part
          = concat ("line table, for ",
                    unit->name ? unit->name : "code made by LTO", NULL);
      note_dwarf_failure (binary, &unit->top, part);
      unit->failure = take_dwarf_failure (binary);
      unit->n_lines = 0;
    }
  unit->has_markers = unit->compiler && has_markers (binary, unit);
}

static uint64_t
line_address (const struct dwarf_unit *unit, size_t index)
{
  Dwarf_Addr address;
  dwarf_lineaddr (dwarf_onesrcline (unit->lines, index), &address);
  return address;
}

/* Return the index of the first line of UNIT at or after ADDRESS.  libdw sorts
   them by address, and keeps the order of those that share one.  */
static size_t
first_line_from (const struct dwarf_unit *unit, uint64_t address)
{
  return PARTITION_POINT (i, unit->n_lines, line_address (unit, i) < address);
}

/* Fill in *ROW from line number INDEX of UNIT, file and all.  Return false if
   that describes no code.  */
static bool
read_whole_row (struct binary *binary, struct dwarf_unit *unit, size_t index,
                struct source_row *row)
{
  if (!read_row (unit, index, row))
    return false;
  const char *name
      = dwarf_linesrc (dwarf_onesrcline (unit->lines, index), NULL, NULL);
  if (!name)
    note_dwarf_failure (binary, &unit->top, "line table's file numbers");
  if (name != unit->last_file.raw)
    unit->last_file.full = unit_file_name (binary, &unit->top, name);
  unit->last_file.raw = name;
  row->file = unit->last_file.full;
  return row->file;
}

/* Whether line number INDEX only repeats the place of number EARLIER.  */
static bool
repeats (const struct dwarf_unit *unit, size_t index, size_t earlier)
{
  struct source_row row, before;
  read_row (unit, index, &row);
  return read_row (unit, earlier, &before) && !row.is_statement
         && row.line == before.line && row.column == before.column;
}

/* GCC may add a row, never a statement, after the last instruction of a
   function.  Return the index of such a row among the lines at the start of
   PART, which begin with number FIRST; or SIZE_MAX.  */
static size_t
find_trailing_row (const struct binary *binary, const struct dwarf_unit *unit,
                   const struct symbol *part, size_t first)
{
  struct source_row row;
  size_t start = first, end = first_line_from (unit, part->address + 1);
  while (start < end && !read_row (unit, start, &row))
    start++;
  if (first == 0 || end - start < 2
      || !binary_symbol_at (binary, part->address - 1))
    return SIZE_MAX;
  /* A function opens with a statement, though a cold part need not.  */
  if (part->hot_part ? repeats (unit, start, first - 1) : !row.is_statement)
    return start;
  /* It comes last if its sequence, which ends here, is later in the table.  */
  return start > first && repeats (unit, end - 1, first - 1) ? end - 1
                                                             : SIZE_MAX;
}

static void
read_part (struct source_map *map, struct binary *binary,
           struct dwarf_unit *unit, const struct symbol *part)
{
  size_t first = first_line_from (unit, part->address);
  size_t end = first_line_from (unit, part->address + part->size);
  size_t trailing = find_trailing_row (binary, unit, part, first);
  struct source_row row;
  for (size_t i = first; i < end; i++)
    if (i != trailing && read_whole_row (binary, unit, i, &row))
      arrput (map->rows, row);
}

bool
rows_are_folded (const struct dwarf_unit *unit, const struct symbol *symbol)
{
  /* Two sequences end with it.  The ends come first at their address.  Newer
     mold leaves no second symbol to tell by.  */
  uint64_t end = symbol->address + symbol->size;
  size_t second = first_line_from (unit, end) + 1;
  struct source_row row;
  return second < unit->n_lines && !read_row (unit, second, &row)
         && row.address == end;
}

/* Whether MAP is of a clone that GCC made at the link, and so without the
   markers of its original.  A tiny function may show none either, so this also
   goes by the suffix.  */
static bool
has_lost_markers (const struct binary *binary, const struct source_map *map,
                  const struct symbol *symbol)
{
  for (ptrdiff_t i = 1; i < arrlen (map->rows); i++)
    if (shows_markers (binary, &map->rows[i], &map->rows[i - 1]))
      return false;
  return strchr (symbol->name, '.') != NULL;
}

void
read_rows (struct source_map *map, struct binary *binary,
           struct dwarf_unit *unit, const struct symbol *symbol)
{
  const struct symbol *cold = symbol->cold_part;
  if (cold && cold->address < symbol->address)
    read_part (map, binary, unit, cold);
  read_part (map, binary, unit, symbol);
  if (cold && cold->address > symbol->address)
    read_part (map, binary, unit, cold);
  map->has_markers
      = unit->has_markers && !has_lost_markers (binary, map, symbol);
}
