/* The files that a recording maps, and which builds they are.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/collector.h"

#include "common/util/base.h"
#include "common/util/error.h"

#define DELETED_SUFFIX " (deleted)"

/* The addresses that a binary has when it is known only by its build id.  */
#define WINDOW_SIZE (UINT64_C (1) << 47)
#define MAX_WINDOWS (FIRST_SHARED_ADDRESS / WINDOW_SIZE)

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

/* perf lists the build ids of the files that it finds at the recorded paths
   when the recording ends.  Return why that may not be FILE.  */
static enum build_mismatch
listed_id_mismatch (struct collector *collector,
                    const struct mapped_file *file)
{
  const struct file_history *history = &file->history;
  if (!history->version.inode)
    return MISMATCH_NONE;
  const struct mapped_file *latest = *latest_file_slot (collector, file);
  if ((latest
       && file_versions_differ (&history->version, &latest->history.version))
      || map_find_string (&collector->ambiguous_paths, file->binary.path))
    return MISMATCH_SEVERAL_BUILDS;
  return (history->is_deleted || history->change == CHANGE_WHILE_RECORDED
              ? MISMATCH_FILE_CHANGED
              : MISMATCH_NONE);
}

void
collector_identify_file (struct collector *collector, struct mapped_file *file)
{
  struct recorded_binary *binary = &file->binary;
  if (!binary->path)
    {
      binary->mismatch
          = collector->n_windows ? MISMATCH_OTHERS_HAVE_IDS : MISMATCH_NONE;
      return;
    }
  binary->mismatch = listed_id_mismatch (collector, file);
  const char *id = map_find_string (&collector->build_ids, binary->path);
  if (binary->mismatch == MISMATCH_NONE && id)
    binary->build_id = xstrdup (id);
  else if (binary->mismatch == MISMATCH_NONE
           && file->history.change == CHANGE_AFTER_RECORDING)
    binary->mismatch = MISMATCH_WRITTEN_SINCE;
}
