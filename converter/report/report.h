/* One report of a profile and of what goes with it, in text and as a web page.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_REPORT_H
#define AFDO_REPORT_REPORT_H

#include "converter/report/comparison.h"
#include "converter/report/excerpt.h"
#include "converter/report/function-index.h"
#include "converter/report/matching.h"
#include "converter/report/prospects.h"

/* A part that was not asked for is zeroed.  */
struct report
{
  const char *title;
  const struct excerpt_options *excerpts;
  struct profile profile;
  struct ranking ranking;
  struct heat heat;
  struct function_index index;
  struct matching matching;
  struct comparison comparison;

  /* From recordings.  */
  struct time_use time;
  struct prospects prospects;
  struct block_counts **counts; /* An stb array, with one for each binary.  */
};

void report_deinit (struct report *report);

/* Return the tables on the whole of REPORT as an stb array, with at most
   MAX_ROWS in each table, but MAX_FUNCTIONS in that of the functions.  */
struct table *report_tables (const struct report *report, size_t max_rows,
                             size_t max_functions);

/* Likewise for those on one FUNCTION.  */
struct table *function_tables (const struct report *report,
                               const struct known_function *function,
                               size_t max_rows);

/* Return a sentence on the share of FUNCTION, which the caller frees.  */
char *function_summary (const struct report *report,
                        const struct known_function *function);

/* Print the overview, with TOP rows in each table.  */
void report_print (FILE *stream, const struct report *report, size_t top);

/* Print all about the stb array FUNCTIONS.  */
void report_print_functions (FILE *stream, const struct report *report,
                             const struct known_function *const *functions,
                             size_t top, bool color);

/* Print the source of each file, in colour if COLOR.  */
void annotate_text (FILE *stream, const struct report *report, bool color);

/* Write DIRECTORY/index.html, a page that needs no other file, and create
   DIRECTORY if need be.  */
struct error *report_write_html (const char *directory,
                                 const struct report *report);

#endif
