/* Source with its counts, on a terminal and as a web page.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_ANNOTATE_H
#define AFDO_REPORT_ANNOTATE_H

#include "converter/report/excerpt.h"
#include "converter/report/matching.h"
#include "converter/report/ranking.h"

struct annotation
{
  const char *title;
  const struct ranking *ranking;
  const struct heat *heat;
  const struct excerpt_options *excerpts;
  const struct matching *matching; /* It may have read no summary.  */
};

/* Print the source of each file, in colour if COLOR.  */
void annotate_text (FILE *stream, const struct annotation *annotation,
                    bool color);

/* Write DIRECTORY/index.html, a page that needs no other file and no script,
   and create DIRECTORY if need be.  */
struct error *annotate_html (const char *directory,
                             const struct annotation *annotation);

#endif
