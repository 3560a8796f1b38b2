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
html_link_to_source (const struct page *page, const struct instance *instance)
{
  const char *source = instance->id.source;
  const struct heat_file *file
      = source ? map_find_string (&page->files, source) : NULL;
  uint32_t first
      = file ? heat_definition_line (page->annotation->heat, &instance->id)
             : 0;
  if (!first)
    return;
  ARRAY_FOR_EACH (line, file->lines.items)
    if (line->count && (uint32_t)line->at.line >= first)
      {
        fprintf (page->stream, " href='#f%td-%" PRId32 "'",
                 file - page->annotation->heat->files, line->at.line);
        return;
      }
}
