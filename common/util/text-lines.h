/* Reading text line by line.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_TEXT_LINES_H
#define AFDO_UTIL_TEXT_LINES_H

#include "common/util/cursor.h"

#include <stdbool.h>

/* A line ends with LF, CRLF or CR.  Like a cursor, this keeps its first error,
   which the caller takes over.  */
struct text_lines
{
  const char *name; /* Of the file, for messages.  */
  /* Copies at most SIZE bytes from SOURCE, and returns how many.  */
  size_t (*read) (void *source, char *to, size_t size);
  void *source;
  size_t max_length;

  uint64_t number; /* Of the last line returned.  */
  bool is_unended; /* That line has no end, so it may be cut short.  */
  char *buffer;    /* The unread text is from NEXT to END, which is a null.  */
  size_t next, end;
  struct error *error;
};

/* Return the lines of what is left in CUR, which must outlive them.  */
struct text_lines text_lines_of_cursor (struct cursor *cur);

/* Return the next line, trimmed as by text_trim_line, or null at the end or
   after an error.  The caller may change it.  */
char *text_lines_read (struct text_lines *lines);

/* Likewise for the next line that is no comment.  */
char *text_lines_next (struct text_lines *lines);

/* Record an error at line NUMBER, unless there is one already.  */
void text_lines_fail (struct text_lines *lines, uint64_t number,
                      const char *format, ...)
    __attribute__ ((format (printf, 3, 4)));

void text_lines_deinit (struct text_lines *lines);

/* Cut the white space off the end of LINE, and return what follows the byte
   order mark that an editor may have put at its start.  */
char *text_trim_line (char *line);

#endif
