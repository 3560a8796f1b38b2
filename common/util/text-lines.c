/* Reading text line by line.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/text-lines.h"

#include "common/util/base.h"
#include "common/util/error.h"

#include <libiberty/safe-ctype.h>
#include <stdarg.h>
#include <sys/param.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define READ_SIZE ((size_t)64 << 10)

static size_t
read_cursor (void *source, char *to, size_t size)
{
  struct cursor *cur = source;
  size = MIN (size, cur->size - cur->pos);
  if (size)
    memcpy (to, cursor_take (cur, size, "text"), size);
  return size;
}

struct text_lines
text_lines_of_cursor (struct cursor *cur)
{
  return (struct text_lines){ cur->file, read_cursor, cur,
                              .max_length = SIZE_MAX };
}

void
text_lines_fail (struct text_lines *lines, uint64_t number, const char *format,
                 ...)
{
  if (lines->error)
    return;
  va_list arguments;
  va_start (arguments, format);
  AUTO_FREE char *cause = xvasprintf (format, arguments);
  va_end (arguments);
  lines->error
      = error_new ("%s: line %" PRIu64 ": %s", lines->name, number, cause);
}

void
text_lines_deinit (struct text_lines *lines)
{
  free (lines->buffer);
}

char *
text_trim_line (char *line)
{
  for (char *end = line + strlen (line); end > line && ISSPACE (end[-1]);)
    *--end = '\0';
  return starts_with (line, BYTE_ORDER_MARK) ? line + strlen (BYTE_ORDER_MARK)
                                             : line;
}

/* Add to the unread text.  Return false if there is no more.  */
static bool
read_more (struct text_lines *lines)
{
  size_t kept = lines->end - lines->next, room = MAX (kept, READ_SIZE);
  if (kept)
    memmove (lines->buffer, lines->buffer + lines->next, kept);
  lines->buffer = xrealloc (lines->buffer, kept + room + 1);
  lines->next = 0;
  lines->end = kept + lines->read (lines->source, lines->buffer + kept, room);
  lines->buffer[lines->end] = '\0';
  return lines->end > kept;
}

/* Return the length of the next line.  Read until its end is there too, and
   the byte after, which may be the second of a CRLF.  */
static size_t
find_line_end (struct text_lines *lines)
{
  size_t length = 0;
  do
    if (lines->buffer)
      length = strcspn (lines->buffer + lines->next, "\r\n");
  while (lines->next + length + 1 >= lines->end && length <= lines->max_length
         && read_more (lines));
  return length;
}

char *
text_lines_read (struct text_lines *lines)
{
  size_t length = find_line_end (lines);
  if (lines->next == lines->end)
    return NULL;
  char *line = lines->buffer + lines->next, *end = line + length;
  lines->number++;
  lines->is_unended = lines->next + length == lines->end;
  if (length > lines->max_length)
    text_lines_fail (lines, lines->number,
                     "longer than the limit of %zu MiB; check that it is the "
                     "right file",
                     lines->max_length >> 20);
  else if (!*end && !lines->is_unended)
    text_lines_fail (lines, lines->number,
                     "it holds a null byte; the file is damaged, so copy or "
                     "write it again");
  if (lines->error)
    return NULL;
  lines->next += length + !lines->is_unended + starts_with (end, "\r\n");
  *end = '\0';
  return text_trim_line (line);
}

static bool
is_comment (const char *line)
{
  const char *start = line + strspn (line, " \t");
  return *start == '#' || *start == ';' || starts_with (start, "//");
}

char *
text_lines_next (struct text_lines *lines)
{
  char *line;
  do
    line = text_lines_read (lines);
  while (line && is_comment (line));
  return line;
}
