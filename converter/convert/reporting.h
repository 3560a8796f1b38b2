/* Gathering what a report is made from.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONVERT_REPORTING_H
#define AFDO_CONVERT_REPORTING_H

#include "converter/convert/targets.h"
#include "converter/report/report.h"

/* The arrays are stb arrays.  */
struct report_request
{
  const char *path;
  const char *function; /* The only one whose source is wanted, or null.  */
  const char *html;     /* A directory, or null for text.  */
  const char *color;    /* "always", "never" or "auto".  */
  const char *baseline; /* An older profile, or null.  */
  const char **summaries, **recordings, **binaries;
  struct debug_search search;
  struct excerpt_options excerpts;
};

/* The options that "afdo annotate" and "afdo report" share, as a child parser
   whose input is a struct report_request.  */
extern const struct argp report_argp;

bool report_wants_color (const struct report_request *request);

/* A report, and the binaries that it refers to.  */
struct loaded_report
{
  struct report report;
  struct targets targets;
};

struct error *loaded_report_init (struct loaded_report *loaded,
                                  const struct report_request *request);
void loaded_report_deinit (struct loaded_report *loaded);

#endif
