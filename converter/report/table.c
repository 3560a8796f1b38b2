/* The tables of a report, and their form as text.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/table.h"

#include "common/util/base.h"

#include <stdarg.h>
#include <sys/param.h>

/* Longer cells push the rest of their row to the right.  */
#define MAX_COLUMN_WIDTH 40

void
table_add_columns (struct table *table, const char *const *headings)
{
  for (; *headings; headings++)
    arrput (table->headings, *headings);
}

void
table_add_note (struct table *table, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  AUTO_FREE char *text = xvasprintf (format, arguments);
  va_end (arguments);
  arrput (table->notes, printable (text));
}

bool
table_has_room (struct table *table)
{
  bool has_room = arrlenu (table->cells) < saturating_multiply (
                      table->max_rows, arrlenu (table->headings));
  table->n_omitted += !has_room;
  return has_room;
}

struct cell *
table_add_cell (struct table *table, enum cell_kind kind, const char *format,
                ...)
{
  va_list arguments;
  va_start (arguments, format);
  AUTO_FREE char *text = xvasprintf (format, arguments);
  va_end (arguments);
  arrput (table->cells, ((struct cell){ kind, .text = printable (text) }));
  return &arrlast (table->cells);
}

void
table_add_count (struct table *table, uint64_t count)
{
  table_add_cell (table, CELL_COUNT, "%" PRIu64, count);
}

void
table_add_share (struct table *table, double percent)
{
  table_add_cell (table, CELL_SHARE, "%.2f%%", percent)->share = percent;
}

void
table_add_place (struct table *table, const char *source, uint32_t line)
{
  const char *name = source ? lbasename (source) : "";
  struct cell *cell
      = source && line
            ? table_add_cell (table, CELL_TEXT, "%s:%" PRIu32, name, line)
            : table_add_cell (table, CELL_TEXT, "%s", name);
  cell->source = source;
  cell->line = line;
}

bool
table_is_empty (const struct table *table)
{
  return !table->notes && !table->cells;
}

/* Return the width of each column, negative for those of text.  */
static int *
measure_columns (const struct table *table)
{
  size_t n = arrlenu (table->headings);
  int *widths = XNEWVEC (int, n);
  for (size_t column = 0; column < n; column++)
    {
      size_t width = strlen (table->headings[column]);
      for (size_t i = column; i < arrlenu (table->cells); i += n)
        width = MAX (width, strlen (table->cells[i].text));
      widths[column] = (int)MIN (width, MAX_COLUMN_WIDTH);
      if (table->cells[column].kind == CELL_TEXT)
        widths[column] = -widths[column];
    }
  return widths;
}

/* Print a row of the N TEXTS, with no blank at its end.  */
static void
print_row (FILE *stream, const char *const *texts, const int *widths, size_t n)
{
  while (n > 0 && !*texts[n - 1])
    n--;
  for (size_t i = 0; i < n; i++)
    fprintf (stream, "  %*s", i + 1 == n ? MAX (widths[i], 0) : widths[i],
             texts[i]);
  putc ('\n', stream);
}

static void
print_table (FILE *stream, const struct table *table)
{
  size_t n = arrlenu (table->headings);
  AUTO_FREE int *widths = measure_columns (table);
  AUTO_ARRAY const char **texts = NULL;
  ARRAY_FOR_EACH (cell, table->cells)
    arrput (texts, cell->text);
  print_row (stream, table->headings, widths, n);
  for (size_t first = 0; first < arrlenu (texts); first += n)
    print_row (stream, texts + first, widths, n);
  if (table->n_omitted)
    fprintf (stream, "  ... and %zu more\n", table->n_omitted);
}

void
table_print (FILE *stream, const struct table *table)
{
  if (table_is_empty (table))
    return;
  fprintf (stream, "\n%s\n", table->title);
  ARRAY_FOR_EACH (note, table->notes)
    fprintf (stream, "  %s\n", *note);
  if (table->cells)
    print_table (stream, table);
}

static void
table_deinit (struct table *table)
{
  ARRAY_FREE_ALL (table->notes);
  arrfree (table->headings);
  ARRAY_FOR_EACH (cell, table->cells)
    free (cell->text);
  arrfree (table->cells);
}

void
tables_free (struct table *tables)
{
  ARRAY_FOR_EACH (table, tables)
    table_deinit (table);
  arrfree (tables);
}
