/* The web page as a whole.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/html/html.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/report/show.h"
#include "converter/util/output.h"

#include <errno.h>
#include <sys/stat.h>

static void
write_head (const struct page *page)
{
  const struct ranking *ranking = page->annotation->ranking;
  fputs ("<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
         "<meta http-equiv=Content-Security-Policy\n"
         "  content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
         "<meta name=viewport content='width=device-width'>\n<title>",
         page->stream);
  html_text (page, page->annotation->title);
  fputs ("</title>\n", page->stream);
  html_style (page);
  fputs ("<h1>", page->stream);
  html_text (page, page->annotation->title);
  AUTO_FREE char *evidence = describe_evidence (ranking->profile);
  fprintf (page->stream,
           "</h1>\n<p class=note>From %s.  Functions with samples: %zu of "
           "%zu.  Counts are estimates of real executions.</p>\n",
           evidence, ranking->n_sampled, arrlenu (ranking->functions));
}

static void
write_page (const struct page *page)
{
  const struct
  {
    const char *id, *title;
    void (*write) (const struct page *);
  } sections[] = {
    { "contexts", "Inline contexts", html_icicle },
    { "functions", "Hottest functions", html_functions },
    { "callers", "Calling contexts",
      page->annotation->ranking->contexts.items ? html_contexts : NULL },
    { "matching", "What matched",
      page->annotation->matching->n_units ? html_matching : NULL },
    { "calls", "Call targets", html_calls },
    { "source", "Source", html_sources },
  };
  write_head (page);
  fputs ("<nav>\n", page->stream);
  for (size_t i = 0; i < ARRAY_SIZE (sections); i++)
    if (sections[i].write)
      fprintf (page->stream, "<a href='#%s'>%s</a>\n", sections[i].id,
               sections[i].title);
  fputs ("</nav>\n", page->stream);
  for (size_t i = 0; i < ARRAY_SIZE (sections); i++)
    if (sections[i].write)
      {
        fprintf (page->stream, "<h2 id=%s>%s</h2>\n", sections[i].id,
                 sections[i].title);
        sections[i].write (page);
      }
  fputs ("</html>\n", page->stream);
}

struct error *
annotate_html (const char *directory, const struct annotation *annotation)
{
  if (mkdir (directory, ACCESSPERMS) != 0 && errno != EEXIST)
    return error_from_errno (directory, "create the directory");
  AUTO_FREE char *path = concat (directory, "/index.html", NULL);
  SCOPED (output) output;
  struct error *err = output_init (&output, path);
  if (err)
    return err;

  struct page page = { .stream = output.stream, .annotation = annotation };
  ARRAY_FOR_EACH (file, annotation->heat->files)
    *map_slot_string (&page.files, file->path) = file;
  write_page (&page);
  map_deinit (&page.files);
  return output_commit (&output);
}
