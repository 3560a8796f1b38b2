/* Splitting the data of a perf.data file into records.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/perf/records.h"

#include "common/util/base.h"
#include "common/util/error.h"

#include <zstd.h>

/* Room for more than the largest record.  */
#define UNPACKED_SIZE ((size_t)256 << 10)

void
perf_records_init (struct perf_records *records, struct stream *stream,
                   uint64_t end)
{
  *records = (struct perf_records){ .stream = stream,
                                    .next = stream->offset,
                                    .end = end };
}

void
perf_records_deinit (struct perf_records *records)
{
  ZSTD_freeDCtx (records->decoder);
  free (records->unpacked);
  error_free (records->error);
}

/* Return the size that the record at the start of BYTES claims.  That of a
   header is returned if not even that is there.  */
static size_t
claimed_size (const struct cursor *bytes)
{
  return (bytes->size < RECORD_HEADER_SIZE ? RECORD_HEADER_SIZE
                                           : load_u64 (bytes->data) >> 48);
}

/* Set *RECORD to the one at the start of BYTES, and return its size.  Return
   0 if it is incomplete or wrong.  */
static size_t
split_record (struct perf_records *records, struct cursor bytes,
              struct perf_record *record)
{
  size_t size = claimed_size (&bytes);
  if (size < RECORD_HEADER_SIZE)
    {
      cursor_fail (&bytes, "a record claims a size of %zu bytes", size);
      records->error = bytes.error;
      return 0;
    }
  if (size > bytes.size)
    return 0;
  uint64_t header = load_u64 (bytes.data);
  record->type = (uint32_t)header;
  record->misc = (uint16_t)(header >> 32);
  record->body = (struct cursor){ .file = bytes.file,
                                  .base = bytes.base + RECORD_HEADER_SIZE,
                                  .data = bytes.data + RECORD_HEADER_SIZE,
                                  .size = size - RECORD_HEADER_SIZE };
  return size;
}

/* Decompress more of the current payload.  Return false when it is spent.  */
static bool
unpack_more (struct perf_records *records)
{
  size_t kept = records->unpacked_end - records->unpacked_start;
  memmove (records->unpacked, records->unpacked + records->unpacked_start,
           kept);
  struct cursor *packed = &records->packed;
  ZSTD_inBuffer in = { packed->data, packed->size, packed->pos };
  ZSTD_outBuffer out = { records->unpacked, UNPACKED_SIZE, kept };
  size_t status = ZSTD_decompressStream (records->decoder, &out, &in);
  if (ZSTD_isError (status))
    {
      cursor_fail (packed, "cannot decompress a record: %s",
                   ZSTD_getErrorName (status));
      records->error = packed->error;
      return false;
    }
  packed->pos = in.pos;
  records->unpacked_start = 0;
  records->unpacked_end = out.pos;
  if (out.pos > kept || in.pos < in.size)
    return true;
  packed->data = NULL;
  return false;
}

/* Take the next record out of the current payload, if that completes one.  */
static bool
next_unpacked (struct perf_records *records, struct perf_record *record)
{
  while (records->packed.data)
    {
      struct cursor bytes
          = { .file = records->packed.file,
              .base = records->packed.base,
              .data = records->unpacked + records->unpacked_start,
              .size = records->unpacked_end - records->unpacked_start };
      size_t size = split_record (records, bytes, record);
      records->unpacked_start += size;
      if (size)
        return true;
      if (records->error || !unpack_more (records))
        break;
    }
  return false;
}

static void
start_unpacking (struct perf_records *records, struct perf_record *record)
{
  if (!records->decoder)
    {
      records->decoder = ZSTD_createDCtx ();
      if (!records->decoder)
        xmalloc_failed (UNPACKED_SIZE);
      records->unpacked = xmalloc (UNPACKED_SIZE);
    }
  struct cursor *body = &record->body;
  size_t size = (record->type == RECORD_COMPRESSED2
                     ? cursor_number (body, 8, "a compressed record")
                     : body->size);
  const void *data = cursor_take (body, size, "a compressed record");
  records->error = body->error;
  records->packed = (struct cursor){
    .file = body->file, .base = body->base, .data = data, .size = size
  };
}

/* Return the length of what follows RECORD without being part of it.  */
static uint64_t
trailer_size (const struct perf_record *record)
{
  if (record->body.size < 8)
    return 0;
  uint64_t first_field = load_u64 (record->body.data);
  return (record->type == RECORD_AUXTRACE       ? first_field
          : record->type == RECORD_TRACING_DATA ? (uint32_t)first_field
                                                : 0);
}

/* Take the next record as it stands in the file.  */
static bool
next_stored (struct perf_records *records, struct perf_record *record)
{
  struct stream *stream = records->stream;
  if (records->next >= records->end)
    return false;
  if (stream->offset != records->next && !stream_seek (stream, records->next))
    {
      records->cut_short = true;
      return false;
    }
  struct cursor bytes = stream_peek (stream, RECORD_HEADER_SIZE);
  if (claimed_size (&bytes) > RECORD_HEADER_SIZE)
    bytes = stream_peek (stream, claimed_size (&bytes));
  size_t size = split_record (records, bytes, record);
  if (size == 0)
    {
      records->cut_short = bytes.size > 0 || records->end != UINT64_MAX;
      return false;
    }
  stream_advance (stream, size);
  records->next = saturating_add (stream->offset, trailer_size (record));
  return true;
}

bool
perf_records_next (struct perf_records *records, struct perf_record *record)
{
  while (!records->error)
    {
      if (next_unpacked (records, record))
        return true;
      if (records->error || !next_stored (records, record))
        break;
      if (record->type != RECORD_COMPRESSED
          && record->type != RECORD_COMPRESSED2)
        return true;
      start_unpacking (records, record);
    }
  if (records->unpacked_start < records->unpacked_end)
    records->cut_short = true;
  return false;
}
