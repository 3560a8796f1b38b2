/* The events of a perf.data file, and the layout of their samples.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/perf/events.h"

#include "converter/input/event-name.h"

#include <sys/param.h>

/* Newer than some systems' headers.  */
#define FORMAT_LOST (1U << 4)
#define BRANCH_HAS_INDEX (1U << 17)

/* The bits of a branch filter that keep only some kinds of branch: from
   ANY_CALL to CALL.  The others choose the privilege, or what else is
   saved.  */
#define BRANCH_KINDS                                                          \
  ((PERF_SAMPLE_BRANCH_CALL << 1) - PERF_SAMPLE_BRANCH_ANY_CALL)

#define WORD 8

/* Return the place of the word FIELD if TYPE has it, and move *NEXT on.  */
static int
lay_out_field (uint64_t type, uint64_t field, int *next)
{
  if (!(type & field))
    return FIELD_ABSENT;
  *next += WORD;
  return *next - WORD;
}

static void
lay_out_sample (struct perf_event *event)
{
  uint64_t type = event->attr.sample_type;
  int next = 0;
  int identifier_at = lay_out_field (type, PERF_SAMPLE_IDENTIFIER, &next);
  event->ip_at = lay_out_field (type, PERF_SAMPLE_IP, &next);
  event->pid_at = lay_out_field (type, PERF_SAMPLE_TID, &next);
  event->time_at = lay_out_field (type, PERF_SAMPLE_TIME, &next);
  lay_out_field (type, PERF_SAMPLE_ADDR, &next);
  int id_at = lay_out_field (type, PERF_SAMPLE_ID, &next);
  lay_out_field (type, PERF_SAMPLE_STREAM_ID, &next);
  lay_out_field (type, PERF_SAMPLE_CPU, &next);
  event->period_at = lay_out_field (type, PERF_SAMPLE_PERIOD, &next);
  event->id_at = identifier_at != FIELD_ABSENT ? identifier_at : id_at;
  event->fixed_size = next;
}

static void
lay_out_trailer (struct perf_event *event)
{
  uint64_t type = event->attr.sample_id_all ? event->attr.sample_type : 0;
  int next = WORD;
  int identifier_at = lay_out_field (type, PERF_SAMPLE_IDENTIFIER, &next);
  lay_out_field (type, PERF_SAMPLE_CPU, &next);
  lay_out_field (type, PERF_SAMPLE_STREAM_ID, &next);
  int id_at = lay_out_field (type, PERF_SAMPLE_ID, &next);
  event->trailing_time_at = lay_out_field (type, PERF_SAMPLE_TIME, &next);
  event->trailing_id_at
      = identifier_at != FIELD_ABSENT ? identifier_at : id_at;
}

struct perf_event *
perf_events_add (struct perf_events *events, struct cursor *cur, size_t size)
{
  if (size < PERF_ATTR_SIZE_VER0)
    cursor_fail (cur, "an event is described in only %zu bytes", size);
  if (arrlen (events->all) == MAX_EVENTS)
    cursor_fail (cur, "more than %d events, which is the limit", MAX_EVENTS);
  const void *attr = cursor_take (cur, size, "an event");
  if (!attr)
    return NULL;
  struct perf_event *event = XCNEW (struct perf_event);
  memcpy (&event->attr, attr, MIN (size, sizeof event->attr));
  event->name = event_name_of (&event->attr);
  event->index = arrlenu (events->all);
  lay_out_sample (event);
  lay_out_trailer (event);
  arrput (events->all, event);
  return event;
}

void
perf_events_add_ids (struct perf_events *events, struct perf_event *event,
                     struct cursor *cur)
{
  while (!cur->error && cur->size - cur->pos >= WORD)
    {
      if (++events->n_ids > MAX_EVENT_IDS)
        cursor_fail (cur, "more than %d event ids, which is the limit",
                     MAX_EVENT_IDS);
      uint64_t id = cursor_number (cur, WORD, "an event id");
      *map_slot (&events->by_id, &id, sizeof id) = event;
    }
}

struct perf_event *
perf_events_find (const struct perf_events *events, uint64_t id)
{
  return map_find (&events->by_id, &id, sizeof id);
}

void
perf_events_deinit (struct perf_events *events)
{
  ARRAY_FOR_EACH (event, events->all)
    {
      free ((*event)->name);
      free (*event);
    }
  arrfree (events->all);
  map_deinit (&events->by_id);
}

/* Return the word AT bytes into BODY, or 0 if there is none.  */
static uint64_t
leading_field (const struct cursor *body, int at)
{
  return (at != FIELD_ABSENT && (size_t)at + WORD <= body->size
              ? load_u64 (body->data + at)
              : 0);
}

/* Likewise, AT bytes before its end.  */
static uint64_t
trailing_field (const struct cursor *body, int at)
{
  return (at != FIELD_ABSENT && (size_t)at <= body->size
              ? load_u64 (body->data + body->size - at)
              : 0);
}

struct perf_event *
perf_events_of (const struct perf_events *events,
                const struct perf_record *record)
{
  if (arrlen (events->all) <= 1)
    return events->all ? events->all[0] : NULL;
  /* All events of a file keep the id in the same place.  */
  struct perf_event *first = events->all[0];
  uint64_t id = (record->type == PERF_RECORD_SAMPLE
                     ? leading_field (&record->body, first->id_at)
                     : trailing_field (&record->body, first->trailing_id_at));
  return id ? perf_events_find (events, id) : first;
}

uint64_t
perf_event_time (const struct perf_event *event,
                 const struct perf_record *record)
{
  uint64_t time
      = (record->type == PERF_RECORD_SAMPLE
             ? leading_field (&record->body, event->time_at)
             : trailing_field (&record->body, event->trailing_time_at));
  return time == UINT64_MAX ? 0 : time;
}

bool
perf_event_has_ranges (const struct perf_event *event)
{
  uint64_t filter = event->attr.branch_sample_type;
  return ((event->attr.sample_type & PERF_SAMPLE_BRANCH_STACK)
          && (filter & PERF_SAMPLE_BRANCH_ANY || !(filter & BRANCH_KINDS))
          && !(filter & PERF_SAMPLE_BRANCH_CALL_STACK));
}

/* Return the next COUNT items of SIZE bytes each.  */
static const void *
take_array (struct cursor *body, uint64_t count, size_t size, const char *what)
{
  return cursor_take (body, saturating_multiply (count, size), what);
}

static void
skip_counter_values (struct cursor *body, uint64_t format)
{
  const char *what = "a sample's counter value";
  uint64_t n_values
      = format & PERF_FORMAT_GROUP ? cursor_number (body, WORD, what) : 1;
  int n_times = __builtin_popcountll (
      format
      & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
  size_t words_each
      = 1 + __builtin_popcountll (format & (PERF_FORMAT_ID | FORMAT_LOST));
  take_array (body, n_times, WORD, what);
  take_array (body, n_values, words_each * WORD, what);
}

static void
read_call_stack (struct cursor *body, struct sample *sample)
{
  const char *what = "a sample's call stack";
  sample->n_frames = cursor_number (body, WORD, what);
  sample->frames = take_array (body, sample->n_frames, WORD, what);
}

static void
read_raw_data (struct cursor *body, struct sample *sample)
{
  const char *what = "a sample's raw data";
  size_t size = cursor_number (body, 4, what);
  const char *data = cursor_take (body, size, what);
  const uint32_t magic = VALUE_RECORDS_MAGIC;
  if (!data || size < sizeof magic || memcmp (data, &magic, sizeof magic) != 0)
    return;
  sample->values = (const void *)(data + sizeof magic);
  sample->n_values = (size - sizeof magic) / sizeof *sample->values;
}

static void
read_branches (const struct perf_event *event, struct cursor *body,
               struct sample *sample)
{
  const char *what = "a sample's branch stack";
  sample->n_branches = cursor_number (body, WORD, what);
  if (event->attr.branch_sample_type & BRANCH_HAS_INDEX)
    cursor_take (body, WORD, what);
  sample->branches
      = take_array (body, sample->n_branches, sizeof (struct branch), what);
}

void
perf_event_read_sample (const struct perf_event *event, struct cursor *body,
                        struct sample *sample)
{
  const struct perf_event_attr *attr = &event->attr;
  *sample
      = (struct sample){ .pid = leading_field (body, event->pid_at),
                         .address = leading_field (body, event->ip_at),
                         .count = 1,
                         .events = leading_field (body, event->period_at) };
  if (event->period_at == FIELD_ABSENT && !attr->freq)
    sample->events = attr->sample_period;
  cursor_take (body, event->fixed_size, "a sample");
  bool has_ranges = perf_event_has_ranges (event);
  if (!has_ranges && !(attr->sample_type & PERF_SAMPLE_CALLCHAIN))
    return;

  if (attr->sample_type & PERF_SAMPLE_READ)
    skip_counter_values (body, attr->read_format);
  if (attr->sample_type & PERF_SAMPLE_CALLCHAIN)
    read_call_stack (body, sample);
  if (!has_ranges)
    return;
  if (attr->sample_type & PERF_SAMPLE_RAW)
    read_raw_data (body, sample);
  read_branches (event, body, sample);
}
