/* The tables of a report, before they become text or HTML.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_TABLE_H
#define AFDO_REPORT_TABLE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* All arrays here are stb arrays, and own their texts.  */

enum cell_kind
{
  CELL_TEXT,
  CELL_NUMBER,
  CELL_COUNT,
  CELL_SHARE /* A percentage.  */
};

struct cell
{
  enum cell_kind kind;
  char *text;
  double share;
  /* What it leads to, if anything.  LINE is one of today's source.  */
  const struct known_function *function;
  const char *source;
  uint32_t line;
};

/* Sentences, and then rows.  Either may be missing.  */
struct table
{
  const char *id, *title;
  char **notes;
  const char **headings;
  struct cell *cells; /* Row by row.  */
  size_t max_rows, n_omitted;
};

/* Give TABLE the columns named after it.  */
#define TABLE_COLUMNS(table, ...)                                             \
  table_add_columns (table, (const char *const[]){ __VA_ARGS__, NULL })
void table_add_columns (struct table *table, const char *const *headings);

void table_add_note (struct table *table, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));

/* Return whether another row fits.  If not, count it as omitted.  */
bool table_has_room (struct table *table);

/* These add the next cell.  The result of the first lasts until another is
   added.  */
struct cell *table_add_cell (struct table *table, enum cell_kind kind,
                             const char *format, ...)
    __attribute__ ((format (printf, 3, 4)));
void table_add_count (struct table *table, uint64_t count);
void table_add_share (struct table *table, double percent);

/* Add LINE of SOURCE, which may be 0 and null.  */
void table_add_place (struct table *table, const char *source, uint32_t line);

/* Whether TABLE has neither notes nor rows.  */
bool table_is_empty (const struct table *table);

void table_print (FILE *stream, const struct table *table);

/* Release the stb array TABLES.  */
void tables_free (struct table *tables);

#endif
