/* Laying out the records of a perf.data file, in any of its forms.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/support/perf-writer.h"

#include "common/util/base.h"

#include <zstd.h>

#define PIPE_HEADER_SIZE 16
#define FILE_HEADER_SIZE 104

/* Small, so that records straddle the compressed ones.  */
#define PACKED_CHUNK 100

/* These repeat the reader's on purpose: a mistake there must not cancel out.
 */
enum
{
  RECORD_ATTR = 64,
  RECORD_BUILD_ID = 67,
  RECORD_AUXTRACE = 71,
  RECORD_FEATURE = 80,
  RECORD_COMPRESSED2 = 83
};

enum
{
  FEATURE_BUILD_IDS = 2,
  FEATURE_EVENT_NAMES = 12
};

static void
put_record (bytes *to, uint32_t type, uint16_t misc, bytes body)
{
  put (to, type, 4);
  put (to, misc, 2);
  put (to, 8 + arrlenu (body), 2);
  put_all (to, body);
}

/* Move the waiting records to the data, as part of one endless zstd frame.  */
static void
pack (struct perf_writer *writer)
{
  for (size_t done = 0; done < arrlenu (writer->unpacked);
       done += PACKED_CHUNK)
    {
      size_t left = arrlenu (writer->unpacked) - done;
      unsigned char packed[4 * PACKED_CHUNK];
      ZSTD_inBuffer in = { writer->unpacked + done,
                           left < PACKED_CHUNK ? left : PACKED_CHUNK, 0 };
      ZSTD_outBuffer out = { packed, sizeof packed, 0 };
      ZSTD_compressStream2 (writer->encoder, &out, &in, ZSTD_e_flush);
      AUTO_ARRAY bytes body = NULL;
      bool has_length = writer->packed_type == RECORD_COMPRESSED2;
      if (has_length)
        put (&body, out.pos, 8);
      put_padded (&body, packed, out.pos,
                  has_length ? (out.pos + 7) / 8 * 8 : out.pos);
      put_record (&writer->data, writer->packed_type, 0, body);
    }
  arrfree (writer->unpacked);
}

void
perf_writer_compress (struct perf_writer *writer, uint32_t type)
{
  writer->packed_type = type;
  writer->encoder = ZSTD_createCCtx ();
}

void
perf_writer_add (struct perf_writer *writer, uint32_t type, uint16_t misc,
                 bytes body)
{
  bool is_from_kernel = type < RECORD_ATTR;
  if (!is_from_kernel)
    pack (writer);
  put_record (writer->packed_type && is_from_kernel ? &writer->unpacked
                                                    : &writer->data,
              type, misc, body);
}

void
perf_writer_add_build_id (struct perf_writer *writer, uint16_t misc,
                          bytes body)
{
  put_record (writer->is_pipe ? &writer->data : &writer->build_ids,
              RECORD_BUILD_ID, misc, body);
}

void
perf_writer_add_trace (struct perf_writer *writer, bytes body, bytes payload)
{
  perf_writer_add (writer, RECORD_AUXTRACE, 0, body);
  put_all (&writer->data, payload);
}

static void
put_attr (bytes *to, const struct written_event *event, size_t size)
{
  put_padded (to, &event->attr, sizeof event->attr, size);
}

static bytes
event_names (const struct perf_writer *writer)
{
  bytes names = NULL;
  put (&names, arrlenu (writer->events), 4);
  put (&names, writer->events->attr.size, 4);
  ARRAY_FOR_EACH (event, writer->events)
    {
      put_attr (&names, event, writer->events->attr.size);
      put (&names, 1, 4);
      put (&names, name_size (event->name), 4);
      put_name (&names, event->name);
      put (&names, FIRST_ID + (event - writer->events), 8);
    }
  return names;
}

static void
put_pipe (const struct perf_writer *writer, bytes *file)
{
  put (file, PIPE_HEADER_SIZE, 8);
  ARRAY_FOR_EACH (event, writer->events)
    {
      AUTO_ARRAY bytes body = NULL;
      put_attr (&body, event, event->attr.size);
      put (&body, FIRST_ID + (event - writer->events), 8);
      put_record (file, RECORD_ATTR, 0, body);
    }
  AUTO_ARRAY bytes names = event_names (writer), feature = NULL;
  put (&feature, FEATURE_EVENT_NAMES, 8);
  put_all (&feature, names);
  put_record (file, RECORD_FEATURE, 0, feature);
  put_all (file, writer->data);
}

static void
put_section (bytes *to, uint64_t offset, uint64_t size)
{
  put (to, offset, 8);
  put (to, size, 8);
}

static void
put_file (const struct perf_writer *writer, bytes *file)
{
  const uint64_t ids_at = FILE_HEADER_SIZE,
                 n_events = arrlenu (writer->events);
  uint64_t entry_size = writer->events->attr.size + 16;
  uint64_t attrs_at = ids_at + 8 * n_events;
  uint64_t data_at = attrs_at + entry_size * n_events;
  put (file, ids_at, 8);
  put (file, entry_size, 8);
  put_section (file, attrs_at, entry_size * n_events);
  put_section (file, data_at, arrlenu (writer->data));
  put_section (file, 0, 0);
  put (file, 1 << FEATURE_BUILD_IDS | 1 << FEATURE_EVENT_NAMES, 32);
  for (uint64_t i = 0; i < n_events; i++)
    put (file, FIRST_ID + i, 8);
  for (uint64_t i = 0; i < n_events; i++)
    {
      put_attr (file, &writer->events[i], writer->events->attr.size);
      put_section (file, ids_at + 8 * i, 8);
    }
  put_all (file, writer->data);

  AUTO_ARRAY bytes names = event_names (writer);
  uint64_t features_at = arrlenu (*file) + 32;
  put_section (file, features_at, arrlenu (writer->build_ids));
  put_section (file, features_at + arrlenu (writer->build_ids),
               arrlenu (names));
  put_all (file, writer->build_ids);
  put_all (file, names);
}

bytes
perf_writer_finish (struct perf_writer *writer)
{
  pack (writer);
  bytes file = NULL;
  put_padded (&file, "PERFILE2", 8, 8);
  (writer->is_pipe ? put_pipe : put_file) (writer, &file);
  return file;
}
