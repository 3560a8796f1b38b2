/* The state of one recording while it is read, and its final sums.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/collector.h"

#include "common/util/error.h"

#include <stdarg.h>

void
collector_init (struct collector *collector, struct recording *recording,
                const char *name, const struct recording_options *options)
{
  *collector = (struct collector){ .name = name,
                                   .options = options,
                                   .recording = recording,
                                   .earlier_total = recording->total };
  memcpy (collector->earlier_skipped, recording->skipped,
          sizeof recording->skipped);
  collector->kernel = address_spaces_process (&collector->spaces, KERNEL_PID);
  collector->process = collector->kernel;
}

static void
mapped_file_deinit (struct mapped_file *file)
{
  recorded_binary_deinit (&file->binary);
  tally_deinit (&file->addresses);
  tally_deinit (&file->ranges);
  tally_deinit (&file->branches);
  tally_deinit (&file->values);
  for (size_t i = 0; i < RETPOLINE_EXITS; i++)
    tally_deinit (&file->retpolines[i]);
  tally_deinit (&file->times);
}

void
collector_deinit (struct collector *collector)
{
  ARRAY_FOR_EACH (file, collector->files)
    {
      mapped_file_deinit (*file);
      free (*file);
    }
  arrfree (collector->files);
  map_deinit (&collector->files_by_key);
  map_deinit (&collector->windows);
  map_deinit (&collector->latest_files);
  map_deinit (&collector->ambiguous_paths);
  map_deinit (&collector->build_ids);
  map_deinit (&collector->strings);
  address_spaces_deinit (&collector->spaces);
}

void
collector_skip (struct collector *collector, enum drop_reason reason,
                uint64_t samples)
{
  struct recording *recording = collector->recording;
  recording->total.samples += samples;
  recording->skipped[reason].samples += samples;
}

static void
forget_samples (struct mapped_file *file)
{
  struct recorded_binary *binary = &file->binary;
  struct mapped_file empty = { .binary = { binary->path, binary->build_id,
                                           .origin = binary->origin },
                               .history = file->history,
                               .window = file->window };
  binary->path = binary->build_id = NULL;
  mapped_file_deinit (file);
  *file = empty;
}

void
collector_change_event (struct collector *collector)
{
  struct recording *recording = collector->recording;
  uint64_t samples
      = recording->total.samples - collector->earlier_total.samples;
  recording->total = collector->earlier_total;
  memcpy (recording->skipped, collector->earlier_skipped,
          sizeof recording->skipped);
  collector_skip (collector, DROP_OTHER_EVENT, samples);
  ARRAY_FOR_EACH (file, collector->files)
    forget_samples (*file);
  collector->stacks = collector->unmapped_stacks = collector->kernel_branches
      = 0;
  collector->plain = collector->unmapped_plain = collector->single_branches
      = 0;
}

void
collector_warn (struct collector *collector, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  AUTO_FREE char *text = xvasprintf (format, arguments);
  va_end (arguments);
  arrput (collector->recording->warnings,
          xasprintf ("%s: %s", collector->name, text));
}

static enum trace_kind
trace_kind_of (const struct collector *collector)
{
  if (collector->stacks)
    return TRACE_NONE;
  if (collector->single_branches == collector->plain && collector->plain)
    return TRACE_BRANCHES;
  return collector->is_trace ? TRACE_OPERATIONS : TRACE_NONE;
}

/* Complete the binary of FILE from its tallies.  */
static void
finish_file (struct collector *collector, struct mapped_file *file)
{
  struct recorded_binary *binary = &file->binary;
  if (!binary->build_id)
    collector_identify_file (collector, file);
  binary->ranges = tally_take (&file->ranges);
  binary->branches = tally_take (&file->branches);
  binary->values = tally_take (&file->values);
  for (size_t i = 0; i < RETPOLINE_EXITS; i++)
    binary->retpolines[i] = tally_take (&file->retpolines[i]);
  binary->times = tally_take (&file->times);
  if (file->stack_ranges)
    binary->with_branches.events
        = (unsigned __int128)binary->with_branches.events
          * tally_total (binary->ranges) / file->stack_ranges;

  /* Where there are branch records, the event was chosen for those, and the
     few samples that lack them say nothing about time.  */
  if (collector->stacks)
    {
      binary->stack_addresses = tally_take (&file->addresses);
      binary->plain = (struct sample_total){ 0 };
    }
  else
    binary->addresses = tally_take (&file->addresses);
  struct sample_total *total
      = collector->stacks ? &binary->with_branches : &binary->plain;
  total->unit = total->events ? collector->unit : PERIOD_UNKNOWN;
  total->precise = collector->precise;
  total->looked_ahead = collector->looked_ahead;
  total->trace = trace_kind_of (collector);
}

static bool
same_text (const char *a, const char *b)
{
  return a && b ? strcmp (a, b) == 0 : a == b;
}

/* Add BINARY to one of the first N_EARLIER in RECORDING, or move it there.  */
static void
hand_over (struct recording *recording, size_t n_earlier,
           struct recorded_binary *binary)
{
  for (size_t i = 0; i < n_earlier; i++)
    {
      struct recorded_binary *known = &recording->binaries[i];
      if (same_text (known->path, binary->path)
          && same_text (known->build_id, binary->build_id)
          && known->mismatch == binary->mismatch
          && recorded_binary_compatible (known, binary))
        {
          recorded_binary_add (known, binary);
          return;
        }
    }
  arrput (recording->binaries, *binary);
  *binary = (struct recorded_binary){ 0 };
}

void
collector_finish (struct collector *collector)
{
  struct recording *recording = collector->recording;
  size_t n_earlier = arrlenu (recording->binaries);
  ARRAY_FOR_EACH (file, collector->files)
    {
      finish_file (collector, *file);
      struct recorded_binary *binary = &(*file)->binary;
      if (binary->plain.samples || binary->with_branches.samples)
        hand_over (recording, n_earlier, binary);
    }

  struct amount *skipped = recording->skipped;
  if (collector->stacks)
    skipped[DROP_NO_BRANCHES].samples += collector->plain;
  skipped[DROP_NO_MAPPING].samples += collector->stacks
                                          ? collector->unmapped_stacks
                                          : collector->unmapped_plain;
  if (collector->options->event && !collector->names_events)
    collector_warn (collector, "its samples do not name their event, so all "
                               "were used despite --event");
  if (collector->kernel_branches)
    collector_warn (collector,
                    "branch records that return from the kernel, which were "
                    "not taken for calls: %" PRIu64,
                    collector->kernel_branches);
}
