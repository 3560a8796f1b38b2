/* Users' text, numbers and links in the web page.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/html/html.h"

#include "common/util/base.h"
#include "common/util/utf8.h"
#include "converter/util/display.h"

#include <libiberty/safe-ctype.h>

void
html_text (const struct page *page, const char *text)
{
  AUTO_FREE char *valid = valid_utf8 (text);
  for (const char *c = valid; *c; c++)
    if (strchr ("<>&\"'", *c))
      fprintf (page->stream, "&#%d;", *c);
    else
      putc (ISCNTRL (*c) ? '?' : *c, page->stream);
}

void
html_name (const struct page *page, const char *name, bool with_parameters)
{
  AUTO_FREE char *shown = display_name (name, with_parameters);
  html_text (page, shown);
}

/* The gaps are empty elements, so that a count can be searched and copied.  */
void
html_count (const struct page *page, uint64_t count)
{
  if (count >= 1000)
    html_count (page, count / 1000);
  fprintf (page->stream, count >= 1000 ? "<i></i>%03d" : "%d",
           (int)(count % 1000));
}

void
html_link_to_function (const struct page *page,
                       const struct known_function *function)
{
  if (function)
    fprintf (page->stream, " href='#n%zu'", function->number);
}

void
html_link_to_source (const struct page *page, const char *source,
                     uint32_t line)
{
  if (!source || !line)
    return;
  const struct heat_file *file = map_find_string (&page->files, source);
  if (!file)
    file = map_find_string (&page->files, lbasename (source));
  if (!file || (const void *)file == page)
    return;
  const struct line *lines = file->lines.items;
  size_t n = arrlenu (lines);
  size_t index = PARTITION_POINT (i, n, (uint32_t)lines[i].at.line < line);
  while (index < n && !lines[index].count)
    index++;
  if (index < n)
    fprintf (page->stream, " href='#f%td-%" PRId32 "'",
             file - page->report->heat.files, lines[index].at.line);
}
