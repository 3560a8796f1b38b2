/* The JSON file that "afdo check" and "afdo report" read.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ANNOTATE_SUMMARY_FILE_H
#define AFDO_ANNOTATE_SUMMARY_FILE_H

#include <stdint.h>
#include <stdio.h>

/* What the compiler did or refused at LINE of SOURCE, in FUNCTION.  */
struct listed_decision
{
  const char *function, *function_source, *source;
  int line;
  const char *topic, *text;
  uint64_t count;
};

/* A zeroed one is empty.  */
struct summary_file
{
  struct json_t *matching; /* From unit_summary; null in a link.  */
  struct json_t *decisions;
};

void summary_file_add_decision (struct summary_file *file,
                                const struct listed_decision *decision);

/* Print FILE, and empty it.  */
void summary_file_write (struct summary_file *file, FILE *stream);

#endif
