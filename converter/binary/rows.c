/* The rows of the line table that belong to one function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/rows.h"

/* Fill in *ROW, but for its file, from line number INDEX of UNIT.  Return
   false if that only ends a sequence.  */
static bool
read_row (const struct unit *unit, size_t index, struct source_row *row)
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

/* Without statement markers, GCC writes a row that is no statement only to
   change the discriminator.  */
static bool
has_markers (const struct unit *unit)
{
  struct source_row row, previous = { 0 };
  for (size_t i = 0; i < unit->n_lines; i++)
    if (read_row (unit, i, &row))
      {
        if (!row.is_statement
            && (row.line != previous.line || row.column != previous.column))
          return true;
        previous = row;
      }
  return false;
}

static void
read_line_table (struct unit *unit)
{
  if (unit->has_lines)
    return;
  unit->has_lines = true;
  if (dwarf_getsrclines (&unit->top, &unit->lines, &unit->n_lines) != 0)
    unit->n_lines = 0;
  unit->has_markers = unit->compiler && has_markers (unit);
}

/* Return the index of the first line of UNIT at or after ADDRESS.  libdw sorts
   them by address, and keeps the order of those that share one.  */
static size_t
first_line_from (const struct unit *unit, uint64_t address)
{
  size_t low = 0, high = unit->n_lines;
  while (low < high)
    {
      size_t middle = low + (high - low) / 2;
      Dwarf_Addr at;
      dwarf_lineaddr (dwarf_onesrcline (unit->lines, middle), &at);
      if (at < address)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static void
read_part (struct source_map *map, struct binary *binary, struct unit *unit,
           const struct symbol *part)
{
  size_t end = first_line_from (unit, part->address + part->size);
  const char *last_name = NULL;
  struct source_row row = { 0 };
  for (size_t i = first_line_from (unit, part->address); i < end; i++)
    if (read_row (unit, i, &row))
      {
        const char *name
            = dwarf_linesrc (dwarf_onesrcline (unit->lines, i), NULL, NULL);
        if (name != last_name)
          row.file = unit_file_name (binary, &unit->top, name);
        last_name = name;
        if (row.file)
          arrput (map->rows, row);
      }
}

void
read_rows (struct source_map *map, struct binary *binary, struct unit *unit,
           const struct symbol *symbol)
{
  read_line_table (unit);
  map->has_markers = unit->has_markers;
  const struct symbol *cold = symbol->cold_part;
  if (cold && cold->address < symbol->address)
    read_part (map, binary, unit, cold);
  read_part (map, binary, unit, symbol);
  if (cold && cold->address > symbol->address)
    read_part (map, binary, unit, cold);
}
