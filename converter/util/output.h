/* Output files that appear whole or not at all.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_OUTPUT_H
#define AFDO_UTIL_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/* STREAM goes to a temporary file beside PATH.  "-", /dev/fd/N, devices
   and pipes are written directly.  However we end, that file is removed.  */
struct output
{
  FILE *stream;
  char *path, *temporary;
  struct cleanup *cleanup;
};

/* No output is an ELF file, so it is an error if PATH is one.  */
struct error *output_init (struct output *output, const char *path);

/* Whether the paths FIRST and SECOND lead to one file, existing or not.  */
bool outputs_collide (const char *first, const char *second);

/* Check that all was written so far.  */
struct error *output_flush (struct output *output);

/* Likewise, and give the file its name.  */
struct error *output_commit (struct output *output);

/* Discard the file, unless it was committed.  */
void output_deinit (struct output *output);

/* Copy the file FROM to TO, with its mode and times.  */
struct error *output_copy (const char *from, const char *to);

/* Create the directories that lead to PATH, as far as that can be done.  */
void output_make_directories (const char *path);

/* Return the errno that keeps the file PATH from growing, or 0.  This finds
   the cause of a failed write that was not reported.  */
int output_why_full (const char *path);

#endif
