/* The parts of the web page, and what they share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_HTML_HTML_H
#define AFDO_REPORT_HTML_HTML_H

#include "converter/report/report.h"

struct page
{
  FILE *stream;
  const struct report *report;
  /* Each struct heat_file by its path, and by its base name if that is its
     own; a name that several have leads to PAGE.  */
  struct map files;
};

/* Write TEXT so that it stays text, in an element or in a quoted value.  */
void html_text (const struct page *page, const char *text);

/* Likewise for NAME, demangled.  */
void html_name (const struct page *page, const char *name,
                bool with_parameters);

/* Write COUNT with its digits in groups.  */
void html_count (const struct page *page, uint64_t count);

/* Write an href attribute that leads to FUNCTION, unless that is null.  */
void html_link_to_function (const struct page *page,
                            const struct known_function *function);

/* Likewise to the first line that ran from LINE of SOURCE on, if the page
   shows one.  */
void html_link_to_source (const struct page *page, const char *source,
                          uint32_t line);

/* What stands between these in a closed <details> is mere text to a browser
   that runs scripts, until ours needs it.  So a large page opens quickly.  */
#define DEFERRED_BEGIN "<noscript>"
#define DEFERRED_END "</noscript>"

/* These write no heading.  */
void html_table (const struct page *page, const struct table *table);
void html_icicle (const struct page *page);
void html_functions (const struct page *page);
void html_sources (const struct page *page);

#endif
