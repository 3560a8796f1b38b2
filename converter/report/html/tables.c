/* The tables of the web page, and the details of each function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/html/html.h"

#include "common/util/base.h"
#include "converter/report/machine-code.h"
#include "converter/util/display.h"

/* These keep the page of a large program quick to open.  The hottest functions
   come first.  */
#define MAX_DETAIL_ROWS 50
#define MAX_CODE_LINES 50000

static void
write_cell (const struct page *page, const struct cell *cell)
{
  FILE *stream = page->stream;
  if (cell->kind == CELL_SHARE)
    fprintf (stream, "<td class=bar style='--share:%.1f%%'>", cell->share);
  else
    fputs (cell->kind == CELL_TEXT ? "<td class=name>" : "<td>", stream);
  bool is_link = cell->function || cell->source;
  if (is_link)
    {
      fputs ("<a", stream);
      html_link_to_function (page, cell->function);
      html_link_to_source (page, cell->source, cell->line);
      putc ('>', stream);
    }
  if (cell->kind == CELL_COUNT)
    html_count (page, strtoull (cell->text, NULL, 10));
  else
    html_text (page, cell->text);
  if (is_link)
    fputs ("</a>", stream);
}

void
html_table (const struct page *page, const struct table *table)
{
  FILE *stream = page->stream;
  ARRAY_FOR_EACH (note, table->notes)
    {
      fputs ("<p>", stream);
      html_text (page, *note);
      fputs ("</p>\n", stream);
    }
  size_t n = arrlenu (table->headings);
  if (!n || !table->cells)
    return;
  fputs ("<div class=scroll><table><thead><tr>", stream);
  for (size_t i = 0; i < n; i++)
    fprintf (stream, "<th%s>%s",
             table->cells[i].kind == CELL_TEXT ? " class=name" : "",
             table->headings[i]);
  fputs ("<tbody>", stream);
  ARRAY_FOR_EACH (cell, table->cells)
    {
      if ((cell - table->cells) % n == 0)
        fputs ("\n<tr>", stream);
      write_cell (page, cell);
    }
  fputs ("</table></div>\n", stream);
  if (table->n_omitted)
    fprintf (stream, "<p class=note>%zu more are not listed.</p>\n",
             table->n_omitted);
}

/* Write the machine code of FUNCTION, and return the number of its lines.  */
static size_t
write_machine_code (const struct page *page,
                    const struct known_function *function)
{
  SCOPED (machine_code) code;
  machine_code_init (&code, function, &page->report->time);
  fputs ("<h4>Machine code, as recorded</h4><div class=source>"
         "<pre class=h0>" MACHINE_CODE_HEADING "\n",
         page->stream);
  unsigned level = 0;
  ARRAY_FOR_EACH (line, code.lines)
    {
      unsigned own = heat_level (&page->report->heat, line->executions);
      if (own != level)
        fprintf (page->stream, "</pre><pre class=h%u>", level = own);
      html_text (page, line->text);
      putc ('\n', page->stream);
    }
  fputs ("</pre></div>\n", page->stream);
  return arrlenu (code.lines);
}

static void
write_function_heading (const struct page *page,
                        const struct known_function *function)
{
  FILE *stream = page->stream;
  AUTO_FREE char *summary = function_summary (page->report, function);
  fprintf (stream, "<details id=n%zu><summary>", function->number);
  html_name (page, function->name, true);
  fprintf (stream, " <small>%s", summary);
  if (function->source)
    {
      fputs (", <a", stream);
      html_link_to_source (page, function->source, function->line);
      putc ('>', stream);
      html_text (page, lbasename (function->source));
      fputs ("</a>", stream);
    }
  fputs ("</small></summary>" DEFERRED_BEGIN "\n", stream);
}

void
html_functions (const struct page *page)
{
  size_t n_code_lines = 0;
  fputs ("<div class=list>\n", page->stream);
  ARRAY_FOR_EACH (item, page->report->index.functions)
    {
      const struct known_function *function = *item;
      write_function_heading (page, function);
      struct table *tables
          = function_tables (page->report, function, MAX_DETAIL_ROWS);
      ARRAY_FOR_EACH (table, tables)
        if (!table_is_empty (table))
          {
            fprintf (page->stream, "<h4>%s</h4>", table->title);
            html_table (page, table);
          }
      tables_free (tables);
      if (function->code && n_code_lines < MAX_CODE_LINES)
        n_code_lines += write_machine_code (page, function);
      else if (function->code)
        fputs ("<p class=note>'afdo report --function' has its machine "
               "code.</p>\n",
               page->stream);
      fputs (DEFERRED_END "</details>\n", page->stream);
    }
  fputs ("</div>\n", page->stream);
}
