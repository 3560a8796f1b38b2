/* Reading what "perf script" prints: plain samples, branch records, or hybrid
   samples, which are a call stack and then a line of branch records.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/error.h"
#include "converter/input/event-name.h"
#include "converter/input/formats.h"
#include "converter/input/script/sample-line.h"
#include "converter/input/text-words.h"

/* The outer frames of a deeper call stack are dropped.  */
#define MAX_FRAMES 4096

static const char *const kind_names[N_SCRIPT_KINDS]
    = { [SCRIPT_PLAIN] = "plain samples",
        [SCRIPT_BRANCHES] = "branch records",
        [SCRIPT_HYBRID] = "hybrid samples" };

/* What is known of a sample before its branches.  */
struct heading
{
  uint32_t pid;
  uint64_t period, count;
  const char *event; /* Interned, or null.  */
  bool is_read;
};

static const struct heading no_heading = { .pid = ANY_PID, .count = 1 };

/* A line with only an address: a sample, a frame, a pid or a repeat count.  */
struct bare_line
{
  uint64_t address;
  uint64_t decimal; /* What it is as such, or 0.  */
  const char *dso;  /* Interned, or null.  */
  uint64_t number;
  char indent; /* A tab, a space or 0.  */
};

struct script_reader
{
  struct collector *collector;
  struct text_lines lines;
  struct script_line line;

  /* What has been read of the next sample.  */
  struct heading heading;
  struct bare_line *pending;  /* An stb array.  */
  bool pending_ended;         /* By a blank line.  */
  struct stack_entry *frames; /* An stb array, once PENDING is a stack.  */

  /* The first event seen without branch records, and the first with them.  */
  const char *events[2];
  uint64_t first_lines[N_SCRIPT_KINDS]; /* Of each kind of sample, or 0.  */
  uint64_t n_samples, lone_stacks, unplaced_stacks, losses;
  bool has_data, has_user_samples, has_link_addresses;
};

static void
script_reader_deinit (struct script_reader *reader)
{
  text_lines_deinit (&reader->lines);
  arrfree (reader->line.branches);
  arrfree (reader->pending);
  arrfree (reader->frames);
}

/* Return whether to use samples of EVENT that have branches or not.  */
static bool
is_chosen_event (struct script_reader *reader, const char *event,
                 bool has_branches)
{
  struct collector *collector = reader->collector;
  const char *wanted = collector->options->event;
  const char **chosen = &reader->events[has_branches];
  collector->names_events |= event != NULL;
  if (!event || event == *chosen)
    return true;
  if (wanted && !event_name_matches (event, wanted))
    return false;
  if (*chosen && event_names_differ_in_pmu (*chosen, event))
    return true;
  if (*chosen)
    {
      /* A measure of work is better than, say, page faults.  */
      if (reader->events[true] || collector->unit != PERIOD_UNKNOWN
          || event_name_unit (event) == PERIOD_UNKNOWN)
        return false;
      collector_change_event (collector);
    }
  *chosen = event;
  if (has_branches || !reader->events[true])
    {
      collector->unit = event_name_unit (event);
      collector->precise = event_name_is_precise (event);
    }
  return true;
}

/* With no mapping of user code, addresses can only be those of the binary.  */
static void
assume_link_addresses (struct script_reader *reader)
{
  struct collector *collector = reader->collector;
  if (!address_spaces_process (&collector->spaces, ANY_PID)->mappings)
    {
      collector_map_link_addresses (collector, ANY_PID, NULL, NULL);
      reader->has_link_addresses = true;
    }
}

/* Pass on the sample of the current heading at ADDRESS, with the BRANCHES of
   an stb array.  It is of KIND, and starts at line NUMBER.  */
static void
emit (struct script_reader *reader, uint64_t address,
      const struct branch *branches, enum script_kind kind, uint64_t number)
{
  struct collector *collector = reader->collector;
  struct heading heading = reader->heading;
  reader->heading = no_heading;
  if (!is_chosen_event (reader, heading.event, kind != SCRIPT_PLAIN))
    {
      collector_skip (collector, DROP_OTHER_EVENT, heading.count);
      return;
    }
  if (!reader->first_lines[kind])
    reader->first_lines[kind] = number;
  /* The kernel gets samples while it starts a program, before any mapping.  */
  if (!reader->has_user_samples && (branches || !is_kernel_address (address)))
    {
      assume_link_addresses (reader);
      reader->has_user_samples = true;
    }
  reader->n_samples++;
  struct sample sample
      = { .pid = collector_likely_pid (collector, heading.pid,
                                       branches ? branches->to : address),
          .address = address,
          .count = heading.count,
          .events = saturating_multiply (heading.period, heading.count),
          .branches = branches,
          .n_branches = arrlenu (branches),
          .frames = reader->frames,
          .n_frames = arrlenu (reader->frames) };
  collector_add_sample (collector, &sample);
}

/* Return the address of FRAME.  Some releases of perf print the frames of user
   code as file offsets, which only the name of the file can place.  */
static uint64_t
frame_address (struct script_reader *reader, const struct bare_line *frame)
{
  struct address_spaces *spaces = &reader->collector->spaces;
  const struct process *process
      = address_spaces_find (spaces, reader->heading.pid);
  if (!process || !process->mappings)
    process = address_spaces_process (spaces, ANY_PID);
  if (process_mapping_at (process, frame->address)
      || frame->address >= FIRST_SHARED_ADDRESS || !process->mappings)
    return frame->address;
  if (frame->dso)
    ARRAY_FOR_EACH (mapping, process->mappings)
      if (frame->address - mapping->offset < mapping->size
          && mapping->file->binary.path
          && strcmp (mapping->file->binary.path, frame->dso) == 0)
        return frame->address - mapping->offset + mapping->start;
  reader->unplaced_stacks += frame == reader->pending && !frame->dso;
  return frame->address;
}

/* Like emit, for the call stack that the pending lines are.  */
static void
emit_stack (struct script_reader *reader, const struct branch *branches,
            enum script_kind kind)
{
  ARRAY_FOR_EACH (frame, reader->pending)
    arrput (reader->frames,
            (struct stack_entry){ frame_address (reader, frame) });
  emit (reader, reader->frames->address, branches, kind,
        reader->pending->number);
  arrfree (reader->frames);
}

static void
clear_pending (struct script_reader *reader)
{
  if (reader->pending)
    arrdeln (reader->pending, 0, arrlenu (reader->pending));
  reader->pending_ended = false;
}

static bool
has_pending_stack (const struct script_reader *reader)
{
  return arrlen (reader->pending) > 0 && reader->pending->indent == '\t';
}

/* No branches follow the pending lines, so they are whole samples.  */
static void
flush_pending (struct script_reader *reader)
{
  reader->lone_stacks += has_pending_stack (reader);
  if (has_pending_stack (reader))
    emit_stack (reader, NULL, SCRIPT_PLAIN);
  else
    ARRAY_FOR_EACH (bare, reader->pending)
      emit (reader, bare->address, NULL, SCRIPT_PLAIN, bare->number);
  clear_pending (reader);
}

static bool
is_known_pid (const struct script_reader *reader, uint64_t number)
{
  const struct process *process
      = address_spaces_find (&reader->collector->spaces, number);
  return number <= UINT32_MAX && process && process->mappings;
}

/* A sample starts with a line that has INDENT.  Take a decimal number just
   before it as a pid or, in the first column, as llvm-profgen's repeat
   count.  */
static void
take_leading_number (struct script_reader *reader, char indent)
{
  if (arrlen (reader->pending) == 0 || has_pending_stack (reader))
    return;
  struct bare_line last = arrlast (reader->pending);
  bool is_count = !last.indent && indent && arrlen (reader->pending) == 1;
  if (!last.decimal || (!is_count && indent != '\t'))
    return;
  (void)arrpop (reader->pending);
  flush_pending (reader);
  if (!is_count || is_known_pid (reader, last.decimal))
    reader->heading.pid = last.decimal;
  else if (last.decimal <= MAX_STATED_COUNT)
    reader->heading.count = last.decimal;
  else
    text_lines_fail (&reader->lines, last.number,
                     "the count is above the limit of 2^48; scale it down");
}

static void
accept_bare_line (struct script_reader *reader, const char *text)
{
  char indent = reader->line.indent;
  take_leading_number (reader, indent);
  bool is_full = arrlen (reader->pending) == MAX_FRAMES;
  if (reader->pending_ended || has_pending_stack (reader) != (indent == '\t')
      || (is_full && indent != '\t'))
    flush_pending (reader);
  else if (is_full)
    return;
  struct bare_line bare
      = { .address = reader->line.address,
          .dso = map_intern (&reader->collector->strings, reader->line.dso),
          .number = reader->lines.number,
          .indent = indent };
  text = skip_blanks (text);
  if (!take_decimal (&text, &bare.decimal) || *text)
    bare.decimal = 0;
  arrput (reader->pending, bare);
}

/* Count the sample whose heading no address has followed, if there is one.
   Above the first sample, that may be a title.  */
static void
skip_empty_sample (struct script_reader *reader)
{
  const struct heading *heading = &reader->heading;
  if (heading->is_read && reader->n_samples)
    collector_skip (reader->collector, DROP_NO_MAPPING, 1);
}

static void
accept_heading (struct script_reader *reader)
{
  const struct script_line *line = &reader->line;
  struct heading *heading = &reader->heading;
  skip_empty_sample (reader);
  heading->is_read = true;
  heading->pid = line->pid;
  heading->period = line->period <= MAX_STATED_COUNT ? line->period : 0;
  heading->event = map_intern (&reader->collector->strings, line->event);
  if (line->pid_may_be_period && !is_known_pid (reader, line->pid))
    heading->period = line->pid;
}

/* Accept the current line, whose TEXT has fields of a sample.  */
static void
accept_sample_line (struct script_reader *reader, const char *text)
{
  const struct script_line *line = &reader->line;
  const struct branch *branches
      = arrlen (line->branches) ? line->branches : NULL;
  if (!line->has_heading && !branches)
    {
      accept_bare_line (reader, text);
      return;
    }

  take_leading_number (reader, ' ');
  if (!line->has_heading && !line->has_address && arrlen (reader->pending))
    {
      emit_stack (reader, branches, SCRIPT_HYBRID);
      clear_pending (reader);
      return;
    }
  flush_pending (reader);
  if (line->has_heading)
    accept_heading (reader);
  if (line->has_address || branches)
    emit (reader, line->address, branches,
          branches ? SCRIPT_BRANCHES : SCRIPT_PLAIN, reader->lines.number);
}

/* Return whether TEXT is one of the remarks that perf mixes in.  */
static bool
is_remark (const char *text)
{
  static const char *const starts[]
      = { "Warning:", "Processed ", "Check IO/CPU overload", "[ perf " };
  for (size_t i = 0; i < ARRAY_SIZE (starts); i++)
    if (starts_with (text, starts[i]))
      return true;
  return false;
}

static void
refuse_line (struct script_reader *reader, const char *cause)
{
  struct text_lines *lines = &reader->lines;
  if (lines->is_unended)
    collector_warn (reader->collector,
                    "line %" PRIu64 " is cut short, and was left out",
                    lines->number);
  else
    text_lines_fail (lines, lines->number,
                     "%s; write the script with 'perf script "
                     "--show-mmap-events -F pid,ip,brstack'",
                     cause);
}

static void
accept_line (struct script_reader *reader, char *text)
{
  const char *record = script_record_name (text);
  if (record)
    {
      flush_pending (reader);
      reader->has_data = true;
      reader->losses += starts_with (record, "LOST");
      if (!script_record_apply (record, reader->collector))
        refuse_line (reader, "this record is malformed");
      if (!reader->lines.error)
        reader->lines.error = collector_check_limits (reader->collector);
      return;
    }
  if (strstr (text, "DEFERRED CALLCHAIN"))
    {
      refuse_line (reader, "--no-merge-callchains has parted this call stack "
                           "from its sample");
      return;
    }
  enum line_status status = script_line_parse (&reader->line, text);
  if (status == LINE_SAMPLE)
    {
      reader->has_data = true;
      accept_sample_line (reader, text);
    }
  else if (status == LINE_BAD_BRANCH)
    refuse_line (reader, "a branch record is malformed, or has no addresses");
  else if (reader->has_data)
    refuse_line (reader, "this is no sample, call stack or record");
}

/* Return whether the first plain sample is really half of a hybrid one.  */
static bool
lacks_branch_line (const struct script_reader *reader)
{
  if (!reader->first_lines[SCRIPT_PLAIN])
    return false;
  /* Timer samples have call stacks too, but never come singly.  */
  return (reader->first_lines[SCRIPT_HYBRID]
              ? reader->events[false] == reader->events[true]
              : reader->n_samples == 1 && reader->lone_stacks == 1);
}

/* Check that the script has samples, whole and of the kind of earlier
   ones.  */
static void
check_samples (struct script_reader *reader)
{
  struct text_lines *lines = &reader->lines;
  struct collector *collector = reader->collector;
  struct recording *recording = collector->recording;
  enum script_kind kind = SCRIPT_HYBRID;
  while (kind != SCRIPT_PLAIN && !reader->first_lines[kind])
    kind--;

  if (lacks_branch_line (reader))
    text_lines_fail (lines, reader->first_lines[SCRIPT_PLAIN],
                     "this hybrid sample has a call stack but no line of "
                     "branch records; write the script again, or remove it");
  else if (!reader->first_lines[kind])
    {
      if (!collector->options->allow_no_samples)
        text_lines_fail (lines, lines->number,
                         "the script ends with no samples%s; write it with "
                         "'perf script --show-mmap-events -F pid,ip,brstack'",
                         collector->options->event ? " of that event" : "");
    }
  else if (!recording->first_script)
    {
      recording->first_script = xstrdup (collector->name);
      recording->script_kind = kind;
    }
  else if (recording->script_kind != kind)
    text_lines_fail (lines, reader->first_lines[kind],
                     "this script has %s, but %s has %s; convert them apart, "
                     "and use 'afdo merge'",
                     kind_names[kind], recording->first_script,
                     kind_names[recording->script_kind]);
}

struct error *
perf_script_read (struct collector *collector, struct stream *stream)
{
  SCOPED (script_reader) reader
      = { collector, .lines = stream_lines (stream),
          .line.collector = collector, .heading = no_heading };
  collector->pids_are_unsure = collector->marks_not_taken = true;
  for (char *text; (text = text_lines_next (&reader.lines));)
    if (!*text)
      reader.pending_ended = arrlen (reader.pending) > 0;
    else if (!is_remark (text))
      accept_line (&reader, text);
  flush_pending (&reader);
  skip_empty_sample (&reader);
  if (!reader.has_data && !reader.lines.error)
    return not_a_recording (stream, reader.lines.number);

  check_samples (&reader);
  if (reader.losses)
    collector_warn (collector,
                    "%" PRIu64 " times records were lost while recording; "
                    "record with a larger -m or a longer period",
                    reader.losses);
  if (reader.has_link_addresses && !collector->n_windows)
    collector_warn (collector,
                    "no mapping comes before the samples, so the binary is "
                    "taken to be loaded where it was linked; for a PIE or a "
                    "library, run perf script with --show-mmap-events");
  if (reader.unplaced_stacks && !collector->stacks)
    collector_warn (collector,
                    "%" PRIu64 " call stacks start outside any mapping, as "
                    "when perf prints file offsets; run perf script with -G, "
                    "or add dso to its fields",
                    reader.unplaced_stacks);
  return reader.lines.error;
}
