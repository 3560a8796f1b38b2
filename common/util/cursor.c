/* Bounded reading of binary data.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/cursor.h"

#include "common/util/base.h"
#include "common/util/error.h"

#include <endian.h>
#include <stdarg.h>

void
cursor_fail (struct cursor *cur, const char *format, ...)
{
  if (cur->error)
    return;
  va_list arguments;
  va_start (arguments, format);
  AUTO_FREE char *cause = xvasprintf (format, arguments);
  va_end (arguments);
  cur->error = error_new ("%s: offset %#" PRIx64 ": %s", cur->file,
                          cur->base + cur->pos, cause);
}

const void *
cursor_take (struct cursor *cur, size_t size, const char *what)
{
  if (size > cur->size - cur->pos)
    cursor_fail (cur, "%s is cut short", what);
  if (cur->error)
    return NULL;
  cur->pos += size;
  return cur->data + cur->pos - size;
}

uint64_t
cursor_number (struct cursor *cur, size_t size, const char *what)
{
  uint64_t number = 0;
  const void *bytes = cursor_take (cur, size, what);
  if (bytes)
    memcpy (&number, bytes, size);
  return le64toh (number);
}
