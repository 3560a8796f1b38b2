/* Reading a file or a pipe through a window, in bounded memory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_STREAM_H
#define AFDO_INPUT_STREAM_H

#include "common/util/text-lines.h"

/* What every message about a damaged file ends with.  */
#define DAMAGED "; the file is damaged, so copy or record it again"

/* Gzip is undone on the way.  A stream that fails keeps its error and seems
   to end there.  */
struct stream
{
  char *name; /* For messages.  */
  struct gzFile_s *file;
  unsigned char *buffer;
  size_t capacity, start, end; /* The unread bytes are from START to END.  */
  uint64_t offset;             /* That of START in the file.  */
  uint64_t size;               /* 0 unless the stream can seek back.  */
  bool shows_progress;
  struct error *error;
};

/* "-" is standard input.  */
struct error *stream_init (struct stream *stream, const char *path,
                           bool shows_progress);
void stream_deinit (struct stream *stream);

void stream_refill (struct stream *stream, size_t size);

/* Return a cursor over the next SIZE bytes, or as many as are left.  It is
   valid until the next peek or seek.  */
static inline struct cursor
stream_peek (struct stream *stream, size_t size)
{
  if (size > stream->end - stream->start)
    stream_refill (stream, size);
  size_t available = stream->end - stream->start;
  return (struct cursor){ .file = stream->name,
                          .base = stream->offset,
                          .data = stream->buffer + stream->start,
                          .size = size < available ? size : available };
}

/* Move past SIZE bytes that have been peeked at.  */
static inline void
stream_advance (struct stream *stream, size_t size)
{
  stream->start += size;
  stream->offset += size;
}

/* Go to OFFSET.  Return false if that is past the end, or behind in a
   pipe.  */
bool stream_seek (struct stream *stream, uint64_t offset);

/* Return the lines of the rest of STREAM.  */
struct text_lines stream_lines (struct stream *stream);

/* Return STREAM's own error if it has one, as the likely cause of ERR;
   else ERR.  */
struct error *stream_blame (struct stream *stream, struct error *err);

/* Return ERR, which may be null, with the advice for a damaged file.  */
struct error *stream_damaged (struct error *err);

#endif
