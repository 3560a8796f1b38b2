/* The lines of a recording that is text.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/text-lines.h"

#include "common/base.h"
#include "common/error.h"

#include <libiberty/safe-ctype.h>
#include <stdarg.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define USUAL_LINE_LENGTH 4096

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
  lines->error = error_new ("%s: line %" PRIu64 ": %s", lines->stream->name,
                            number, cause);
}

void
text_lines_deinit (struct text_lines *lines)
{
  arrfree (lines->text);
}

/* Return the last byte of the first LF, CRLF or lone CR in the SIZE bytes at
   TEXT, or null.  */
static const unsigned char *
find_line_end (const unsigned char *text, size_t size)
{
  const unsigned char *feed = memchr (text, '\n', size);
  size_t length = feed ? (size_t)(feed - text) : size;
  const unsigned char *lone = length ? memchr (text, '\r', length - 1) : NULL;
  return lone ? lone : feed;
}

/* Return a cursor over the next line with its newline, or over more than the
   longest that is allowed.  */
static struct cursor
peek_line (struct stream *stream)
{
  for (size_t size = USUAL_LINE_LENGTH;; size *= 2)
    {
      struct cursor window = stream_peek (stream, size);
      const unsigned char *end = find_line_end (window.data, window.size);
      if (end)
        window.size = end + 1 - window.data;
      if (end || window.size < size || size > MAX_LINE_LENGTH)
        return window;
    }
}

char *
text_lines_read (struct text_lines *lines)
{
  struct cursor line = peek_line (lines->stream);
  if (line.size == 0)
    return NULL;
  lines->number++;
  if (line.size > MAX_LINE_LENGTH)
    text_lines_fail (lines, lines->number,
                     "longer than the limit of %" PRIu64 " MiB; check that "
                     "it is the right file",
                     (uint64_t)MAX_LINE_LENGTH >> 20);
  else if (memchr (line.data, '\0', line.size))
    text_lines_fail (lines, lines->number, "it holds a null byte" DAMAGED);
  if (lines->error)
    return NULL;
  stream_advance (lines->stream, line.size);
  lines->is_unended = !IS_VSPACE (line.data[line.size - 1]);

  while (line.size && ISSPACE (line.data[line.size - 1]))
    line.size--;
  arrsetlen (lines->text, line.size + 1);
  memcpy (lines->text, line.data, line.size);
  lines->text[line.size] = '\0';
  return (lines->number == 1 && starts_with (lines->text, BYTE_ORDER_MARK)
              ? lines->text + strlen (BYTE_ORDER_MARK)
              : lines->text);
}

static bool
is_comment (const char *line)
{
  const char *start = skip_blanks (line);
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

bool
text_detect (struct stream *stream)
{
  struct cursor start = stream_peek (stream, USUAL_LINE_LENGTH);
  for (size_t i = 0; i < start.size; i++)
    if (start.data[i] < '\t'
        || (start.data[i] > '\r' && start.data[i] < '\033'))
      return false;
  return true;
}
