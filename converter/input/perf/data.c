/* Reading perf.data: a file, a pipe or a directory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/error.h"
#include "converter/input/formats.h"
#include "converter/input/perf/arm-spe.h"
#include "converter/input/perf/deferred.h"
#include "converter/input/perf/header.h"
#include "converter/input/perf/queue.h"
#include "converter/input/perf/tasks.h"

#include <unistd.h>

/* The last kinds of record that Linux 6.17 and its perf write.  */
#define LAST_KERNEL_RECORD 22
#define LAST_PERF_RECORD 84

/* The kinds of RECORD_AUXTRACE_INFO.  */
#define AUXTRACE_ARM_SPE 4
static const char *const auxtrace_names[]
    = { "processor", "Intel PT", "Intel BTS", "CoreSight", "Arm SPE" };

#define INJECT_ADVICE                                                         \
  "turn that into samples with 'perf inject --itrace=i100000il --strip'"

/* One of the files that hold records.  */
struct record_source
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
  struct record_source **sources; /* An stb array.  */
  struct perf_deferred deferred;
  bool events_checked;
  size_t auxtrace; /* The kind of its trace, if HAS_AUXTRACE.  */
  bool has_auxtrace, uses_spe;
  struct arm_spe spe;
  uint64_t lost_records, lost_samples, throttles, trace_gaps, unknown_records;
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
  arrfree (reader->spe.operations);
  perf_deferred_deinit (&reader->deferred);
  perf_queue_deinit (&reader->queue);
  perf_events_deinit (&reader->header.events);
}

static struct error *
check_events (struct perf_reader *reader)
{
  if (reader->events_checked)
    return NULL;
  reader->events_checked = true;
  return perf_events_check (&reader->header.events, reader->collector);
}

/* Which events have samples is not known until the end, so the choice changes
   whenever a better one has its first.  */
static void
change_event (struct perf_reader *reader)
{
  perf_deferred_flush (&reader->deferred, ANY_PID);
  collector_change_event (reader->collector);
}

static struct error *
apply_sample (struct perf_reader *reader, struct perf_record *record)
{
  struct collector *collector = reader->collector;
  struct perf_events *events = &reader->header.events;
  struct error *err = check_events (reader);
  if (err)
    return err;

  struct perf_event *event
      = reader->uses_spe ? NULL : perf_events_of (events, record);
  if (event && !event->judged && perf_events_judge (events, event, collector))
    {
      change_event (reader);
      collector->marks_not_taken
          = !(event->attr.branch_sample_type & PERF_SAMPLE_BRANCH_ANY);
    }
  if (!event || !event->chosen)
    collector_skip (collector, DROP_OTHER_EVENT, 1);
  else if (perf_record_is_from_guest (record))
    collector_skip (collector, DROP_NO_MAPPING, 1);
  else
    {
      struct sample sample;
      perf_event_read_sample (event, &record->body, &sample);
      if (!record->body.error)
        perf_deferred_add (&reader->deferred, &sample);
    }
  return NULL;
}

/* Return the time of RECORD, or 0.  */
static uint64_t
time_of (const struct perf_reader *reader, const struct perf_record *record)
{
  const struct perf_event *event
      = perf_events_of (&reader->header.events, record);
  return event ? perf_event_time (event, record) : 0;
}

/* Apply RECORD, whose turn has come.  */
static struct error *
apply_record (void *context, struct perf_record *record)
{
  struct perf_reader *reader = context;
  struct error *err = NULL;
  /* The mappings that waiting samples need are about to go.  */
  if (record->type == PERF_RECORD_COMM && record->body.size >= 8
      && record->misc & PERF_RECORD_MISC_COMM_EXEC)
    perf_deferred_flush (&reader->deferred, load_u64 (record->body.data));
  if (record->type == PERF_RECORD_SAMPLE)
    err = apply_sample (reader, record);
  else if (record->type == RECORD_CALLCHAIN_DEFERRED)
    perf_deferred_join (&reader->deferred, &record->body);
  else
    err = perf_task_apply (record, time_of (reader, record),
                           reader->collector);
  return err ? err : stream_damaged (record->body.error);
}

static struct error *
enqueue (struct perf_reader *reader, struct record_source *source,
         struct perf_record *record)
{
  source->time = time_of (reader, record);
  return perf_queue_add (&reader->queue, record, source->time);
}

/* Prepare for the kind of trace that BODY announces.  */
static void
start_trace (struct perf_reader *reader, struct cursor *body)
{
  uint64_t kind = cursor_number (body, 4, "the kind of trace");
  reader->has_auxtrace = true;
  reader->auxtrace = kind < ARRAY_SIZE (auxtrace_names) ? kind : 0;
  reader->collector->pids_are_unsure |= kind == AUXTRACE_ARM_SPE;
}

/* Use the SPE trace instead of any other event, unless --event names one.  */
static struct error *
choose_spe (struct perf_reader *reader)
{
  const struct perf_event *event = arm_spe_event (&reader->header.events);
  struct error *err = check_events (reader);
  if (err || !event || !perf_event_is_wanted (event, reader->collector))
    return err;
  change_event (reader);
  reader->uses_spe = true;
  return arm_spe_start (&reader->spe, event, reader->collector);
}

/* Read the piece of trace that follows BODY in RECORDS.  */
static struct error *
read_trace (struct perf_reader *reader, struct perf_records *records,
            struct cursor *body)
{
  if (reader->auxtrace != AUXTRACE_ARM_SPE
      || records->next <= records->stream->offset)
    return NULL;
  struct error *err = reader->uses_spe ? NULL : choose_spe (reader);
  if (!err && reader->uses_spe)
    arm_spe_read (&reader->spe, body, records->stream, reader->collector);
  return err ? err : stream_damaged (body->error);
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
accept_record (struct perf_reader *reader, struct record_source *source,
               struct perf_record *record)
{
  struct cursor *body = &record->body;
  switch (record->type)
    {
    case PERF_RECORD_SAMPLE:
    case RECORD_CALLCHAIN_DEFERRED:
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
      return read_trace (reader, &source->records, body);
    case PERF_RECORD_LOST:
      cursor_take (body, 8, "a count of lost records");
      reader->lost_records
          += cursor_number (body, 8, "a count of lost records");
      break;
    case PERF_RECORD_LOST_SAMPLES:
      reader->lost_samples
          += cursor_number (body, 8, "a count of lost samples");
      break;
    case PERF_RECORD_AUX:
      cursor_take (body, 16, "the state of a trace");
      if (cursor_number (body, 8, "the state of a trace")
          & PERF_AUX_FLAG_TRUNCATED)
        reader->trace_gaps++;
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

static struct record_source *
add_source (struct perf_reader *reader)
{
  struct record_source *source = XCNEW (struct record_source);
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
      struct record_source *source = add_source (reader);
      struct error *err
          = stream_init (&source->stream, path, main_file->shows_progress);
      if (err)
        return err;
      perf_records_init (&source->records, &source->stream, UINT64_MAX);
    }
}

/* Return the source that is furthest behind, or null if all have ended.  */
static struct record_source *
next_source (const struct perf_reader *reader)
{
  struct record_source *next = NULL;
  ARRAY_FOR_EACH (source, reader->sources)
    if (!(*source)->ended && (!next || (*source)->time < next->time))
      next = *source;
  return next;
}

static struct error *
read_records (struct perf_reader *reader)
{
  struct error *err = NULL;
  for (struct record_source *source; !err && (source = next_source (reader));)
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
  if (!err)
    err = deliver_all (reader);
  perf_deferred_flush (&reader->deferred, ANY_PID);
  return err;
}

static bool
is_cut_short (const struct perf_reader *reader)
{
  ARRAY_FOR_EACH (source, reader->sources)
    if ((*source)->records.cut_short)
      return true;
  return reader->header.unfinished;
}

#define SAMPLES_PER_HARMLESS_LOSS 100

static void
warn_of_losses (const struct perf_reader *reader)
{
  const struct
  {
    uint64_t count;
    const char *text, *advice;
  } losses[] = {
    { reader->lost_records, "records were lost when perf's buffer was full",
      "; mappings may be among them, so record with a longer period, or give "
      "perf record a larger -m" },
    { reader->lost_samples, "samples were lost while recording", "" },
    { reader->throttles, "times the kernel throttled the sampling",
      "; record with a longer period" },
    { reader->trace_gaps,
      "times the trace stopped because its buffer was full",
      "; record with a larger -m" },
    { reader->unknown_records, "records of unknown types were skipped", "" },
    { reader->header.n_empty_build_ids,
      "build ids are empty, so those binaries are matched by name", "" },
  };
  /* A few losses do no harm, and call for nothing.  */
  uint64_t few = (reader->collector->plain + reader->collector->stacks)
                 / SAMPLES_PER_HARMLESS_LOSS;
  if (is_cut_short (reader))
    collector_warn (reader->collector,
                    "the recording is cut short, as when perf is killed; "
                    "the records that are whole were used");
  for (size_t i = 0; i < ARRAY_SIZE (losses); i++)
    if (losses[i].count)
      collector_warn (reader->collector, "%" PRIu64 " %s%s", losses[i].count,
                      losses[i].text,
                      losses[i].count > few ? losses[i].advice : "");
}

/* Say what the file has besides samples, or instead of them.  */
static struct error *
report_other_contents (const struct perf_reader *reader)
{
  struct collector *collector = reader->collector;
  if (reader->header.is_stat && !reader->events_checked)
    return error_new ("%s: the counters of 'perf stat record', with no "
                      "samples; make a recording with 'afdo record'",
                      collector->name);
  if (!reader->has_auxtrace || reader->auxtrace == AUXTRACE_ARM_SPE)
    return NULL;
  const char *kind = auxtrace_names[reader->auxtrace];
  if (!reader->events_checked)
    return error_new ("%s: has no samples, only its %s trace; " INJECT_ADVICE,
                      collector->name, kind);
  collector_warn (collector, "its %s trace was skipped; " INJECT_ADVICE, kind);
  return NULL;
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
      = { collector, .queue = { apply_record, &reader },
          .deferred.collector = collector };
  struct perf_header *header = &reader.header;
  collector->names_events = true;
  if (stream->size)
    collector->span = recording_span_of (stream->name);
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
  if (reader.uses_spe)
    arm_spe_describe (&reader.spe, collector);
  else
    perf_events_describe (&header->events, collector);
  warn_of_losses (&reader);
  return report_other_contents (&reader);
}
