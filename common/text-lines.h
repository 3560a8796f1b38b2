/* The lines of a recording that is text.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_TEXT_LINES_H
#define AFDO_TEXT_LINES_H

#include "converter/input/stream.h"
#include "converter/input/text-words.h"

#define MAX_LINE_LENGTH ((size_t)1 << 20)

/* The largest count or period that a recording may state.  */
#define MAX_STATED_COUNT (UINT64_C (1) << 48)

/* Like a cursor, this keeps its first error, which the caller takes over.
   Zero all but STREAM to start.  */
struct text_lines
{
  struct stream *stream;
  uint64_t number; /* Of the last line returned.  */
  bool is_unended; /* That line has no end, so it may be cut short.  */
  char *text;      /* An stb array.  */
  struct error *error;
};

/* Return the next line, less the white space at its end.  Return null at the
   end or after an error.  */
char *text_lines_read (struct text_lines *lines);

/* Likewise for the next line that is no comment.  */
char *text_lines_next (struct text_lines *lines);

/* Record an error at line NUMBER, unless there is one already.  */
void text_lines_fail (struct text_lines *lines, uint64_t number,
                      const char *format, ...)
    __attribute__ ((format (printf, 3, 4)));

void text_lines_deinit (struct text_lines *lines);

/* Return whether the start of STREAM could be text.  */
bool text_detect (struct stream *stream);

#endif
