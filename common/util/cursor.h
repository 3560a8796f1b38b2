/* Bounded reading of binary data.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_CURSOR_H
#define AFDO_UTIL_CURSOR_H

#include <stddef.h>
#include <stdint.h>

/* A cursor keeps its first error, and reads give zero after it, so a parser
   reads a whole record and checks once.  The caller takes over ERROR.  */
struct cursor
{
  const char *file; /* For messages.  */
  uint64_t base;    /* The offset of DATA in FILE.  */
  const unsigned char *data;
  size_t size, pos;
  struct error *error;
};

/* Record an error at the current offset, unless there is one already.  */
void cursor_fail (struct cursor *cur, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));

/* Return the next SIZE bytes, or null if the field WHAT is cut short.  */
const void *cursor_take (struct cursor *cur, size_t size, const char *what);

/* Return the next little-endian number of SIZE bytes, at most 8.  */
uint64_t cursor_number (struct cursor *cur, size_t size, const char *what);

#endif
