/* The web page as a whole.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/html/html.h"

#include "common/profile/provenance.h"
#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/report/html/assets.h"
#include "converter/report/show.h"
#include "converter/util/output.h"

#include <errno.h>
#include <sys/stat.h>

#define MAX_TABLE_ROWS 500
#define MAX_FUNCTION_ROWS 2000
#define MAX_ORIGINS 10

/* The parts of the page that are no tables.  */
static const struct
{
  const char *id, *title;
  void (*write) (const struct page *);
} views[] = {
  { "contexts", "Inline contexts", html_icicle },
  { "details", "Each function", html_functions },
  { "source", "Source", html_sources },
};

static void
write_provenance (const struct page *page)
{
  const struct report *report = page->report;
  AUTO_FREE char *evidence = describe_evidence (&report->profile);
  fprintf (
      page->stream,
      "<p class=note>Profile %" PRI_PROFILE_ID ", from %s.  Functions with "
      "samples: %zu of %zu.  Counts are estimates of real executions.</p>\n",
      profile_id (&report->profile), evidence, report->ranking.n_sampled,
      arrlenu (report->ranking.functions));
  const struct profile_origin *origins = report->profile.origins;
  for (size_t i = 0; i < arrlenu (origins) && i < MAX_ORIGINS; i++)
    {
      AUTO_FREE char *text = origin_describe (&origins[i]);
      fputs ("<p class=note>Origin: ", page->stream);
      html_text (page, text);
      fputs ("</p>\n", page->stream);
    }
}

/* The policy lets no script run but ours.  */
static void
write_head (const struct page *page)
{
  fputs ("<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
         "<meta http-equiv=Content-Security-Policy\n"
         "  content=\"default-src 'none'; style-src 'unsafe-inline'; "
         "script-src 'sha256-" PAGE_SCRIPT_HASH "'\">\n"
         "<meta name=viewport content='width=device-width'>\n<title>",
         page->stream);
  html_text (page, page->report->title);
  fputs ("</title>\n<style>\n" PAGE_STYLE "</style>\n<h1>", page->stream);
  html_text (page, page->report->title);
  fputs ("</h1>\n", page->stream);
  write_provenance (page);
}

static void
write_navigation (FILE *stream, const struct table *tables)
{
  fputs ("<nav>\n<input type=search placeholder=Search aria-label=Search "
         "hidden>\n",
         stream);
  ARRAY_FOR_EACH (table, tables)
    if (!table_is_empty (table))
      fprintf (stream, "<a href='#%s'>%s</a>\n", table->id, table->title);
  for (size_t i = 0; i < ARRAY_SIZE (views); i++)
    fprintf (stream, "<a href='#%s'>%s</a>\n", views[i].id, views[i].title);
  fputs ("</nav>\n", stream);
}

static void
write_page (const struct page *page)
{
  FILE *stream = page->stream;
  struct table *tables
      = report_tables (page->report, MAX_TABLE_ROWS, MAX_FUNCTION_ROWS);
  write_head (page);
  write_navigation (stream, tables);
  ARRAY_FOR_EACH (table, tables)
    if (!table_is_empty (table))
      {
        fprintf (stream, "<h2 id=%s>%s</h2>\n", table->id, table->title);
        html_table (page, table);
      }
  tables_free (tables);
  for (size_t i = 0; i < ARRAY_SIZE (views); i++)
    {
      fprintf (stream, "<h2 id=%s>%s</h2>\n", views[i].id, views[i].title);
      views[i].write (page);
    }
  fputs ("<script>" PAGE_SCRIPT "</script>\n</html>\n", stream);
}

static void
index_files (struct page *page)
{
  ARRAY_FOR_EACH (file, page->report->heat.files)
    {
      void **slot = map_slot_string (&page->files, lbasename (file->path));
      *slot = *slot ? (void *)page : file;
    }
  ARRAY_FOR_EACH (file, page->report->heat.files)
    *map_slot_string (&page->files, file->path) = file;
}

struct error *
report_write_html (const char *directory, const struct report *report)
{
  if (mkdir (directory, ACCESSPERMS) != 0 && errno != EEXIST)
    return error_from_errno (directory, "create the directory");
  AUTO_FREE char *path = concat (directory, "/index.html", NULL);
  SCOPED (output) output;
  struct error *err = output_init (&output, path);
  if (err)
    return err;

  struct page page = { .stream = output.stream, .report = report };
  index_files (&page);
  write_page (&page);
  map_deinit (&page.files);
  return output_commit (&output);
}
