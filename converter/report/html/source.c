/* Source with its counts, in the web page.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/html/html.h"

#include "common/util/base.h"
#include "converter/util/display.h"

/* Further files start closed, so that the page opens quickly.  */
#define MAX_OPEN_ROWS 2000

static void
write_targets (const struct page *page, const struct line *line)
{
  fputs ("<small>", page->stream);
  ARRAY_FOR_EACH (target, line->targets)
    {
      fputs (target == line->targets ? "&rarr; " : ", ", page->stream);
      html_name (page, target->name, false);
      putc (' ', page->stream);
      html_count (page, target->count);
      if (target->is_guessed)
        fputs (" (guessed)", page->stream);
    }
  fputs ("</small>", page->stream);
}

static void
write_row (const struct page *page, size_t file_index,
           const struct excerpt_row *row)
{
  FILE *stream = page->stream;
  if (row->after_gap)
    fputs ("<tr class=gap><td colspan=3>&nbsp;\n", stream);
  if (row->line)
    {
      fprintf (stream, "<tr id=f%zu-%" PRId32 " class=h%u><td>", file_index,
               row->number,
               heat_level (&page->report->heat, row->line->count));
      if (row->line->margin)
        putc ('~', stream);
      html_count (page, row->line->count);
    }
  else
    fputs ("<tr><td>", stream);
  fprintf (stream, "<td>%" PRId32 "<td>", row->number);
  html_text (page, row->text);
  if (row->line && row->line->targets)
    write_targets (page, row->line);
  if (row->values)
    fprintf (stream, "<small>%s</small>", row->values);
  fputs ("</tr>\n", stream);
}

/* *N_ROWS counts the rows of all files so far.  */
static void
write_file (const struct page *page, size_t index, size_t *n_rows)
{
  const struct heat *heat = &page->report->heat;
  const struct heat_file *file = &heat->files[index];
  SCOPED (excerpt) excerpt;
  excerpt_init (&excerpt, file, page->report->excerpts);

  bool is_open = *n_rows + arrlenu (excerpt.rows) <= MAX_OPEN_ROWS;
  fprintf (page->stream, "<details id=f%zu%s><summary>", index,
           is_open ? " open" : "");
  *n_rows += arrlenu (excerpt.rows);
  html_text (page, file->path);
  const struct line *hottest = file->lines.items;
  ARRAY_FOR_EACH (line, file->lines.items)
    if (line->count > hottest->count)
      hottest = line;
  fprintf (page->stream,
           " <small>%.2f%%, <a href='#f%zu-%" PRId32
           "'>hottest line</a></small></summary>\n",
           percentage (file->weight, heat->weight), index, hottest->at.line);
  if (!is_open)
    fputs (DEFERRED_BEGIN, page->stream);
  if (excerpt.problem)
    fprintf (page->stream, "<p class=note>Note: %s.</p>\n", excerpt.problem);
  fputs ("<div class=source><table>\n", page->stream);
  ARRAY_FOR_EACH (row, excerpt.rows)
    write_row (page, index, row);
  fprintf (page->stream, "</table></div>%s</details>\n",
           is_open ? "" : DEFERRED_END);
}

void
html_sources (const struct page *page)
{
  const struct heat *heat = &page->report->heat;
  for (size_t next = 0; next < arrlenu (heat->edited);)
    {
      AUTO_FREE char *note = heat_describe_edits (heat, &next);
      fputs ("<p class=note>Note: ", page->stream);
      html_text (page, note);
      fputs (".</p>\n", page->stream);
    }
  if (heat->files || !heat->edited)
    fprintf (page->stream, "<p class=note>%s</p>\n",
             heat->files ? "How often each line ran, over all its inlined "
                           "copies, what it called, and its values."
                         : "The profile does not say where its functions are "
                           "defined.");
  size_t n_rows = 0;
  for (size_t i = 0; i < arrlenu (heat->files); i++)
    write_file (page, i, &n_rows);
}
