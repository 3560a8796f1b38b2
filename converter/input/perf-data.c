/* Reading perf.data: a file, a pipe or a directory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/error.h"
#include "converter/input/arm-spe.h"
#include "converter/input/formats.h"
#include "converter/input/perf-header.h"
#include "converter/input/perf-queue.h"
#include "converter/input/perf-tasks.h"

#include <unistd.h>

/* The last kinds of record that Linux 6.17 and its perf write.  */
#define LAST_KERNEL_RECORD 22
#define LAST_PERF_RECORD 84

#define TRACE_ARM_SPE 4

/* One of the files that hold records.  */
struct source
{
  struct stream stream; /* Unused for the main file.  */
  struct perf_records records;
  uint64_t time; /* Of its last record.  */
  bool ended;
};

struct perf_reader
{
  struct collector *collector;
  struct perf_header header;
  struct perf_queue queue;
  struct source **sources; /* An stb array.  */
  bool events_chosen;
  bool has_spe;
  struct arm_spe spe;
  uint64_t lost_records, lost_samples, throttles, unknown_records;
};

static void
perf_reader_deinit (struct perf_reader *reader)
{
  ARRAY_FOR_EACH (source, reader->sources)
    {
      perf_records_deinit (&(*source)->records);
      stream_deinit (&(*source)->stream);
      free (*source);
    }
  arrfree (reader->sources);
  arm_spe_deinit (&reader->spe);
  perf_queue_deinit (&reader->queue);
  perf_header_deinit (&reader->header);
}

static struct error *
apply_sample (struct perf_reader *reader, struct perf_record *record)
{
  struct collector *collector = reader->collector;
  struct perf_events *events = &reader->header.events;
  if (!reader->events_chosen)
    {
      struct error *err = perf_events_choose (events, collector);
      if (err)
        return err;
      reader->events_chosen = true;
    }

  const struct perf_event *event = perf_events_of (events, record);
  if (!event || !event->chosen)
    collector_skip (collector, DROP_OTHER_EVENT, 1);
  else if (perf_record_is_from_guest (record))
    collector_skip (collector, DROP_NO_MAPPING, 1);
  else
    {
      struct sample sample;
      perf_event_read_sample (event, &record->body, &sample);
      if (!record->body.error)
        collector_add_sample (collector, &sample);
    }
  return NULL;
}

/* Apply RECORD, whose turn has come.  */
static struct error *
apply_record (void *context, struct perf_record *record)
{
  struct perf_reader *reader = context;
  struct error *err = (record->type == PERF_RECORD_SAMPLE
                           ? apply_sample (reader, record)
                           : perf_task_apply (record, reader->collector));
  return err ? err : stream_damaged (record->body.error);
}

static struct error *
enqueue (struct perf_reader *reader, struct source *source,
         struct perf_record *record)
{
  const struct perf_event *event
      = perf_events_of (&reader->header.events, record);
  source->time = event ? perf_event_time (event, record) : 0;
  return perf_queue_add (&reader->queue, record, source->time);
}

/* Prepare for the kind of trace that BODY announces.  */
static void
start_trace (struct perf_reader *reader, struct cursor *body)
{
  struct collector *collector = reader->collector;
  if (cursor_number (body, 4, "the kind of trace") != TRACE_ARM_SPE)
    {
      collector_warn (collector,
                      "its processor trace was skipped; turn that into "
                      "samples with 'perf inject --itrace=i100000il --strip'");
      return;
    }
  reader->has_spe = true;
  collector->pids_are_unsure = true;
  collector->unit = PERIOD_INSTRUCTIONS;
  collector->precise = true;
  /* The traced event is the first that is not one of Linux's own.  */
  ARRAY_FOR_EACH (event, reader->header.events.all)
    if ((*event)->attr.type >= PERF_TYPE_MAX && !reader->spe.period)
      reader->spe.period = (*event)->attr.sample_period;
  /* Any other event's samples would be of a different kind.  */
  reader->events_chosen = true;
}

static struct error *
deliver_all (struct perf_reader *reader)
{
  struct error *err = perf_queue_drain (&reader->queue);
  arm_spe_flush (&reader->spe, reader->collector);
  return err;
}

static struct error *
end_round (struct perf_reader *reader)
{
  if (reader->header.is_directory)
    return NULL;
  return reader->spe.operations ? deliver_all (reader)
                                : perf_queue_end_round (&reader->queue);
}

/* Deal with RECORD, which has just been read from SOURCE.  */
static struct error *
accept_record (struct perf_reader *reader, struct source *source,
               struct perf_record *record)
{
  struct cursor *body = &record->body;
  switch (record->type)
    {
    case PERF_RECORD_SAMPLE:
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
    case PERF_RECORD_COMM:
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
      return enqueue (reader, source, record);
    case RECORD_FINISHED_ROUND:
      return end_round (reader);
    case RECORD_AUXTRACE_INFO:
      start_trace (reader, body);
      break;
    case RECORD_AUXTRACE:
      if (reader->has_spe
          && source->records.next > source->records.stream->offset)
        arm_spe_read (&reader->spe, body, source->records.stream,
                      reader->collector);
      break;
    case PERF_RECORD_LOST:
      cursor_take (body, 8, "a count of lost records");
      reader->lost_records
          += cursor_number (body, 8, "a count of lost records");
      break;
    case PERF_RECORD_LOST_SAMPLES:
      reader->lost_samples
          += cursor_number (body, 8, "a count of lost samples");
      break;
    case PERF_RECORD_THROTTLE:
      reader->throttles++;
      break;
    default:
      if (record->type > LAST_PERF_RECORD
          || (record->type > LAST_KERNEL_RECORD && record->type < RECORD_ATTR))
        reader->unknown_records++;
      perf_header_read_record (&reader->header, record);
    }
  return stream_damaged (body->error);
}

static struct source *
add_source (struct perf_reader *reader)
{
  struct source *source = XCNEW (struct source);
  arrput (reader->sources, source);
  return source;
}

/* Add the files that "perf record --threads" writes beside the main one.  */
static struct error *
add_thread_files (struct perf_reader *reader, const struct stream *main_file)
{
  for (int i = 0;; i++)
    {
      AUTO_FREE char *path = xasprintf ("%s.%d", main_file->name, i);
      if (access (path, F_OK) != 0)
        return (i > 0 ? NULL
                      : error_new ("%s: its samples are in %s, which is "
                                   "missing; give the whole directory",
                                   main_file->name, path));
      struct source *source = add_source (reader);
      struct error *err
          = stream_init (&source->stream, path, main_file->progress);
      if (err)
        return err;
      perf_records_init (&source->records, &source->stream, UINT64_MAX);
    }
}

/* Return the source that is furthest behind, or null if all have ended.  */
static struct source *
next_source (const struct perf_reader *reader)
{
  struct source *next = NULL;
  ARRAY_FOR_EACH (source, reader->sources)
    if (!(*source)->ended && (!next || (*source)->time < next->time))
      next = *source;
  return next;
}

static struct error *
read_records (struct perf_reader *reader)
{
  struct error *err = NULL;
  for (struct source *source; !err && (source = next_source (reader));)
    {
      struct perf_record record;
      if (perf_records_next (&source->records, &record))
        err = accept_record (reader, source, &record);
      else
        {
          source->ended = true;
          err = stream_blame (&source->stream,
                              stream_damaged (source->records.error));
          source->records.error = NULL;
        }
    }
  return err ? err : deliver_all (reader);
}

static bool
is_cut_short (const struct perf_reader *reader)
{
  ARRAY_FOR_EACH (source, reader->sources)
    if ((*source)->records.cut_short)
      return true;
  return reader->header.unfinished;
}

static void
warn_of_losses (const struct perf_reader *reader)
{
  const struct
  {
    uint64_t count;
    const char *text;
  } losses[] = {
    { reader->lost_records,
      "records were lost when perf's buffer was full, perhaps mappings too; "
      "record with a larger -m or a longer period" },
    { reader->lost_samples, "samples were lost while recording" },
    { reader->throttles, "times the kernel throttled the sampling; record "
                         "with a longer period" },
    { reader->unknown_records, "records of unknown types were skipped" },
    { reader->header.n_empty_build_ids,
      "build ids are empty, so those binaries are matched by name" },
  };
  if (is_cut_short (reader))
    collector_warn (reader->collector,
                    "the recording is cut short, as when perf is killed; "
                    "the records that are whole were used");
  for (size_t i = 0; i < ARRAY_SIZE (losses); i++)
    if (losses[i].count)
      collector_warn (reader->collector, "%" PRIu64 " %s", losses[i].count,
                      losses[i].text);
}

/* The samples can do without the features, so damage there only warns.  */
static void
read_features (struct perf_reader *reader, struct stream *stream)
{
  struct error *err = perf_header_read_features (&reader->header, stream);
  if (err)
    collector_warn (reader->collector,
                    "the build ids and event names at its end are missing or "
                    "damaged, so binaries may be matched by name");
  error_free (err);
}

bool
perf_data_detect (struct stream *stream)
{
  size_t size = strlen (PERF_MAGIC);
  struct cursor start = stream_peek (stream, size);
  return (start.size == size
          && (memcmp (start.data, PERF_MAGIC, size) == 0
              || memcmp (start.data, PERF_MAGIC_SWAPPED, size) == 0));
}

struct error *
perf_data_read (struct collector *collector, struct stream *stream)
{
  SCOPED (perf_reader) reader
      = { collector, .queue = { apply_record, &reader } };
  struct perf_header *header = &reader.header;
  collector->names_events = true;
  struct error *err = perf_header_init (header, collector, stream);
  if (err)
    return err;
  /* The names of events are wanted first, but a pipe has to wait.  */
  if (stream->size)
    read_features (&reader, stream);
  if (!stream_seek (stream, header->data_start))
    return error_new ("%s: its data lies past the end" DAMAGED, stream->name);

  perf_records_init (&add_source (&reader)->records, stream, header->data_end);
  if (header->is_directory)
    err = add_thread_files (&reader, stream);
  if (!err)
    err = read_records (&reader);
  if (err)
    return err;
  read_features (&reader, stream);
  perf_events_describe (&header->events, collector);
  warn_of_losses (&reader);
  return NULL;
}
