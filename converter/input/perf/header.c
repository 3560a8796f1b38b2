/* What a perf.data file says about itself, before and after its data.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/perf/header.h"

#include "common/util/error.h"
#include "converter/util/display.h"

#include <sys/param.h>

#define SECTION_SIZE sizeof (struct perf_section)

#define BUILD_ID_SIZE 20
#define MISC_BUILD_ID_HAS_SIZE (1 << 15)
#define EVENT_UPDATE_NAME 2

enum
{
  FEATURE_BUILD_IDS = 2,
  FEATURE_EVENT_NAMES = 12,
  FEATURE_STAT = 19,
  FEATURE_DIRECTORY = 24,
  N_FEATURES = 64
};

static const unsigned char zeros[BUILD_ID_SIZE];

char *
perf_build_id_text (const unsigned char *bytes, size_t size)
{
  size = MIN (size, BUILD_ID_SIZE);
  return memcmp (bytes, zeros, size) != 0 ? build_id_text (bytes, size) : NULL;
}

char *
perf_take_name (struct cursor *cur, size_t size)
{
  const char *bytes = cursor_take (cur, size, "a name");
  size_t length = bytes ? strnlen (bytes, size) : 0;
  return xmemdup (bytes ? bytes : "", length, length + 1);
}

/* Return the size of an ID that older perf has padded with zeros.  */
static size_t
unpadded_size (const unsigned char *id)
{
  size_t size = BUILD_ID_SIZE;
  while (size && memcmp (id + size - 4, zeros, 4) == 0)
    size -= 4;
  return size;
}

static void
read_build_id (struct perf_header *header, struct cursor *cur, unsigned misc,
               size_t size)
{
  const size_t pid_size = 4, fixed_size = pid_size + 24;
  const unsigned char *fixed = cursor_take (cur, fixed_size, "a build id");
  AUTO_FREE char *path = perf_take_name (cur, size - fixed_size);
  if (cur->error)
    return;
  const unsigned char *id = fixed + pid_size;
  AUTO_FREE char *text = perf_build_id_text (id, misc & MISC_BUILD_ID_HAS_SIZE
                                                     ? id[BUILD_ID_SIZE]
                                                     : unpadded_size (id));
  if (text)
    collector_set_build_id (header->collector, path, text);
  else
    header->n_empty_build_ids++;
}

static void
read_build_ids (struct perf_header *header, struct cursor *cur)
{
  while (!cur->error && cur->pos < cur->size)
    {
      cursor_take (cur, 4, "a build id");
      unsigned misc = cursor_number (cur, 2, "a build id");
      size_t size = cursor_number (cur, 2, "a build id");
      read_build_id (header, cur, misc, size - RECORD_HEADER_SIZE);
    }
}

/* Give EVENT, if there is one, the name in the next SIZE bytes of CUR.  */
static void
name_event (struct perf_event *event, struct cursor *cur, size_t size)
{
  AUTO_FREE char *name = perf_take_name (cur, size);
  if (event && *name)
    {
      free (event->name);
      event->name = xstrdup (name);
    }
}

static void
read_event_names (struct perf_header *header, struct cursor *cur)
{
  const char *what = "the list of events";
  struct perf_event **events = header->events.all;
  size_t count = cursor_number (cur, 4, what);
  size_t attr_size = cursor_number (cur, 4, what);
  for (size_t i = 0; i < MIN (count, arrlenu (events)); i++)
    {
      cursor_take (cur, attr_size, what);
      size_t n_ids = cursor_number (cur, 4, what);
      name_event (events[i], cur, cursor_number (cur, 4, what));
      cursor_take (cur, n_ids * sizeof (uint64_t), what);
    }
}

static void
read_feature (struct perf_header *header, uint64_t feature, struct cursor *cur)
{
  if (feature == FEATURE_BUILD_IDS)
    read_build_ids (header, cur);
  else if (feature == FEATURE_EVENT_NAMES)
    read_event_names (header, cur);
}

static void
read_attr_record (struct perf_events *events, struct cursor *body)
{
  /* The attribute's own size is its second field.  */
  size_t size = body->size >= 8 ? load_u64 (body->data) >> 32 : 0;
  struct perf_event *event = perf_events_add (events, body, size);
  perf_events_add_ids (events, event, body);
}

void
perf_header_read_record (struct perf_header *header,
                         struct perf_record *record)
{
  struct cursor *body = &record->body;
  if (record->type == RECORD_ATTR)
    read_attr_record (&header->events, body);
  else if (record->type == RECORD_BUILD_ID)
    read_build_id (header, body, record->misc, body->size);
  else if (record->type == RECORD_STAT)
    header->is_stat = true;
  else if (record->type == RECORD_FEATURE)
    read_feature (header, cursor_number (body, 8, "a feature"), body);
  else if (record->type == RECORD_EVENT_UPDATE
           && cursor_number (body, 8, "an update") == EVENT_UPDATE_NAME)
    {
      uint64_t id = cursor_number (body, 8, "an update");
      name_event (perf_events_find (&header->events, id), body,
                  body->size - body->pos);
    }
}

static struct perf_section
take_section (struct cursor *cur)
{
  struct perf_section section;
  section.offset = cursor_number (cur, 8, "the header");
  section.size = cursor_number (cur, 8, "the header");
  return section;
}

/* Return a cursor over SECTION, which holds WHAT.  The stream is moved only if
   it has to be, as a pipe cannot go back.  */
static struct cursor
peek_section (struct stream *stream, struct perf_section section,
              const char *what)
{
  struct cursor cur = { .file = stream->name, .base = section.offset };
  uint64_t gap = section.offset - stream->offset;
  if (section.size > MAX_SECTION_SIZE)
    cursor_fail (&cur, "%s is larger than the limit of %" PRIu64 " MiB", what,
                 MAX_SECTION_SIZE >> 20);
  else if (!stream->size && gap <= MAX_SECTION_SIZE)
    {
      struct cursor window = stream_peek (stream, gap + section.size);
      cur.data = window.data + MIN (gap, window.size);
      cur.size = window.size - MIN (gap, window.size);
    }
  else if (stream_seek (stream, section.offset))
    cur = stream_peek (stream, section.size);
  if (cur.size < section.size)
    cursor_fail (&cur, "%s lies past the end", what);
  return cur;
}

static struct error *
read_event (struct perf_events *events, struct stream *stream,
            struct perf_section entry)
{
  struct cursor cur = peek_section (stream, entry, "the list of events");
  struct perf_event *event
      = perf_events_add (events, &cur, entry.size - SECTION_SIZE);
  struct perf_section ids = take_section (&cur);
  if (cur.error || ids.size == 0)
    return cur.error;
  cur = peek_section (stream, ids, "the list of event ids");
  perf_events_add_ids (events, event, &cur);
  return cur.error;
}

struct error *
perf_header_read_features (struct perf_header *header, struct stream *stream)
{
  uint64_t features = header->unread_features;
  header->unread_features = 0;
  struct perf_section sections[N_FEATURES] = { 0 };
  struct perf_section table
      = { header->data_end,
          (uint64_t)__builtin_popcountll (features) * SECTION_SIZE };
  if (!features)
    return NULL;
  struct cursor cur = peek_section (stream, table, "the table of features");
  for (int i = 0; i < N_FEATURES; i++)
    if (features >> i & 1)
      sections[i] = take_section (&cur);

  static const int wanted[] = { FEATURE_BUILD_IDS, FEATURE_EVENT_NAMES };
  for (size_t i = 0; i < ARRAY_SIZE (wanted) && !cur.error; i++)
    if (sections[wanted[i]].size)
      {
        cur = peek_section (stream, sections[wanted[i]], "a feature");
        read_feature (header, wanted[i], &cur);
      }
  return cur.error;
}

/* Read the header of a file, as opposed to a pipe, from its third field.  */
static struct error *
read_file_header (struct perf_header *header, struct stream *stream,
                  struct cursor *cur)
{
  uint64_t entry_size = cursor_number (cur, 8, "the header");
  struct perf_section attrs = take_section (cur), data = take_section (cur);
  take_section (cur);
  uint64_t features = cursor_number (cur, 8, "the header");
  if (entry_size <= SECTION_SIZE || attrs.size < entry_size)
    cursor_fail (cur, "the header lists no event");

  header->is_directory = features >> FEATURE_DIRECTORY & 1;
  header->is_stat = features >> FEATURE_STAT & 1;
  header->unfinished = data.size == 0;
  header->data_start = data.offset;
  if (!header->unfinished)
    {
      header->data_end = saturating_add (data.offset, data.size);
      header->unread_features = features;
    }

  struct error *err = cur->error;
  for (uint64_t i = 0; !err && i < attrs.size / entry_size; i++)
    err = read_event (
        &header->events, stream,
        (struct perf_section){ attrs.offset + i * entry_size, entry_size });
  return err;
}

struct error *
perf_header_init (struct perf_header *header, struct collector *collector,
                  struct stream *stream)
{
  *header = (struct perf_header){ .collector = collector,
                                  .data_start = PIPE_HEADER_SIZE,
                                  .data_end = UINT64_MAX };
  struct cursor cur = stream_peek (stream, sizeof (struct perf_file_header));
  const char *magic = cursor_take (&cur, strlen (PERF_MAGIC), "the header");
  if (magic && memcmp (magic, PERF_MAGIC, strlen (PERF_MAGIC)) != 0)
    return error_new ("%s: recorded on a big-endian machine; only x86-64 and "
                      "little-endian AArch64 are supported",
                      stream->name);
  if (cursor_number (&cur, 8, "the header") != PIPE_HEADER_SIZE)
    return stream_damaged (read_file_header (header, stream, &cur));
  return NULL;
}
