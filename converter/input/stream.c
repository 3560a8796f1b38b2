/* Reading a file or a pipe through a window, in bounded memory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/stream.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/util/progress.h"

#include <fcntl.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* Small enough to stay in the processor's cache.  */
#define WINDOW_SIZE ((size_t)128 << 10)

#define MAX_LINE_LENGTH ((size_t)1 << 20)

struct error *
stream_init (struct stream *stream, const char *path, bool shows_progress)
{
  bool is_stdin = strcmp (path, "-") == 0;
  *stream
      = (struct stream){ .name = xstrdup (is_stdin ? "standard input" : path),
                         .buffer = xmalloc (WINDOW_SIZE),
                         .capacity = WINDOW_SIZE,
                         .shows_progress = shows_progress };
  int fd = is_stdin ? dup (STDIN_FILENO) : open (path, O_RDONLY | O_CLOEXEC);
  struct stat status;
  if (fd < 0 || fstat (fd, &status) != 0
      || !(stream->file = gzdopen (fd, "r")))
    return error_from_errno (stream->name, "open");
  if (S_ISREG (status.st_mode) && gzdirect (stream->file))
    stream->size = status.st_size;
  return NULL;
}

void
stream_deinit (struct stream *stream)
{
  if (stream->file)
    gzclose (stream->file);
  free (stream->name);
  free (stream->buffer);
  error_free (stream->error);
}

/* Fill the rest of the buffer.  Return false at the end of the file.  */
static bool
read_more (struct stream *stream)
{
  if (stream->error)
    return false;
  size_t got = gzfread (stream->buffer + stream->end, 1,
                        stream->capacity - stream->end, stream->file);
  stream->end += got;
  int status = Z_OK;
  gzerror (stream->file, &status);
  if (status == Z_ERRNO)
    stream->error = error_from_errno (stream->name, "read");
  else if (status != Z_OK)
    stream->error = error_new ("%s: the gzip data is damaged or cut short; "
                               "copy the file again",
                               stream->name);
  return got > 0;
}

void
stream_refill (struct stream *stream, size_t size)
{
  stream->end -= stream->start;
  memmove (stream->buffer, stream->buffer + stream->start, stream->end);
  stream->start = 0;
  /* The buffer grows only as data arrives, so a false size costs nothing.  */
  do
    {
      if (stream->end == stream->capacity)
        {
          stream->capacity *= 2;
          stream->buffer = xrealloc (stream->buffer, stream->capacity);
        }
    }
  while (read_more (stream) && stream->end < size);

  if (stream->shows_progress)
    progress_reading (stream->name, stream->offset, stream->size);
}

bool
stream_seek (struct stream *stream, uint64_t offset)
{
  bool in_window = offset - stream->offset <= stream->end - stream->start;
  if (stream->size && !in_window)
    {
      if (offset > stream->size
          || gzseek (stream->file, (z_off_t)offset, SEEK_SET) < 0)
        return false;
      stream->start = stream->end = 0;
      stream->offset = offset;
    }
  while (stream->offset < offset)
    {
      size_t step = MIN (offset - stream->offset, WINDOW_SIZE);
      size_t available = stream_peek (stream, step).size;
      if (available == 0)
        break;
      stream_advance (stream, available);
    }
  return stream->offset == offset;
}

static size_t
read_text (void *stream, char *to, size_t size)
{
  struct cursor bytes = stream_peek (stream, size);
  memcpy (to, bytes.data, bytes.size);
  stream_advance (stream, bytes.size);
  return bytes.size;
}

struct text_lines
stream_lines (struct stream *stream)
{
  return (struct text_lines){ stream->name, read_text, stream,
                              .max_length = MAX_LINE_LENGTH };
}

struct error *
stream_blame (struct stream *stream, struct error *err)
{
  if (!stream->error)
    return err;
  error_free (err);
  err = stream->error;
  stream->error = NULL;
  return err;
}

struct error *
stream_damaged (struct error *err)
{
  if (err)
    err->message = reconcat (err->message, err->message, DAMAGED, NULL);
  return err;
}
