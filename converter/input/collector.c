/* The files and mappings of one recording, and its final sums.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/collector.h"

#include "common/error.h"

#include <stdarg.h>

#define DELETED_SUFFIX " (deleted)"

void
collector_init (struct collector *collector, struct recording *recording,
                const char *name, const struct recording_options *options)
{
  *collector = (struct collector){ .name = name,
                                   .options = options,
                                   .recording = recording };
  collector->kernel = address_spaces_process (&collector->spaces, KERNEL_PID);
  collector->process = collector->kernel;
}

void
collector_deinit (struct collector *collector)
{
  ARRAY_FOR_EACH (file, collector->files)
    {
      recorded_binary_deinit (&(*file)->binary);
      tally_deinit (&(*file)->addresses);
      tally_deinit (&(*file)->ranges);
      tally_deinit (&(*file)->branches);
      free (*file);
    }
  arrfree (collector->files);
  map_deinit (&collector->files_by_key);
  map_deinit (&collector->build_ids);
  map_deinit (&collector->strings);
  address_spaces_deinit (&collector->spaces);
}

struct mapped_file *
collector_file (struct collector *collector, const char *path,
                const char *build_id, enum address_origin origin)
{
  AUTO_FREE char *key = xasprintf ("%d %s %s", origin,
                                   build_id ? build_id : "", path ? path : "");
  void **slot = map_slot_string (&collector->files_by_key, key);
  if (!*slot)
    {
      struct mapped_file *file = XCNEW (struct mapped_file);
      file->binary.path = path ? xstrdup (path) : NULL;
      file->binary.build_id = build_id ? xstrdup (build_id) : NULL;
      file->binary.origin = origin;
      arrput (collector->files, file);
      *slot = file;
    }
  return *slot;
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

static bool
is_anonymous (const char *path)
{
  static const char *const prefixes[]
      = { "//anon",  "/anon_hugepage",  "/dev/zero",     "[anon",
          "/memfd:", "/dev/hugepages/", "/mnt/hugetlbfs" };
  for (size_t i = 0; i < ARRAY_SIZE (prefixes); i++)
    if (starts_with (path, prefixes[i]))
      return true;
  return false;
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

void
collector_map (struct collector *collector, const struct mmap_event *event)
{
  enum address_origin origin = origin_of (event);
  AUTO_FREE char *path = event->path ? plain_path (event->path) : NULL;
  struct mapping mapping
      = { .start = event->start,
          .size = event->size,
          .offset = event->offset,
          .file = collector_file (collector, path, event->build_id, origin),
          .anonymous = path && is_anonymous (path) };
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
      = { .size = INT64_MAX,
          .file = collector_file (collector, path, build_id, ORIGIN_LINK) };
  address_spaces_map (&collector->spaces, pid, user_space);
}

uint32_t
collector_likely_pid (const struct collector *collector, uint32_t pid,
                      uint64_t address)
{
  const struct process *process
      = address_spaces_find (&collector->spaces, pid);
  bool has_address = process && pid != KERNEL_PID
                     && (is_kernel_address (address)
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
  *map_slot_string (&collector->build_ids, key)
      = (void *)map_intern (&collector->strings, build_id);
}

void
collector_skip (struct collector *collector, enum drop_reason reason,
                uint64_t samples)
{
  struct recording *recording = collector->recording;
  recording->total.samples += samples;
  recording->skipped[reason].samples += samples;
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

/* Complete the binary of FILE from its tallies.  */
static void
finish_file (const struct collector *collector, struct mapped_file *file)
{
  struct recorded_binary *binary = &file->binary;
  if (binary->path && !binary->build_id)
    {
      const char *id = map_find_string (&collector->build_ids, binary->path);
      binary->build_id = id ? xstrdup (id) : NULL;
    }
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
