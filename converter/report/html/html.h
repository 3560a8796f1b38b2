/* The parts of the web page, and what they share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_HTML_HTML_H
#define AFDO_REPORT_HTML_HTML_H

#include "converter/report/annotate.h"

struct page
{
  FILE *stream;
  const struct annotation *annotation;
  struct map files; /* Each struct heat_file, by its path.  */
};

/* Write TEXT so that it stays text, in an element or in a quoted value.  */
void html_text (const struct page *page, const char *text);

/* Likewise for NAME, demangled.  */
void html_name (const struct page *page, const char *name,
                bool with_parameters);

/* Write COUNT with its digits in groups.  */
void html_count (const struct page *page, uint64_t count);

/* Write an href attribute that leads to the first line of INSTANCE that ran,
   if the page shows its source.  */
void html_link_to_source (const struct page *page,
                          const struct instance *instance);

void html_style (const struct page *page);

/* The sections, each without its heading.  */
void html_icicle (const struct page *page);
void html_functions (const struct page *page);
void html_contexts (const struct page *page);
void html_matching (const struct page *page);
void html_calls (const struct page *page);
void html_sources (const struct page *page);

#endif
