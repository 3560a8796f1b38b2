/* The files and mappings of one recording, and its final sums.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/collector.h"

#include "common/error.h"

#include <stdarg.h>

#define DELETED_SUFFIX " (deleted)"

/* The addresses that a binary has when it is known only by its build id.  */
#define WINDOW_SIZE (UINT64_C (1) << 47)
#define MAX_WINDOWS (FIRST_SHARED_ADDRESS / WINDOW_SIZE)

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

static struct mapped_file *
find_file (struct collector *collector, const char *path, const char *build_id,
           enum address_origin origin, struct file_history history)
{
  AUTO_FREE char *key = xasprintf (
      "%d %d %d %" PRIx64 " %" PRIx64 " %" PRIx64 " %s %s", origin,
      history.change, history.is_deleted, history.version.device,
      history.version.inode, history.version.generation,
      build_id ? build_id : "", path ? path : "");
  void **slot = map_slot_string (&collector->files_by_key, key);
  if (!*slot)
    {
      struct mapped_file *file = XCNEW (struct mapped_file);
      file->binary.path = path ? xstrdup (path) : NULL;
      file->binary.build_id = build_id ? xstrdup (build_id) : NULL;
      file->binary.origin = origin;
      file->history = history;
      arrput (collector->files, file);
      *slot = file;
    }
  return *slot;
}

struct mapped_file *
collector_file (struct collector *collector, const char *path,
                const char *build_id, enum address_origin origin)
{
  return find_file (collector, path, build_id, origin,
                    (struct file_history){ 0 });
}

/* Return the place of the file that was last mapped from where FILE was.  */
static void **
latest_file_slot (struct collector *collector, const struct mapped_file *file)
{
  AUTO_FREE char *key = xasprintf (
      "%" PRIx64 " %s", file->history.version.device, file->binary.path);
  return map_slot_string (&collector->latest_files, key);
}

/* Return a copy of the recorded PATH without what perf and Linux add.  */
static char *
plain_path (const char *path)
{
  if (starts_with (path, KERNEL_PATH))
    return xstrdup (KERNEL_PATH);
  size_t suffix
      = ends_with (path, DELETED_SUFFIX) ? strlen (DELETED_SUFFIX) : 0;
  return xstrndup (path, strlen (path) - suffix);
}

static enum address_origin
origin_of (const struct mmap_event *event)
{
  if (!event->path)
    return ORIGIN_FILE;
  if (starts_with (event->path, KERNEL_PATH))
    return (event->offset == 0                  ? ORIGIN_LINK
            : ends_with (event->path, "_stext") ? ORIGIN_KERNEL_STEXT
                                                : ORIGIN_KERNEL_TEXT);
  return event->pid == KERNEL_PID ? ORIGIN_MODULE : ORIGIN_FILE;
}

/* Return the file that EVENT maps from PATH.  */
static struct mapped_file *
file_of (struct collector *collector, const struct mmap_event *event,
         const char *path)
{
  enum address_origin origin = origin_of (event);
  if (!path || !event->version.inode || path_is_anonymous (path))
    return collector_file (collector, path, event->build_id, origin);
  struct file_history history
      = { event->version,
          file_change_since (path, &event->version, event->time,
                             &collector->span),
          ends_with (event->path, DELETED_SUFFIX) };
  struct mapped_file *file
      = find_file (collector, path, NULL, origin, history);
  if (!history.is_deleted)
    *latest_file_slot (collector, file) = file;
  return file;
}

void
collector_map (struct collector *collector, const struct mmap_event *event)
{
  enum address_origin origin = origin_of (event);
  AUTO_FREE char *path = event->path ? plain_path (event->path) : NULL;
  struct mapping mapping = { .start = event->start,
                             .size = event->size,
                             .offset = event->offset,
                             .file = file_of (collector, event, path),
                             .anonymous = path && path_is_anonymous (path) };
  /* For the kernel, perf gives as the offset where its symbol was loaded.  */
  if (origin != ORIGIN_FILE && origin != ORIGIN_MODULE)
    mapping.offset = event->start - event->offset;
  address_spaces_map (&collector->spaces, event->pid, mapping);
  if (collector->pids_are_unsure && event->pid != KERNEL_PID)
    address_spaces_map (&collector->spaces, ANY_PID, mapping);
}

void
collector_map_link_addresses (struct collector *collector, uint32_t pid,
                              const char *path, const char *build_id)
{
  struct mapping user_space
      = { .size = FIRST_SHARED_ADDRESS,
          .file = collector_file (collector, path, build_id, ORIGIN_LINK) };
  address_spaces_map (&collector->spaces, pid, user_space);
}

bool
collector_place_by_build_id (struct collector *collector, const char *build_id,
                             uint64_t *address)
{
  void **slot = map_slot_string (&collector->windows, build_id);
  if (!*slot)
    {
      if (collector->n_windows == MAX_WINDOWS)
        return false;
      struct mapped_file *file
          = collector_file (collector, NULL, build_id, ORIGIN_LINK);
      file->window
          = FIRST_SHARED_ADDRESS + collector->n_windows++ * WINDOW_SIZE;
      address_spaces_map (
          &collector->spaces, KERNEL_PID,
          (struct mapping){ file->window, WINDOW_SIZE, .file = file });
      *slot = file;
    }
  const struct mapped_file *file = *slot;
  if (*address < WINDOW_SIZE)
    *address += file->window;
  return true;
}

uint32_t
collector_likely_pid (const struct collector *collector, uint32_t pid,
                      uint64_t address)
{
  const struct process *process
      = address_spaces_find (&collector->spaces, pid);
  bool has_address = process && pid != KERNEL_PID
                     && (address >= FIRST_SHARED_ADDRESS
                             ? process->mappings
                             : process_mapping_at (process, address));
  return has_address ? pid : ANY_PID;
}

struct error *
collector_check_limits (const struct collector *collector)
{
  if (!collector->spaces.is_over_limit)
    return NULL;
  return error_new ("%s: more mappings than the limit of %d in a process or "
                    "%d in all; record fewer processes, or for a shorter time",
                    collector->name, MAX_PROCESS_MAPPINGS, MAX_MAPPINGS);
}

void
collector_set_build_id (struct collector *collector, const char *path,
                        const char *build_id)
{
  AUTO_FREE char *key = plain_path (path);
  const char *id = map_intern (&collector->strings, build_id);
  void **slot = map_slot_string (&collector->build_ids, key);
  if (*slot && *slot != id)
    *map_slot_string (&collector->ambiguous_paths, key) = collector;
  *slot = (void *)id;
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

/* perf lists the build ids of the files that it finds at the recorded paths
   when the recording ends.  Return why that may not be FILE.  */
static enum build_doubt
doubt_listed_id (struct collector *collector, const struct mapped_file *file)
{
  const struct file_history *history = &file->history;
  if (!history->version.inode)
    return DOUBT_NONE;
  const struct mapped_file *latest = *latest_file_slot (collector, file);
  if ((latest
       && file_versions_differ (&history->version, &latest->history.version))
      || map_find_string (&collector->ambiguous_paths, file->binary.path))
    return DOUBT_SEVERAL_BUILDS;
  return (history->is_deleted || history->change == CHANGE_WHILE_RECORDED
              ? DOUBT_FILE_CHANGED
              : DOUBT_NONE);
}

/* Give FILE, which came without a build id, one or else a doubt.  */
static void
identify_file (struct collector *collector, struct mapped_file *file)
{
  struct recorded_binary *binary = &file->binary;
  if (!binary->path)
    {
      binary->doubt
          = collector->n_windows ? DOUBT_OTHERS_HAVE_IDS : DOUBT_NONE;
      return;
    }
  binary->doubt = doubt_listed_id (collector, file);
  const char *id = map_find_string (&collector->build_ids, binary->path);
  if (binary->doubt == DOUBT_NONE && id)
    binary->build_id = xstrdup (id);
  else if (binary->doubt == DOUBT_NONE
           && file->history.change != CHANGE_NONE_KNOWN)
    binary->doubt = DOUBT_FILE_CHANGED;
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
    identify_file (collector, file);
  binary->ranges = tally_take (&file->ranges);
  binary->branches = tally_take (&file->branches);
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
          && known->doubt == binary->doubt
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
